"""Triaging a whole history, each issue against those before it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import tee

from bot.duplicates import Candidate, MemoryIndex, Report, rank
from bot.rules import Settings
from bot.thread import NOWHERE, Home, Standing, Thread
from bot.triage import decide, examine
from bot.verdict import Verdict

Ranker = Callable[[Iterable[Report | None]], Iterator[list[Candidate]]]


@dataclass(frozen=True, slots=True)
class PastIssue:
    """What people wrote, apart from what became of it: only later issues may know that."""

    thread: Thread
    standing: Standing


def rank_in_turn(reports: Iterable[Report | None], index: MemoryIndex | None = None) -> Iterator[list[Candidate]]:
    """Each report's candidates among those before it. None stands for an issue with nothing to compare."""
    index = index or MemoryIndex()
    for report in reports:
        yield rank(report, index) if report else []
        if report:
            index.add(report)


def replay(
    history: Sequence[PastIssue],
    settings: Settings,
    home: Home = NOWHERE,
    on_progress: Callable[[int], None] = lambda done: None,
    ranker: Ranker = rank_in_turn,
) -> Iterator[Verdict]:
    """A verdict for each issue, in the history's order, each as soon as those before it are ready."""
    ready: dict[int, Verdict] = {}
    wanted = 0
    for done, (position, verdict) in enumerate(oldest_first(history, settings, home, ranker), 1):
        on_progress(done)
        ready[position] = verdict
        while wanted in ready:
            yield ready.pop(wanted)
            wanted += 1


def oldest_first(
    history: Sequence[PastIssue], settings: Settings, home: Home, ranker: Ranker
) -> Iterator[tuple[int, Verdict]]:
    """Each issue's position and verdict, by date and then by position. The ranker may read ahead."""
    ordered = sorted(enumerate(history), key=lambda entry: entry[1].thread.created_at)
    examined, ahead = tee((position, examine(issue.thread, settings)) for position, issue in ordered)
    reports = (found.report(position) if found.sightings and settings.duplicates else None for position, found in ahead)
    earlier: dict[int, Standing] = {}
    for (position, findings), candidates in zip(examined, ranker(reports), strict=True):
        yield position, decide(findings, candidates, earlier.get, home)
        standing = history[position].standing
        earlier[standing.number] = standing
