"""What is kept of an issue in order to compare it with others."""

import json
from dataclasses import astuple, dataclass
from typing import Self

RANKING_VERSION = 1
"""Goes up whenever a report's fields or keys change, so that stored ones are made again."""

Order = tuple[int, int]
"""Microseconds since 1970, then the position that breaks a tie."""


@dataclass(frozen=True, slots=True)
class Print:
    """One crash. Each name is also a key, under a prefix that tells its kind; an empty one is unknown."""

    signature: str
    language: str
    symptom: bool
    """Unrelated bugs produce this trace."""
    whole: str
    """Equal only where the message and all the frames are."""
    kind: str
    message: str
    site: str
    file: str
    line: str
    terms: tuple[str, ...]
    frames: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Report:
    number: int
    order: Order
    title: tuple[str, ...]
    words: tuple[str, ...]
    prints: tuple[Print, ...]

    def posted_keys(self) -> set[str]:
        """The keys under which an index lists this report."""
        keys = set(self.title)
        for crash in self.prints:
            keys.update((crash.whole, crash.message, crash.site, crash.line), crash.terms, crash.frames[:8])
        return keys - {""}

    def counted_keys(self) -> set[str]:
        """The keys whose rarity matters. An index counts the reports that hold each."""
        keys = self.posted_keys().union(self.words)
        for crash in self.prints:
            keys.update((crash.kind, crash.file), crash.frames)
        return keys - {""}

    def to_json(self) -> str:
        return json.dumps(astuple(self), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        number, order, title, words, prints = json.loads(text)
        crashes = tuple(Print(*(tuple(f) if isinstance(f, list) else f for f in fields)) for fields in prints)  # type: ignore[arg-type]
        return cls(number, tuple(order), tuple(title), tuple(words), crashes)
