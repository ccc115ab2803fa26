"""Triaging a whole history, each issue against those before it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bot.duplicates import MemoryIndex, rank
from bot.rules import Settings
from bot.thread import NOWHERE, Home, Standing, Thread
from bot.triage import decide, examine
from bot.verdict import Verdict


@dataclass(frozen=True, slots=True)
class PastIssue:
    """What people wrote, apart from what became of it: only later issues may know that."""

    thread: Thread
    standing: Standing


def replay(
    history: Sequence[PastIssue],
    settings: Settings,
    home: Home = NOWHERE,
    on_progress: Callable[[int], None] = lambda done: None,
) -> Iterator[Verdict]:
    """A verdict for each issue, in the history's order, each as soon as those before it are ready."""
    ready: dict[int, Verdict] = {}
    wanted = 0
    for done, (position, verdict) in enumerate(oldest_first(history, settings, home), 1):
        on_progress(done)
        ready[position] = verdict
        while wanted in ready:
            yield ready.pop(wanted)
            wanted += 1


def oldest_first(history: Sequence[PastIssue], settings: Settings, home: Home) -> Iterator[tuple[int, Verdict]]:
    """Each issue's position and verdict, by date and then by position."""
    index = MemoryIndex()
    earlier: dict[int, Standing] = {}
    for position, issue in sorted(enumerate(history), key=lambda entry: entry[1].thread.created_at):
        findings = examine(issue.thread, settings)
        candidates = []
        if findings.sightings and settings.duplicates:
            report = findings.report(position)
            candidates = rank(report, index)
            index.add(report)
        yield position, decide(findings, candidates, earlier.get, home)
        earlier[issue.standing.number] = issue.standing
