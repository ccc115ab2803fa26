"""Reducing prose and messages to words that two reports of one bug would share."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from bot.thread import Thread
from bot.traces import mask
from bot.traces.model import Crash

MOST_CHARACTERS = 6000
MOST_WORDS = 120
LONGEST_WORD = 60

# Splitting translated bytes is several times quicker than a regular expression. Bytes past ASCII stay in words.
SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
# 0xc000123456, 8080, f39c1a7e52d0
NUMBER = re.compile(r" (?:\d\S*|[a-f]+\d[0-9a-f]{5,})(?= )")
# 启动时崩溃, 起動するとクラッシュ
UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")
# “quoted”, wait…, 崩溃，然后
PUNCTUATION = re.compile(r"[^\w\x00-\x7f]+")


def split(text: str) -> list[str]:
    """The words in order, in lower case and with numbers still among them."""
    if not text.isascii():
        text = UNSPACED.sub(in_pairs, PUNCTUATION.sub(" ", normalize("NFKC", text)))
    return text.lower().encode().translate(SEPARATORS).decode().split()


def in_pairs(run: re.Match[str]) -> str:
    """Chinese and Japanese put no spaces between words, so each pair of characters stands for one."""
    return " ".join(("", *(run[0][start : start + 2] for start in range(len(run[0]) - 1)), ""))


def distinct(text: str, limit: int) -> list[str]:
    """The first words, each once, without numbers, addresses and hashes."""
    words = NUMBER.sub("", f" {' '.join(dict.fromkeys(split(text)))} ").split()
    return [word for word in words if 1 < len(word) <= LONGEST_WORD][:limit]


def words_of(thread: Thread, crashes: Sequence[Crash]) -> str:
    """All that ranking needs of the issue's body: its first distinct words, with secrets masked."""
    if not crashes:
        return ""
    # A secret that the cut would split is only recognised whole, so masking reads on past it.
    return " ".join(distinct(mask(thread.body[: MOST_CHARACTERS + 1000])[:MOST_CHARACTERS], MOST_WORDS))
