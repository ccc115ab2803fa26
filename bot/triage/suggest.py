"""Choosing which earlier issues to name."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from bot.duplicates import Candidate
from bot.thread import Home, Standing, Thread
from bot.triage.examine import is_authors
from bot.triage.links import linked_issues
from bot.verdict import Findings, Sighting, Suggestion

Lookup = Callable[[int], Standing | None]

MOST_RANKED = 10
MOST_SHOWN = 3


def suggest(
    findings: Findings, candidates: Sequence[Candidate], standing: Lookup, home: Home, shown_before: Collection[int]
) -> list[Suggestion]:
    """The best originals, each once. Those that people rejected or already know about are ranked but not shown."""
    best: dict[int, Suggestion] = {}
    for suggestion in (*named_by_rules(findings, standing, home), *ranked(findings, candidates, standing)):
        rooted = at_root(suggestion, findings.thread, standing)
        known = best.setdefault(rooted.original.number, rooted)
        if known.via is not None and rooted.via is None and rooted.shown and rooted.relation == known.relation:
            best[rooted.original.number] = replace(rooted, score=known.score)
    suggestions = list(best.values())[:MOST_RANKED]
    if not any(suggestion.shown for suggestion in suggestions):
        return suggestions
    rejected, linked = findings.corrections.not_duplicates, already_linked(findings, home, shown_before)
    allowed = [s.original.number for s in suggestions if s.shown and rejected.isdisjoint((s.original.number, s.via))]
    shown = [number for number in allowed if number not in linked][:MOST_SHOWN]
    return [replace(s, shown=False) if s.shown and s.original.number not in shown else s for s in suggestions]


def rule_originals(findings: Findings, home: Home) -> Iterator[tuple[int, str, Sighting]]:
    """The issues of this repository that matching `bug` rules name, with the rule's id."""
    for sighting in sorted(findings.sightings, key=lambda sighting: not sighting.by_author):
        for rule in (match.rule for match in sighting.matches):
            if rule.kind == "bug" and rule.issue and rule.issue.number and home.is_named(rule.issue.repository):
                yield rule.issue.number, rule.id, sighting


def named_by_rules(findings: Findings, standing: Lookup, home: Home) -> Iterator[Suggestion]:
    for number, rule_id, sighting in rule_originals(findings, home):
        if (original := standing(number)) and is_older(original, findings.thread):
            yield Suggestion(original, 1.0, "duplicate", f"rule `{rule_id}` names it", sighting, shown=True)


def ranked(findings: Findings, candidates: Sequence[Candidate], standing: Lookup) -> Iterator[Suggestion]:
    sightings = {sighting.crash.signature: sighting for sighting in reversed(findings.sightings)}
    for candidate in candidates:
        if original := standing(candidate.number):
            sighting = sightings[candidate.signature]
            yield Suggestion(
                original, candidate.score, candidate.relation, candidate.evidence, sighting, candidate.confident
            )


def is_older(other: Standing, thread: Thread) -> bool:
    """A history file's look-up knows only earlier issues, so there a tie in dates needs no breaking."""
    return other.number != thread.number and other.created_at <= thread.created_at


def at_root(suggestion: Suggestion, thread: Thread, standing: Lookup) -> Suggestion:
    """Follow marked duplicates while they are older than this issue. A cycle's root is its oldest issue."""
    chain = [suggestion.original]
    while (number := chain[-1].duplicate_of) is not None:
        if number == thread.number:
            return replace(suggestion, shown=False)
        if cycle := [place for place, issue in enumerate(chain) if issue.number == number]:
            chain.append(min(chain[cycle[0] :], key=lambda issue: (issue.created_at, issue.number)))
            break
        if not (following := standing(number)) or not is_older(following, thread):
            break
        chain.append(following)
    if chain[-1].number == chain[0].number:
        return suggestion
    return replace(suggestion, original=chain[-1], via=chain[0].number)


def already_linked(findings: Findings, home: Home, shown_before: Collection[int]) -> set[int]:
    """A reporter who answers "yes, same as #12" is agreeing, which is no reason to take the suggestion back."""
    thread, crashes = findings.thread, findings.crashes
    replies = (comment.body for comment in thread.comments if is_authors(comment, thread))
    in_replies = {number for body in replies for number in linked_issues(body, home, crashes)}
    return linked_issues(f"{thread.title}\n{thread.body}", home, crashes) | in_replies.difference(shown_before)
