"""Choosing the few reports that are worth a full comparison, at a cost that does not grow with the repository."""

from collections.abc import Callable, Mapping, Sequence

from bot.duplicates.index import Index
from bot.duplicates.rarity import Rarity
from bot.duplicates.report import ANY, POSTED_FRAMES, Order, Report

POSTINGS_BUDGET = 1000
POSTINGS_A_KEY = 100
MOST_KEYS = 48
MOST_ALIKE = 20
MOST_ADJACENT = 8
"""One bad release crashes in many ways, so the reports filed just before are compared whatever they share."""
DAWN = (-(2**62), 0)

Postings = Callable[[Order, Mapping[str, int]], Mapping[str, Sequence[int]]]


def older_candidates(report: Report, rarity: Rarity, index: Index) -> list[Report]:
    """The first report of each exact trace is always among them, however many came after it."""
    numbers = choose(report, rarity, index.before)
    if repeated := {crash.whole: 1 for crash in report.prints if rarity.counts[crash.whole] > 1}:
        numbers.update(*index.after(DAWN, repeated).values())
    found = index.reports(numbers - {report.number})
    return sorted((other for other in found if other.order < report.order), key=lambda other: other.order)


def newer_candidates(report: Report, rarity: Rarity, index: Index) -> list[Report]:
    numbers = choose(report, rarity, index.after)
    return sorted(index.reports(numbers - {report.number}), key=lambda other: other.order)


def choose(report: Report, rarity: Rarity, postings: Postings) -> set[int]:
    """The reports that share the most, and the most telling, keys. Of equals, the highest numbers."""
    worth = worth_of_keys(report, rarity)
    limits = reading_plan(worth, rarity)
    found = postings(report.order, limits | {ANY: MOST_ADJACENT})
    votes: dict[int, float] = {}
    for key in limits:
        vote = worth[key]
        for number in found[key]:
            votes[number] = votes.get(number, 0.0) + vote
    others = sorted(votes.keys() - found[ANY])
    return {*found[ANY], *sorted(others, key=votes.__getitem__)[-MOST_ALIKE:]}


def worth_of_keys(report: Report, rarity: Rarity) -> dict[str, float]:
    """A key's rarity, times a share by its kind. A message's words divide one share, and frames fade with depth."""
    shares = dict.fromkeys(report.words, 0.1) | dict.fromkeys(report.title, 0.5)
    for crash in reversed(report.prints):
        shares.update(dict.fromkeys(crash.terms, 3 / (len(crash.terms) + 4)))
        shares.update((frame, 1.5 / depth) for depth, frame in enumerate(crash.frames[:POSTED_FRAMES], 2))
        shares.update({crash.file: 0.3, crash.line: 0.3, crash.message: 0.5, crash.site: 0.5, crash.whole: 3.0})
    weights = rarity.weights(filter(rarity.counts.get, shares))
    return {key: weight * shares[key] for key, weight in weights.items()}


def reading_plan(worth: Mapping[str, float], rarity: Rarity) -> dict[str, int]:
    """How many postings to read of each key, until the budget is spent.

    The rarest come first, rarity being weighed by kind: a crash that is often reported is read before a rare word.
    """
    limits: dict[str, int] = {}
    left = POSTINGS_BUDGET
    for key in sorted(worth, key=worth.__getitem__, reverse=True)[:MOST_KEYS]:
        if left <= 0:
            break
        limits[key] = min(rarity.counts[key], POSTINGS_A_KEY, left)
        left -= limits[key]
    return limits
