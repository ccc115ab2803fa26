"""How much a shared key says, by how many of the repository's other reports hold it."""

from collections.abc import Collection, Iterable
from math import fsum, log, sqrt

from bot.duplicates.index import Index
from bot.duplicates.report import Report

RAREST = 500
"""One report in this many is as rare as counts. Beyond it, a large repository would be sure of coincidences."""
UNSEEN = 12
"""Reports assumed beyond those stored, or in a new repository any shared word would pass for a common one."""
WORD_POWER = 3
"""Raises a word's rarity, so that one shared identifier outweighs a shared issue form."""


class Rarity:
    """For the keys of one report. It leaves that report out, so it is the same whether or not that was stored first."""

    def __init__(self, report: Report, index: Index) -> None:
        keys = report.counted_keys()
        counts = index.counts(keys)
        self.size = index.size()
        self.counts = {key: counts.get(key, 0) for key in keys}
        for stored in index.reports([report.number]):
            self.size -= 1
            for key in keys & stored.counted_keys():
                self.counts[key] -= 1
        self._weights = {n: log((self.size + UNSEEN) / (min(n, self.size) + 1)) for n in set(self.counts.values())}

    def surprise(self, key: str) -> float:
        """From 0 to 1. It has to be earned: in a repository of three issues, nothing is known to be rare."""
        return log(min(max((self.size + 1) / max(self.counts[key], 1), 1), RAREST), RAREST) if key else 0.0

    def weights(self, keys: Iterable[str], power: int = 1) -> dict[str, float]:
        """Inverse document frequencies, for weighing keys against each other. Always above zero."""
        by_count, counts = self._weights, self.counts
        return {key: by_count[counts[key]] ** power for key in keys}


class Bag:
    """Words weighted by rarity. Sums are exact, so the order in which a set yields them changes no score."""

    def __init__(self, words: Collection[str], rarity: Rarity) -> None:
        self._weights = rarity.weights(words, WORD_POWER)
        self.words = frozenset(words)
        self.total = fsum(self._weights.values())
        self.mean = self.total / len(words) if words else 0.0

    def weight(self, words: Iterable[str]) -> float:
        """Of those among `words` that this holds."""
        return fsum(map(self._weights.__getitem__, self.words.intersection(words)))

    def cosine(self, other: Collection[str]) -> float:
        """Words that only `other` holds are taken to be of average rarity, which saves looking them up."""
        return self.cosine_of(self.words.intersection(other), len(other))

    def cosine_of(self, shared: Collection[str], size: int) -> float:
        """The same, for a text of `size` words, of which this holds those in `shared`."""
        if not shared:
            return 0.0
        weight = fsum(map(self._weights.__getitem__, shared))
        return weight / sqrt(self.total * (weight + self.mean * (size - len(shared))))
