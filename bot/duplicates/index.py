"""What ranking asks of an index, and the one that lives in memory. An index counts and lists; it never chooses."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from bot.duplicates.report import Order, Report


class Index(Protocol):
    """The reports of one repository. Those without a crash are not kept."""

    def size(self) -> int:
        """How many reports there are."""

    def counts(self, keys: Collection[str]) -> Mapping[str, int]:
        """How many reports hold each key. Keys that none holds may be missing."""

    def before(self, order: Order, limits: Mapping[str, int]) -> Mapping[str, Sequence[int]]:
        """For each key, the numbers of the last reports before `order` that are posted under it, in any order."""

    def after(self, order: Order, limits: Mapping[str, int]) -> Mapping[str, Sequence[int]]:
        """Likewise, the first reports after `order`."""

    def reports(self, numbers: Collection[int]) -> Sequence[Report]:
        """Those of the reports that are kept, in any order."""


class MemoryIndex:
    def __init__(self) -> None:
        self._reports: dict[int, Report] = {}
        self._orders: dict[int, Order] = {}
        self._counts: Counter[str] = Counter()
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        self._words: dict[str, str] = {}
        self._latest: Order | None = None

    def add(self, report: Report) -> None:
        """Replaces any report with that number."""
        self.remove(report.number)
        if not report.prints:
            return
        # One copy of each word saves memory, and comparisons find it in the processor's cache.
        report = replace(report, words=tuple(map(self._words.setdefault, report.words, report.words)))
        number, postings = report.number, self._postings
        self._reports[number], self._orders[number] = report, report.order
        self._counts.update(report.counted_keys())
        if self._is_past_all(report.order):
            self._latest = report.order
            for key in report.posted_keys():
                postings[key].append(number)
        else:
            for key in report.posted_keys():
                insort(postings[key], number, key=self._orders.__getitem__)

    def remove(self, number: int) -> None:
        if report := self._reports.pop(number, None):
            del self._orders[number]
            self._counts.subtract(report.counted_keys())
            for key in report.posted_keys():
                self._postings[key].remove(number)

    def size(self) -> int:
        return len(self._reports)

    def counts(self, keys: Collection[str]) -> Mapping[str, int]:
        return self._counts

    def before(self, order: Order, limits: Mapping[str, int]) -> Mapping[str, Sequence[int]]:
        if self._is_past_all(order):
            return {key: self._postings[key][-limit:] for key, limit in limits.items()}
        ends = {key: bisect_left(self._postings[key], order, key=self._orders.__getitem__) for key in limits}
        return {key: self._postings[key][max(end - limits[key], 0) : end] for key, end in ends.items()}

    def after(self, order: Order, limits: Mapping[str, int]) -> Mapping[str, Sequence[int]]:
        starts = {key: bisect_right(self._postings[key], order, key=self._orders.__getitem__) for key in limits}
        return {key: self._postings[key][start : start + limits[key]] for key, start in starts.items()}

    def reports(self, numbers: Collection[int]) -> Sequence[Report]:
        return [self._reports[number] for number in numbers if number in self._reports]

    def _is_past_all(self, order: Order) -> bool:
        return self._latest is None or order > self._latest
