"""The best earlier issues for a report."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.duplicates.index import Index
from bot.duplicates.report import Print, Report


@dataclass(frozen=True, slots=True)
class Candidate:
    number: int
    score: float
    relation: str
    evidence: str
    signature: str
    confident: bool


def rank(report: Report, index: Index) -> list[Candidate]:
    return _best(report, index, index.before(report.order, dict.fromkeys(report.posted_keys(), 30)))


def newer_matches(report: Report, index: Index) -> list[int]:
    postings = index.after(report.order, dict.fromkeys(report.posted_keys(), 30))
    return [candidate.number for candidate in _best(report, index, postings) if candidate.confident]


def _best(report: Report, index: Index, postings: Mapping[str, Sequence[int]]) -> list[Candidate]:
    votes: defaultdict[int, float] = defaultdict(float)
    for _, numbers in sorted(postings.items()):
        for number in numbers:
            votes[number] += 1 / math.sqrt(len(numbers))
    others = index.reports(sorted(votes, key=lambda n: (-votes[n], n))[:20]) if report.prints else []
    found = [max((_pair(a, b, o) for a in report.prints for b in o.prints), key=lambda c: c.score) for o in others]
    return sorted(found, key=lambda c: (-c.score, c.number))[:10]


def _pair(own: Print, other: Print, report: Report) -> Candidate:
    mine, theirs = {*own.frames, *own.terms}, {*other.frames, *other.terms}
    score = (len(mine & theirs) / max(len(mine | theirs), 1) + (own.site == other.site)) / 2
    shared = len(set(own.frames) & set(other.frames))
    evidence = f"same message and crash site; {shared} of {len(own.frames)} frames"
    relation = "symptom" if own.symptom or other.symptom else "duplicate"
    return Candidate(report.number, score, relation, evidence, own.signature, score > 0.8)
