"""From a text as pasted to the lines that its program printed."""

from collections.abc import Iterator, Sequence

from bot.traces.claims import Reading
from bot.traces.escapes import without_escapes
from bot.traces.excerpt import excerpt
from bot.traces.language import Language
from bot.traces.languages import hinted_in
from bot.traces.limits import MAX_LINE_CHARS, MAX_LINES
from bot.traces.markup import without_backticks, without_markup
from bot.traces.prefixes import Stripped, untangled, without_prefixes
from bot.traces.repairs import rejoined, split_apart
from bot.traces.sampling import before_anchors, shared_starts

# A container's prefix may stand before a logger's.
MAX_PREFIX_LAYERS = 2
# Lines times languages, over all the readings of one text. When it is spent, no more guesses are tried.
WORK = 6 * MAX_LINES


def plain_lines(text: str) -> tuple[list[str], list[Language]]:
    """The lines without markup or escapes, and the languages that they may hold."""
    text = without_escapes(without_markup(excerpt(text)))
    if not (languages := hinted_in(text)):
        return [], []
    lines = text.split("\n", MAX_LINES)[:MAX_LINES]
    return without_backticks(lines) if "`" in text else lines, languages


class Unwrapper:
    """Reads lines as they are, then as each guess about their wrapping would have them, and keeps the best."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages = languages
        self._work = WORK

    def best(self, lines: Sequence[str]) -> Reading:
        *_, last = self.improvements(lines)
        return last

    def improvements(self, lines: Sequence[str]) -> Iterator[Reading]:
        """Readings, each at least as good as the one before."""
        yield (best := self._read(lines))
        yield (best := self._unprefixed(best))
        if self._work > 0 and (joined := rejoined(lines, self._languages)):
            yield (best := _better(best, self._unprefixed(self._read(joined))))
        # A line that was too long to read whole is still whole among the originals.
        source = lines if max(map(len, lines), default=0) > MAX_LINE_CHARS else best.lines
        unread = range(len(source)) if source is not best.lines else best.unexplained()
        if self._work > 0 and (apart := split_apart(source, unread, self._languages)):
            yield _better(self._unprefixed(self._read(apart[:MAX_LINES])), best)

    def _read(self, lines: Sequence[str]) -> Reading:
        self._work -= len(lines) * len(self._languages)
        if max(map(len, lines), default=0) > MAX_LINE_CHARS:
            lines = [line[:MAX_LINE_CHARS] for line in lines]
        return Reading(list(map(str.rstrip, lines)), self._languages)

    def _unprefixed(self, best: Reading) -> Reading:
        for _ in range(MAX_PREFIX_LAYERS):
            before = best
            for stripped in self._strippings(before):
                reading = self._read(stripped.lines)
                if self._work > 0 and (regrouped := untangled(stripped)):
                    reading = _better(reading, self._read(regrouped))
                if reading.score > best.score or (reading.score == best.score and _keeps_names(best, reading)):
                    best = reading
            if best is before:
                break
        return best

    def _strippings(self, reading: Reading) -> Iterator[Stripped]:
        suspects, tried = reading.unexplained(), None
        for sample in (shared_starts, before_anchors):
            if self._work > 0 and (prefixes := sample(reading.lines, suspects, self._languages)):
                stripped = without_prefixes(reading.lines, prefixes)
                if stripped and stripped.lines != tried:
                    tried = stripped.lines
                    yield stripped


def _keeps_names(before: Reading, after: Reading) -> bool:
    """A prefix that gains no frame may still clean a message, but must not cost a trace or its type."""
    kinds = [[claim.trace.type for claim in reading.claims] for reading in (before, after)]
    return all(kind in kinds[1] for kind in kinds[0] if kind)


def _better(first: Reading, second: Reading) -> Reading:
    """The second wins a tie."""
    return second if second.score >= first.score else first
