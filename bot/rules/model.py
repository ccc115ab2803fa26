"""Rules, and what a settings file says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.rules.conditions import Match
from bot.rules.patterns import Regex
from bot.rules.problems import Problem

Mode = Literal["comment", "labels", "shadow", "off"]
Kind = Literal["bug", "symptom", "ignore"]
Status = Literal["upgrade", "regression", "unknown"]
VersionSource = Literal["trace", "text"]


@dataclass(frozen=True, slots=True)
class Labels:
    """The standard labels' names. None turns one off."""

    trace: str | None = "stack-trace"
    known: str | None = "known-issue"
    duplicate: str | None = "possible-duplicate"
    regression: str | None = "possible-regression"


@dataclass(frozen=True, slots=True)
class IssueLink:
    """An issue of this repository (a number alone), of another on github.com, or any page (a URL alone)."""

    repository: str | None
    number: int | None
    url: str | None


@dataclass(frozen=True, slots=True)
class Example:
    """A text that a rule must match, or must reject."""

    text: str
    matches: bool
    line: int


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    match: tuple[Match, ...]
    """Any of them."""
    unless: tuple[Match, ...] = ()
    title: str | None = None
    kind: Kind = "bug"
    issue: IssueLink | None = None
    labels: tuple[str, ...] = ()
    reply: str | None = None
    """The rule's own advice, in Markdown. Links and versions are the comment's business."""
    fixed_in: tuple[str, ...] = ()
    version_modules: tuple[str, ...] = ()
    version_patterns: tuple[Regex, ...] = ()
    examples: tuple[Example, ...] = ()
    source: str = ""
    line: int = 1
    builtin: bool = False


@dataclass(frozen=True, slots=True)
class RuleMatch:
    rule: Rule
    status: Status | None = None
    """None unless the rule has `fixed_in`."""
    version: str | None = None
    """The reporter's version. It holds only letters, digits and `._+-`."""
    fix: str | None = None
    """The release to move to, or that should have had the fix. None where it depends on an unknown version."""
    module: str | None = None
    """What to upgrade: the first module that the rule names. The others are its former names, or share its version."""
    version_source: VersionSource | None = None


@dataclass(frozen=True, slots=True)
class SettingsFile:
    """One file's say. What it leaves out is None or empty, so that another file or the default shows through."""

    file: str
    problems: tuple[Problem, ...] = ()
    broken: bool = False
    """The whole file is unusable. Otherwise each problem cost only the rule that holds it."""
    extends_owner: bool = False
    mode: Mode | None = None
    summary: bool | None = None
    duplicates: bool | None = None
    labels: Mapping[str, str | None] = field(default_factory=dict)
    builtin: bool | None = None
    disabled: Mapping[str, int] = field(default_factory=dict)
    """The ids under `builtin.disable`, each with its line."""
    ignored_frames: tuple[str, ...] = ()
    skip_labels: tuple[str, ...] = ()
    skip_authors: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
