"""Traces that a logger escaped into one line of JSON or logfmt, or spread over one record for each line."""

import re

from bot.traces.claims import claims_of
from bot.traces.entries import unescaped
from bot.traces.languages import hinted_in
from bot.traces.limits import MAX_LINE_CHARS, MAX_LINES
from bot.traces.markup import plain_characters
from bot.traces.sampling import anchor_start

MAX_DEPTH = 3
MAX_ESCAPED_LINES = 200
LINES_TESTED = 40

# "goroutine 1 [running]:\nmain.main()"     its closing quote may have been cut off
STRING = re.compile(r'"((?:[^"\\]|\\.)*+)(?:"|\\?$)')
# {"log":"goroutine 1 [running]:\n","stream":"stderr"}     time=... level=info msg="goroutine 1 [running]:"
RECORD = re.compile(
    r'(?:"(log|line|message|MESSAGE|msg|Output|text|textPayload)" ?: ?|\b(msg|message)=)"((?:[^"\\]|\\.)*+)"'
)
RECORD_CUES = ('"log"', '"line"', '"message"', '"MESSAGE"', '"msg"', '"Output"', '"text', 'msg="', 'message="')
# "goroutine 1 [running]:",     a list of lines, as in Ansible's stderr_lines
LIST_ITEM = re.compile(r'^( *+)()"((?:[^"\\]|\\.)*+)",?$')
# C:\node\app.js holds no newline
WINDOWS_PATH = re.compile(r"\b[A-Za-z]:\\[^\\n]|\b[A-Z]:\\n\w")


def without_escapes(text: str) -> str:
    """Only a string that turns out to hold a trace is opened."""
    if '"' in text and any(text.count(cue) > 1 for cue in RECORD_CUES):
        text = _records_opened(text, RECORD)
    if '",\n' in text:
        text = _records_opened(text, LIST_ITEM)
    for _ in range(MAX_DEPTH):
        if "\\n" not in text or (opened := _strings_opened(text)) == text:
            break
        text = opened
    return text


def _records_opened(text: str, record: re.Pattern[str]) -> str:
    lines = text.split("\n")
    records = {index: match for index, line in enumerate(lines) if (match := record.search(line))}
    by_key: dict[str, dict[int, str]] = {}
    for index, match in records.items():
        by_key.setdefault(match[1] or match[2], {})[index] = plain_characters(unescaped(match[3])).removesuffix("\n")
    for values in by_key.values():
        # A record with several lines holds a trace by itself, and its other fields still matter.
        single = {index: value for index, value in values.items() if "\n" not in value}
        if len(single) > 1 and _has_frames("\n".join(single.values())):
            lines = [single.get(index, line) for index, line in enumerate(lines)]
    return "\n".join(lines)


def _has_frames(text: str) -> bool:
    lines = [line[:MAX_LINE_CHARS] for line in text.split("\n", MAX_LINES)[:MAX_LINES]]
    return any(claim.frames for language in hinted_in(text) for claim in claims_of(language, lines))


def _strings_opened(text: str) -> str:
    lines = text.split("\n")
    escaped = [index for index, line in enumerate(lines) if "\\n" in line]
    for index in escaped[:MAX_ESCAPED_LINES]:
        lines[index] = _opened(lines[index])
    return "\n".join(lines)


def _opened(line: str) -> str:
    """What is left of the entry comes first, since it says why the stack was logged."""
    strings = sorted((match for match in STRING.finditer(line) if "\\n" in match[1]), key=lambda m: -len(m[1]))
    for string in strings[:3]:
        if 2 * string[1].count("\\n") >= line.count("\\n") and (trace := _trace_in(string[1], quoted=True)):
            return f'{line[: string.start()]}""{line[string.end() :]}\n{trace}\n'
    return _trace_in(line, quoted=False) or line


def _trace_in(value: str, *, quoted: bool) -> str | None:
    """Outside quotes it takes frames after the first line, since a headline's message may hold escapes too."""
    if WINDOWS_PATH.search(value) and "\\n " not in value and "\\n\\t" not in value:
        return None
    text = plain_characters(unescaped(value))
    if "\n" not in text.rstrip("\n"):  # It was escaped twice.
        return text if "\\n" in text and len(text) < len(value) and _trace_in(text, quoted=quoted) else None
    languages, lines = hinted_in(text), text.split("\n")[1:]
    tested = lines[:LINES_TESTED] + lines[LINES_TESTED:][-LINES_TESTED:]
    anchored = [line for line in tested if anchor_start(line.lstrip(), languages) == 0]
    is_trace = len(anchored) > 1 or any(line[0].isspace() for line in anchored) or (quoted and _has_frames(text))
    return text if is_trace else None
