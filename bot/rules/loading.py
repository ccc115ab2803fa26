"""A user's settings file, checked. A mistake inside a rule costs that rule; anywhere else, the file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.rules.build import build_rule, build_settings
from bot.rules.conditions import Contains
from bot.rules.document import Document, Fault, Unreadable
from bot.rules.model import Rule, SettingsFile
from bot.rules.patterns import Regex, compiled
from bot.rules.problems import Problem, quoted
from bot.rules.syntax import MAX_SETTINGS_BYTES, read_yaml

__all__ = ["MAX_SETTINGS_BYTES", "parse_settings"]

MAX_PROBLEMS = 100
MAX_INSTRUCTIONS = 100_000
"""RE2's time for each character grows with the compiled size of the patterns, so a file's total is capped."""


def parse_settings(text: str | bytes, file: str) -> SettingsFile:
    """Never raises: whatever is wrong is in the result's `problems`."""
    try:
        document = read_yaml(text)
    except Unreadable as error:
        return SettingsFile(file, (Problem(file, *error.args),), broken=True)
    return SettingsFile(file) if document.data is None and not document.faults else _checked(document, file)


def _checked(document: Document, file: str) -> SettingsFile:
    from bot.rules.faults import file_faults

    faults = file_faults(document)
    bad = {_rule_index(fault) for fault in faults}
    if None in bad:
        return SettingsFile(file, _problems(faults, file), broken=True)
    indexes = range(len(document.data.get("rules") or ()))
    rules = list(_affordable((build_rule(document, index, file) for index in indexes if index not in bad), faults))
    return replace(build_settings(document, file, rules), problems=_problems(faults, file))


def _affordable(rules: Iterable[Rule], faults: list[Fault]) -> Iterator[Rule]:
    """The rules whose patterns fit the file's budget. Each of the others adds a fault."""
    spent = 0
    for rule in rules:
        cost = sum(compiled(pattern.source).programsize for pattern in _patterns(rule))
        if spent + cost <= MAX_INSTRUCTIONS:
            spent += cost
            yield rule
        else:
            cause = f"With rule {quoted(rule.id)}, the file's regular expressions are too large in total"
            faults.append(Fault(("rules", 0), rule.line, cause, "Use literal text, or smaller repeat counts."))


def _patterns(rule: Rule) -> list[Regex]:
    wanted = (each.wanted for match in (*rule.match, *rule.unless) for each in match if isinstance(each, Contains))
    return [*rule.version_patterns, *(each for each in wanted if isinstance(each, Regex))]


def _rule_index(fault: Fault) -> int | None:
    section, index, *_ = (*fault.path, None, None)
    return index if section == "rules" and isinstance(index, int) else None


def _problems(faults: list[Fault], file: str) -> tuple[Problem, ...]:
    """By line. Where there are too many, those that break the whole file are the ones kept."""
    kept = sorted(faults, key=lambda fault: _rule_index(fault) is not None)[:MAX_PROBLEMS]
    return tuple(dict.fromkeys(Problem(file, *fault[1:]) for fault in sorted(kept, key=lambda fault: fault.line)))
