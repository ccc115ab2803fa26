"""From a text to its crashes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from bot.traces.crash import crash_of
from bot.traces.folding import fold
from bot.traces.language import Language, Trace
from bot.traces.languages import hinted_in
from bot.traces.limits import MAX_CRASHES, MAX_LINES, MAX_TRACES
from bot.traces.lists import FrameLists
from bot.traces.markup import without_markup
from bot.traces.model import Crash
from bot.traces.secrets import mask


def find_crashes(text: str, lists: FrameLists, title: str = "") -> list[Crash]:
    """The crashes in `text`, in order of appearance, with repeats folded and secrets masked."""
    text = mask(without_markup(text))
    lines = text.split("\n")[:MAX_LINES]
    found = sorted(_read(lines, hinted_in(text)), key=lambda item: item[1].start)
    crashes = [crash_of(t, "\n".join(lines[t.start : t.end]), lists.of(language.name)) for language, t in found]
    return [crash for crash, _ in fold([crashes])][:MAX_CRASHES]


def holds_trace(text: str, lists: FrameLists, title: str = "") -> bool:
    return bool(find_crashes(text, lists, title))


def _read(lines: Sequence[str], languages: Sequence[Language]) -> Iterator[tuple[Language, Trace]]:
    for language in languages:
        for trace in islice(language.read(lines), MAX_TRACES):
            yield language, trace
