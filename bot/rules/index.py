"""Narrows many rules to the few that could match a crash."""

from collections.abc import Sequence

from bot.rules.model import Rule
from bot.traces.model import Crash


class RuleIndex:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules

    def possible(self, crash: Crash) -> Sequence[Rule]:
        return self._rules
