"""The best earlier issues for a report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from bot.duplicates.candidates import newer_candidates, older_candidates
from bot.duplicates.confidence import SHOWN_FROM, Model
from bot.duplicates.evidence import evidence
from bot.duplicates.index import Index
from bot.duplicates.rarity import Rarity
from bot.duplicates.report import Report
from bot.duplicates.similarity import Pair, Probe
from bot.duplicates.weights import MODEL

MOST_RANKED = 10
MOST_OF_ONE_TRACE = 3
WORTH_A_SECOND_LOOK = 0.5
"""Seen from the older issue a match scores a little differently, so newer ones are told at a lower bar."""


@dataclass(frozen=True, slots=True)
class Candidate:
    number: int
    score: float
    """The chance that the two issues are one bug."""
    relation: str
    """`duplicate`, or `symptom` where either trace proves nothing."""
    evidence: str
    signature: str
    """Which of the asking issue's crashes matched."""
    confident: bool
    """Good enough to show."""


class Match(NamedTuple):
    confident: bool
    merit: float
    confidence: float
    pair: Pair


def rank(report: Report, index: Index) -> list[Candidate]:
    """The ten best older issues, best first. The answer is the same whether or not `report` is in the index."""
    return judge(compare(report, index), MODEL)


def newer_matches(report: Report, index: Index) -> list[int]:
    """The newer issues that may want to name this one, oldest first."""
    if not report.prints:
        return []
    rarity = Rarity(report, index)
    probe = Probe(report, rarity)
    others = newer_candidates(report, rarity, index)
    return [o.number for o in others if max(map(MODEL.confidence, probe.pairs(o))) > WORTH_A_SECOND_LOOK]


def compare(report: Report, index: Index) -> list[list[Pair]]:
    """For each older candidate, oldest first, the pairs of crashes that could be the same."""
    if not report.prints:
        return []
    rarity = Rarity(report, index)
    probe = Probe(report, rarity)
    return [list(probe.pairs(other)) for other in older_candidates(report, rarity, index)]


def judge(candidates: Iterable[Sequence[Pair]], model: Model) -> list[Candidate]:
    """Those fit to show come first, then by merit. None scores above one that is ranked before it."""
    oldest_first = [best_match(pairs, model) for pairs in candidates]
    best = list(islice(varied(oldest_first), MOST_RANKED))
    scores = accumulate((match.confidence for match in best), min)
    return [candidate(match, score) for match, score in zip(best, scores, strict=True)]


def best_match(pairs: Sequence[Pair], model: Model) -> Match:
    matches = []
    for pair in pairs:
        confidence = model.confidence(pair)
        matches.append(Match(confidence >= SHOWN_FROM, model.merit(pair), confidence, pair))
    if len(matches) == 1:
        return matches[0]
    return max(
        matches, key=lambda match: (match.confident, match.confident and not is_symptom(match.pair), match.merit)
    )


def varied(oldest_first: Sequence[Match]) -> Iterator[Match]:
    """Best first, with only a few reports of any one trace. The first sure one, being the original, is among them."""
    originals = {match.pair.other.whole: match for match in reversed(oldest_first) if match.confident}
    places = Counter(originals.keys())
    for match in sorted(oldest_first, key=lambda match: match[:2], reverse=True):
        trace = match.pair.other.whole
        if originals.get(trace) is match:
            yield match
        elif places[trace] < MOST_OF_ONE_TRACE:
            places[trace] += 1
            yield match


def is_symptom(pair: Pair) -> bool:
    return pair.own.symptom or pair.other.symptom


def candidate(match: Match, score: float) -> Candidate:
    pair = match.pair
    relation = "symptom" if is_symptom(pair) else "duplicate"
    return Candidate(pair.report.number, score, relation, evidence(pair), pair.own.signature, match.confident)
