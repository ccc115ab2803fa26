"""A tracker's comparisons, made once so that many sets of weights can be tried on them."""

import csv
import runpy
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from benchmarks.trackers import SHARED, records
from bot.builtin import settings_with
from bot.duplicates import MemoryIndex, Report
from bot.duplicates.confidence import Model
from bot.duplicates.ranking import compare, judge
from bot.duplicates.rarity import Rarity
from bot.duplicates.similarity import Pair, Probe
from bot.thread import Thread
from bot.triage import examine
from bot.triage.suggest import MOST_SHOWN

LABELS = Path(__file__).with_name("same_bug.csv")


@dataclass(frozen=True)
class Case:
    """An issue and its candidates. `scored` and `repeats` are as the scorer sees it."""

    group: int
    scored: bool
    repeats: bool
    candidates: list[list[Pair]]


@dataclass(frozen=True)
class Tracker:
    name: str
    groups: dict[int, int]
    cases: list[Case] = field(default_factory=list)
    labelled: list[tuple[list[Pair], float]] = field(default_factory=list)

    def marked(self, case: Case, pairs: Sequence[Pair]) -> bool:
        return self.groups[pairs[0].report.number] == case.group

    def marked_share(self) -> float:
        return sum(case.repeats for case in self.cases) / sum(case.scored for case in self.cases)


def load(name: str) -> Tracker:
    """Each issue is read as the scorer gives it: without comments, labels or state."""
    issues, settings, index = records(name), settings_with(), MemoryIndex()
    has_trace, labels = runpy.run_path(str(SHARED / "tools" / "score.py"))["has_trace"], labels_of(name)
    tracker = Tracker(name, {issue["number"]: issue["duplicate_of"] or issue["number"] for issue in issues})
    seen: set[int] = set()
    for position, issue in enumerate(issues):
        thread = Thread(issue["number"], issue["title"], issue["body"], datetime.fromisoformat(issue["created_at"]))
        report = examine(thread, settings).report(position)
        group, scored = tracker.groups[report.number], has_trace(thread.body)
        tracker.cases.append(Case(group, scored, scored and group in seen, compare(report, index)))
        tracker.labelled.extend(labelled(report, index, labels.get(report.number, {})))
        seen.update([group] if scored else ())
        index.add(report)
    return tracker


def labels_of(name: str) -> dict[int, dict[int, float]]:
    labels: dict[int, dict[int, float]] = {}
    for row in csv.DictReader(line for line in LABELS.read_text(encoding="utf-8").splitlines() if line[0] != "#"):
        if row["tracker"] == name:
            labels.setdefault(int(row["issue"]), {})[int(row["earlier"])] = float(row["same"])
    return labels


def labelled(report: Report, index: MemoryIndex, labels: dict[int, float]) -> list[tuple[list[Pair], float]]:
    if not labels or not report.prints:
        return []
    probe = Probe(report, Rarity(report, index))
    return [(list(probe.pairs(other)), labels[other.number]) for other in index.reports(labels)]


def figures(tracker: Tracker, model: Model) -> str:
    """As the scorer counts them, but before triage hides the issues that a reporter already linked."""
    first = top_three = recalled = right = spoke = 0
    for case in (case for case in tracker.cases if case.scored):
        ranked = judge(case.candidates, model)
        groups = list(dict.fromkeys(tracker.groups[candidate.number] for candidate in ranked))
        shown = {tracker.groups[candidate.number] for candidate in ranked[:MOST_SHOWN] if candidate.confident}
        first += case.repeats and case.group in groups[:1]
        top_three += case.repeats and case.group in groups[:3]
        recalled += case.repeats and case.group in shown
        right += case.group in shown
        spoke += bool(shown)
    if not (queries := sum(case.repeats for case in tracker.cases)):
        return f"no marked duplicates; shown {spoke}"
    return (
        f"recall@1 {first / queries:.3f}, recall@3 {top_three / queries:.3f}, shown_recall {recalled / queries:.3f}, "
        f"shown_precision {right / max(spoke, 1):.3f}, shown {spoke}"
    )
