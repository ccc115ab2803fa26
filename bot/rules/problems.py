"""Mistakes in a settings file, told so that they can be fixed."""

from collections.abc import Iterable
from dataclasses import dataclass

MAX_QUOTED = 60


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int
    cause: str
    """A sentence without its full stop. It may quote the file, so it is not safe as Markdown."""
    fix: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {self.cause}. {self.fix}")


def printable(text: str) -> str:
    """One line that a terminal shows as it is: line breaks and control codes are spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str, limit: int = MAX_QUOTED) -> str:
    """Someone else's text, short and harmless enough for a message."""
    return f"'{printable(text[:limit])}{'…' * (len(text) > limit)}'"


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    close = get_close_matches(word[:100].lower(), list(known), n=1, cutoff=0.65)
    return f"Did you mean '{close[0]}'?" if close else None
