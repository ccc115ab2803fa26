"""The shape of a settings file. It checks users' files and gives editors their JSON Schema.

`python -m bot.rules.schema` prints config/stacktriage.schema.json.
"""

import json
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    WrapValidator,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from bot.rules import values
from bot.rules.build import listed
from bot.rules.problems import quoted
from bot.rules.values import Mistake
from bot.rules.versions import branch

MAX_RULES = 2000


def one_or_more(item: Any, most: int, least: int = 0) -> Any:
    items = Annotated[list[item], Field(min_length=least or None, max_length=most)]
    return Annotated[items, BeforeValidator(listed, json_schema_input_type=item | items)]


def text_or(text: Any, mapping: Any) -> Any:
    """A scalar or a mapping. The value's own shape picks which, so that only one of them complains."""
    either = Annotated[text, Tag("(text)")] | Annotated[mapping, Tag("(mapping)")]
    return Annotated[either, Discriminator(lambda value: "(mapping)" if isinstance(value, dict) else "(text)")]


def about(description: str) -> Any:
    """An optional key."""
    return Field(None, description=description)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Filled(Section):
    """A section that, left empty, would hold for every crash."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1})

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set:
            raise Mistake("This mapping is empty", f"Give at least one of: {', '.join(type(self).model_fields)}.")
        return self


class Regex(Section):
    regex: values.Pattern = Field(description="An RE2 regular expression, searched for anywhere in the text.")


class Frame(Filled):
    """One call. Names match whole, from a / or . boundary, and * is a wildcard."""

    function: values.Name = about("The function, without arguments.")
    file: values.Name = about("The end of the file's path.")
    line: values.Line = about("The line number. It changes between releases, so use it rarely.")


def _stack(frames: list[Any]) -> list[Any]:
    if not any(frames):
        raise Mistake("The stack names no frame", "List its frames, innermost first.")
    return frames


def _one_per_branch(fixes: list[str]) -> list[str]:
    first: dict[tuple[int, int], str] = {}
    for fix in fixes:
        if first.setdefault(branch(fix), fix) != fix:
            cause = f"{quoted(first[branch(fix)])} and {quoted(fix)} are on the same release branch"
            raise Mistake(cause, "Keep the first release that had the whole fix.")
    return fixes


Text: Any = text_or(values.Substring, Regex)
Call: Any = Annotated[text_or(values.Name, Frame), AfterValidator(values.counted_frame)]
Stack: Any = Annotated[one_or_more(Annotated[Call, WrapValidator(values.or_gap)], 30), AfterValidator(_stack)]
Names: Any = one_or_more(values.Name, 500)
Modules: Any = one_or_more(values.Name, 20, least=1)
Ids: Any = one_or_more(values.Id, 200)
RuleLabels: Any = one_or_more(values.Label, 10)
Fixes: Any = Annotated[one_or_more(values.Version, 30), AfterValidator(_one_per_branch)]
Samples: Any = one_or_more(values.Sample, 50)


class Match(Filled):
    """All of these keys hold on one crash."""

    language: values.Language = about("The language of the trace.")
    type: Text = about("Part of the exception's type, on any exception of a chain.")
    message: Text = about("Part of the message, on any exception of a chain.")
    text: Text = about("Part of the crash's own lines.")
    signature: values.Signature = about("The hash that a comment shows.")
    culprit: Call = about("The innermost frame outside the runtime and standard library. Text means a function.")
    frame: Call = about("Any frame of the crash. Text means a function.")
    stack: Stack = about("Frames of one stack, innermost first, adjacent unless ... stands between.")


class VersionFrom(Filled):
    module: Modules = about("A module, crate, gem or jar whose version shows in the trace's paths.")
    regex: values.Pattern = about("Searched for in the issue's text. Its first group is the version.")


class Tests(Section):
    matches: Samples | None = about("Traces that the rule must match.")
    rejects: Samples | None = about("Look-alikes that it must not.")


Matches: Any = one_or_more(Match, 20, least=1)
Exceptions: Any = one_or_more(Match, 20)
VersionSources: Any = one_or_more(VersionFrom, 5)


class Rule(Section):
    id: values.Id = Field(description="Unique in the file. A built-in rule's id replaces that rule.")
    title: values.Title | None = about("The comment's headline.")
    kind: values.Kind | None = about("bug: one defect. symptom: the trace cannot tell which. ignore: drop the crash.")
    issue: values.Issue | None = about("Where the bug is tracked: 412, owner/repo#412 or a URL.")
    match: Matches = Field(description="What the crash must show. A list means any of them.")
    unless: Exceptions | None = about("Crashes to leave out, in the same shape as match.")
    version_from: VersionSources | None = about("Where to read the reporter's version.")
    fixed_in: Fixes | None = about("The first fixed release on each release branch.")
    labels: RuleLabels | None = about("Labels to add beside the standard ones.")
    reply: values.Reply | None = about("What the reporter should do, in Markdown.")
    tests: Tests | None = about("Run by `stacktriage rules check`.")


class Labels(Section):
    trace: values.Label | None = about("For any issue with a stack trace.")
    known: values.Label | None = about("For a crash that a rule matches.")
    duplicate: values.Label | None = about("For a likely duplicate.")
    regression: values.Label | None = about("For a known bug in a release that should have the fix.")


class Builtin(Section):
    disable: Ids | None = about("The ids of built-in rules to turn off.")


class Frames(Section):
    ignore: Names | None = about("Frames that are never the culprit, such as assertion helpers.")


class Skip(Section):
    labels: Names | None = about("Leave issues with any of these labels alone.")
    authors: Names | None = about("Leave issues by these logins alone.")


BuiltinOrSwitch: Any = text_or(values.Switch, Builtin)


class File(Section):
    """.github/stacktriage.yml. Every key is optional."""

    model_config = ConfigDict(title="stacktriage settings")

    version: values.Format | None = about("The version of this format.")
    mode: values.Mode | None = about("comment, labels (no comments), shadow (record, write nothing) or off.")
    summary: values.Switch | None = about("Comment on every trace, even with nothing to add.")
    labels: Labels | None = about("The standard labels' names. null turns one off.")
    duplicates: values.Switch | None = about("Suggest earlier issues with the same crash.")
    extends: values.Extends | None = about("Start from the file in the owner's .github repository.")
    builtin: BuiltinOrSwitch | None = about("false turns all built-in rules off.")
    frames: Frames | None = about("Additions to the built-in frame lists.")
    skip: Skip | None = about("Issues to leave alone.")
    rules: Annotated[list[Rule], Field(max_length=MAX_RULES)] | None = about("The repository's known bugs.")


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Any:
        return self.generate_inner(schema["schema"])


def json_schema() -> str:
    schema = File.model_json_schema(schema_generator=_ForEditors)
    return json.dumps({"$schema": _ForEditors.schema_dialect, **schema, "type": ["object", "null"]}, indent=2) + "\n"


if __name__ == "__main__":
    print(json_schema(), end="")
