"""Regular expressions from settings files. They run only on RE2, in linear time and bounded memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

PATTERN_MEMORY = 256 * 2**10
SET_MEMORY = 8 * 2**20
MAX_COMPILED = 128
MAX_CAPTURES = 100


@dataclass(frozen=True, slots=True)
class Regex:
    """Holds only its source. Compiled forms live in one bounded cache, however many files are loaded."""

    source: str

    def found_in(self, text: str) -> bool:
        return compiled(self.source).search(encoded(text)) is not None

    def captures(self, text: str) -> list[str]:
        """The first group that took part in each match, or the whole match where the pattern has no group."""
        matches = islice(compiled(self.source).finditer(encoded(text)), MAX_CAPTURES)
        found = (next(filter(None, match.groups() or [match.group()]), b"") for match in matches)
        return [capture.decode(errors="replace") for capture in found if capture]


class RegexSet:
    """Many patterns in one pass over a text."""

    def __init__(self, patterns: Sequence[Regex]) -> None:
        self._count = len(patterns)
        self._set = re2.Set.SearchSet(_options(SET_MEMORY))
        try:
            # RE2 reports running out of memory as "no match". The empty pattern, added last, tells the two apart.
            for pattern in (*patterns, Regex("")):
                self._set.Add(encoded(pattern.source))
            self._set.Compile()
        except re2.error:
            self._set = None

    def possible(self, text: str) -> Sequence[int]:
        """The positions of the patterns that match; all of them, if the set is too large to say."""
        found = self._set and self._set.Match(encoded(text))
        return [position for position in found if position < self._count] if found else range(self._count)


@lru_cache(MAX_COMPILED)
def compiled(source: str) -> Any:
    """Raises ValueError with RE2's reason."""
    try:
        return re2.compile(encoded(source), _options(PATTERN_MEMORY))
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _options(memory: int) -> Any:
    options = re2.Options()
    options.max_mem = memory
    options.log_errors = False
    return options
