"""Which rules a crash meets, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.rules.conditions import Match
from bot.rules.model import Rule, RuleMatch
from bot.rules.settings import Settings
from bot.rules.versions import with_status
from bot.traces.model import Crash


@dataclass(frozen=True, slots=True)
class Step:
    """One condition and its outcome. Both texts are single lines, safe for a terminal."""

    condition: str
    held: bool
    detail: str


def match_rules(settings: Settings, crash: Crash, thread_text: str) -> list[RuleMatch]:
    """Every rule that applies, `ignore` rules too, the repository's own first."""
    return [with_status(rule, crash, thread_text) for rule in settings.index.possible(crash) if applies(rule, crash)]


def applies(rule: Rule, crash: Crash) -> bool:
    return _any_holds(rule.match, crash) and not _any_holds(rule.unless, crash)


def explain(rule: Rule, crash: Crash) -> list[Step]:
    """Every condition of `match`, then of `unless`. A rule applies if one match holds whole and no `unless` does."""
    return [*_steps("match", rule.match, crash), *_steps("unless", rule.unless, crash)]


def _any_holds(matches: Sequence[Match], crash: Crash) -> bool:
    return any(all(condition.holds(crash) for condition in match) for match in matches)


def _steps(key: str, matches: Sequence[Match], crash: Crash) -> Iterator[Step]:
    for number, match in enumerate(matches, 1):
        name = f"{key} {number}" if len(matches) > 1 else key
        for condition in match:
            yield Step(f"{name}, {condition}", condition.holds(crash), condition.detail(crash))
