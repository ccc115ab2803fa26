"""Running the rules' own tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.rules.matching import applies, explain
from bot.rules.model import Example, Rule
from bot.rules.problems import Problem, quoted
from bot.rules.settings import Settings
from bot.traces import find_crashes
from bot.traces.model import Crash


@dataclass(frozen=True, slots=True)
class Finding:
    problem: Problem
    fatal: bool = True
    """False for a warning, which does not fail the check."""


def check_rules(rules: Sequence[Rule], settings: Settings) -> Iterator[Finding]:
    """Each rule's examples against that rule, then against all others in force."""
    for rule in rules:
        yield from _doubts(rule)
        for example in rule.examples:
            crashes = find_crashes(example.text, settings.lists)
            yield from (_check_match if example.matches else _check_reject)(rule, example, crashes)
            if example.matches:
                yield from _rivals(rule, example, crashes, settings)


def _doubts(rule: Rule) -> Iterator[Finding]:
    """What is valid, but unlikely to be meant."""
    name, has_source = f"Rule {quoted(rule.id)}", bool(rule.version_modules or rule.version_patterns)
    doubts = (
        (not any(each.matches for each in rule.examples), "has no example", "Paste a trace under 'tests: matches'."),
        (rule.fixed_in and not has_source, "always asks for the version", "Add 'version_from' to read it."),
        (has_source and not rule.fixed_in, "reads a version and never uses it", "Add 'fixed_in'."),
        (rule.kind == "ignore" and (rule.reply or rule.labels), "drops the crash", "Remove its reply and labels."),
    )
    for present, cause, fix in doubts:
        if present:
            yield Finding(Problem(rule.source, rule.line, f"{name} {cause}", fix), fatal=False)


def _check_match(rule: Rule, example: Example, crashes: Sequence[Crash]) -> Iterator[Finding]:
    if not crashes:
        yield Finding(_no_trace(rule, example))
    elif not any(applies(rule, crash) for crash in crashes):
        cause = f"Rule {quoted(rule.id)} does not match this example: {_why_not(rule, crashes)}"
        yield Finding(Problem(rule.source, example.line, cause, "Correct the rule or the example."))


def _check_reject(rule: Rule, example: Example, crashes: Sequence[Crash]) -> Iterator[Finding]:
    if not crashes:
        yield Finding(_no_trace(rule, example), fatal=False)
    elif any(applies(rule, crash) for crash in crashes):
        cause = f"Rule {quoted(rule.id)} matches an example that it must reject"
        yield Finding(
            Problem(rule.source, example.line, cause, "Add a condition or an 'unless' that tells them apart.")
        )


def _no_trace(rule: Rule, example: Example) -> Problem:
    cause = f"This example of rule {quoted(rule.id)} holds no stack trace, so it tests nothing"
    return Problem(rule.source, example.line, cause, "Paste the headline and some frames, below a '|'.")


def _why_not(rule: Rule, crashes: Sequence[Crash]) -> str:
    """For the crash that came closest, the first conditions that stood in the way."""
    steps = max((explain(rule, crash) for crash in crashes), key=lambda steps: sum(step.held for step in steps))
    against = [step for step in steps if step.held == step.condition.startswith("unless")]
    return "; ".join(f"{step.condition} {'holds' if step.held else 'fails'} ({step.detail})" for step in against[:3])


def _rivals(rule: Rule, example: Example, crashes: Sequence[Crash], settings: Settings) -> Iterator[Finding]:
    """Adding to a built-in rule's advice can be deliberate, so that overlap is only a warning."""
    own = [crash for crash in crashes if applies(rule, crash)] or crashes
    rivals = {other.id: other for crash in own for other in settings.index.possible(crash) if applies(other, crash)}
    for other in [other for other in rivals.values() if other.id != rule.id][:3]:
        added_to = other.builtin and not rule.builtin
        who = f"Built-in rule {quoted(other.id)}" if added_to else f"Rule {quoted(other.id)} (line {other.line})"
        fix = "Use its id to replace it, or keep both." if added_to else "Narrow one of them, or add an 'unless'."
        cause = f"{who} also matches this example of rule {quoted(rule.id)}"
        yield Finding(Problem(rule.source, example.line, cause, fix), fatal=not added_to)
