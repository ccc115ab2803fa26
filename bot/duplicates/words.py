"""Reducing prose and messages to words that two reports of one bug would share."""

import re
from collections.abc import Sequence

from bot.thread import Thread
from bot.traces import mask
from bot.traces.model import Crash

MOST_CHARACTERS = 6000
MOST_WORDS = 120
LONGEST_WORD = 60

# Splitting translated bytes is several times quicker than a regular expression. Bytes past ASCII stay in words.
SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
# 0xc000123456, 8080, 3f9c1a7e52d0
NUMBER = re.compile(r" (?:\d\S*|[a-f]+\d[0-9a-f]{5,})(?= )")


def split(text: str) -> list[str]:
    """The words in order, in lower case, without numbers, addresses and hashes."""
    spaced = text.lower().encode(errors="ignore").translate(SEPARATORS).decode()
    return NUMBER.sub("", f" {spaced} ").split()


def distinct(text: str, limit: int) -> list[str]:
    return [word for word in dict.fromkeys(split(text)) if 1 < len(word) <= LONGEST_WORD][:limit]


def words_of(thread: Thread, crashes: Sequence[Crash]) -> str:
    """All that ranking needs of the issue's body: its first distinct words, with secrets masked."""
    return " ".join(distinct(mask(thread.body[:MOST_CHARACTERS]), MOST_WORDS)) if crashes else ""
