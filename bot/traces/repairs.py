"""Line breaks that a terminal added or a web form lost. Each repair is a guess, kept only if it reads better."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from bot.traces.language import Language

MIN_WIDTH = 60
# One long line is a sign of wrapping only at a width that terminals often have.
COMMON_WIDTHS = frozenset((80, 100, 120, 132))
MIN_COLLAPSED_CHARS = 100
MAX_COLLAPSED_CHARS = 32 * 1024
MAX_BREAKS = 1_000

# #0 #1 #2     the frames of a debugger, a sanitizer or PHP
NUMBERED = re.compile(r"(?<!\S)#\d{1,3} +(?=\S)")
# The indentation that is left where a line break was, and the lines that come between frames.
INDENT = re.compile(r"(?<=\S)(?=\t| {2})")
HEADLINE = re.compile(
    r"(?<!\S)(?:Caused by: |Suppressed: |[Ss]tack (?:back)?trace(?:back)?:|\(gdb\) |"
    r"\.\.\. \d+ more|(?<![:\"] )(?<!Uncaught )[\w.]{1,100}+(?:(?<=Error)|(?<=Exception)): )"
)


def rejoined(lines: Sequence[str], languages: Sequence[Language]) -> list[str] | None:
    """Joins each line that fills its paragraph's width to the next. None if nothing looks wrapped."""
    result: list[str] = []
    for has_text, group in groupby(lines, bool):
        paragraph = list(group)
        width = _wrap_width(paragraph, languages) if has_text and len(paragraph) > 1 else None
        result += _joined(paragraph, width) if width else paragraph
    return result if len(result) < len(lines) else None


def _wrap_width(paragraph: Sequence[str], languages: Sequence[Language]) -> int | None:
    lengths = list(map(len, paragraph))
    width = max(lengths)
    if width < MIN_WIDTH or (lengths.count(width) == 1 and width not in COMMON_WIDTHS):
        return None
    full = [index for index, length in enumerate(lengths[:-1]) if length == width][:20]
    if len(full) == 1 and not paragraph[full[0] + 1].lstrip()[:1].isalnum():  # Too likely to be chance.
        return None
    continued = sum(_continues(paragraph[index + 1], languages) for index in full)
    return width if 2 * continued > len(full) else None


def _continues(line: str, languages: Sequence[Language]) -> bool:
    text = line.lstrip()
    return not line.startswith(("  ", "\t")) and not any(language.anchor.match(text) for language in languages)


def _joined(paragraph: Sequence[str], width: int) -> Iterator[str]:
    """A line can fill the width by chance, so one that starts as the paragraph's lines do is left alone."""
    starts = [line[:8] for index, line in enumerate(paragraph) if index == 0 or len(paragraph[index - 1]) < width]
    usual = {start for start, same in groupby(sorted(starts)) if len(start) == 8 and len(list(same)) > 1}
    parts: list[str] = []
    for line in paragraph:
        opens = line.startswith(("  ", "\t")) or line[:8] in usual
        if parts and (len(parts[-1]) < width or opens):
            yield "".join(parts)
            parts = []
        parts.append(line)
    yield "".join(parts)


def split_apart(lines: Sequence[str], unread: Sequence[int], languages: Sequence[Language]) -> list[str] | None:
    """Breaks up the lines that hold several of a trace's lines. None if there are none."""
    pieces: dict[int, list[str]] = {}
    room = MAX_COLLAPSED_CHARS
    for index in unread:
        if len(line := lines[index]) >= MIN_COLLAPSED_CHARS and (hinted := _hinted(line, languages)):
            if parts := _pieces(line[:room], hinted):
                pieces[index] = parts
            if (room := room - len(line)) <= 0:
                break
    if not pieces:
        return None
    return [piece for index, line in enumerate(lines) for piece in pieces.get(index, (line,))]


def _hinted(line: str, languages: Sequence[Language]) -> list[Language]:
    return [language for language in languages if any(map(line.__contains__, language.hints))]


def _pieces(line: str, languages: Sequence[Language]) -> list[str] | None:
    options = (_breaks(line, language) for language in languages)
    numbered = [match.start() for match in NUMBERED.finditer(line)] if "#1 " in line else []
    breaks = max([*options, numbered], key=len)
    if len(breaks) < 2:
        return None
    later = (match.start() for match in HEADLINE.finditer(line) if match.start() > breaks[0] or "Error" not in match[0])
    cuts = sorted({0, *breaks, *later, len(line)})[:MAX_BREAKS]
    pieces = (line[start:end].rstrip() for start, end in pairwise(cuts))
    return [part for piece in pieces for part in INDENT.split(piece, maxsplit=1)]


def _breaks(line: str, language: Language) -> list[int]:
    starts = (match.start() for match in (language.line_start or language.anchor).finditer(line))
    return [start for start in islice(starts, MAX_BREAKS) if start == 0 or line[start - 1].isspace()]
