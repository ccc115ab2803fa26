import json
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml

from bot.builtin import CONFIG, builtin_rules, settings_with
from bot.rules import Labels, parse_settings
from bot.rules.schema import json_schema
from bot.traces import find_crashes
from tests.rules.samples import TRACE, rule_file, valid
from tests.shared import ROOT, SHARED, needs_shared

ATOMIC = "go-unaligned-64bit-atomic"
SCHEMA = json.loads((CONFIG / "stacktriage.schema.json").read_text(encoding="utf-8"))
OWNER = f"""
mode: labels
summary: true
labels: {{trace: crash, known: null}}
builtin: {{disable: [{ATOMIC}]}}
skip: {{labels: question}}
rules:
  - {{id: shard, match: {{type: a}}}}
  - {{id: disk, match: {{type: b}}}}
"""


def own_rules(settings):
    return [(rule.id, rule.source) for rule in settings.rules if not rule.builtin]


def test_with_no_file_the_defaults_and_built_in_rules_hold():
    settings = settings_with()
    assert (settings.mode, settings.summary, settings.duplicates) == ("comment", False, True)
    assert settings.labels == Labels("stack-trace", "known-issue", "possible-duplicate", "possible-regression")
    assert settings.rules == builtin_rules()


def test_the_owners_file_serves_a_repository_with_none():
    settings = settings_with(None, valid(OWNER, "owner.yml"))
    assert (settings.mode, own_rules(settings)) == ("labels", [("shard", "owner.yml"), ("disk", "owner.yml")])


def test_a_repositorys_file_hides_the_owners():
    assert settings_with(valid(""), valid(OWNER, "owner.yml")) == settings_with()


def test_extending_overrides_values_adds_to_lists_and_merges_rules_by_id():
    own = "extends: owner\nsummary: false\nlabels: {trace: null}\nskip: {labels: idea}\n" + rule_file(
        "match: {type: c}"
    )
    settings = settings_with(valid(own), valid(OWNER, "owner.yml"))
    assert (settings.mode, settings.summary, settings.skip_labels) == ("labels", False, ("idea", "question"))
    assert settings.labels == Labels(trace=None, known=None)
    assert own_rules(settings) == [("shard", "own.yml"), ("disk", "owner.yml")]
    assert ATOMIC not in [rule.id for rule in settings.rules]


def test_a_broken_file_that_counts_turns_the_bot_off():
    broken = parse_settings("mdoe: off", "owner.yml")
    assert settings_with(broken).mode == settings_with(valid("extends: owner"), broken).mode == "off"
    assert settings_with(valid(""), broken).mode == "comment"


def test_a_rule_replaces_the_built_in_one_with_its_id():
    rules = settings_with(valid(rule_file("match: {type: a}", ATOMIC))).rules
    assert [rule.builtin for rule in rules if rule.id == ATOMIC] == [False]


def test_built_in_rules_can_all_be_turned_off():
    assert settings_with(valid("builtin: false")).rules == ()


def test_a_misspelt_id_to_disable_is_reported_and_breaks_nothing():
    settings = settings_with(valid("builtin:\n  disable:\n    - go-unaligned-atomic"))
    assert [(problem.line, problem.fix) for problem in settings.problems] == [(3, f"Did you mean '{ATOMIC}'?")]
    assert (settings.mode, settings.rules) == ("comment", builtin_rules())


def test_ignored_frames_move_the_culprit():
    lists = settings_with(valid("frames: {ignore: example.com/kv/cache.*}")).lists
    assert find_crashes(TRACE, lists)[0].culprit.function == "main.main"


def test_the_built_in_rules_load_and_match_without_the_heavy_libraries():
    program = f"""
import sys
from bot.builtin import settings_with
from bot.rules import match_rules
from bot.traces import find_crashes
settings = settings_with()
(crash,) = find_crashes({TRACE!r}, settings.lists)
match_rules(settings, crash, "")
print(sorted({{"pydantic", "univers", "rich"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "[]"


def test_the_json_schema_is_current():
    assert json.loads(json_schema()) == SCHEMA, "Run: python -m bot.rules.schema > config/stacktriage.schema.json"
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    "path", [CONFIG / "example.yml", *sorted(CONFIG.glob("rules/*.yml"))], ids=lambda path: path.name
)
def test_editors_accept_the_shipped_files(path):
    jsonschema.Draft202012Validator(SCHEMA).validate(yaml.safe_load(path.read_text(encoding="utf-8")))


@needs_shared
def test_editors_and_the_loader_accept_the_designs_sample():
    (sample,) = re.findall(r"```yaml\n(.*?)```", (SHARED / "design.md").read_text(encoding="utf-8"), re.DOTALL)
    jsonschema.Draft202012Validator(SCHEMA).validate(yaml.safe_load(sample))
    assert len(valid(sample).rules) == 1


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("", True),
        ("mode: off", True),
        ("labels: {trace: null}\nbuiltin: false", True),
        (rule_file("match: {signature: 123456789012}\nfixed_in: 1.10\nlabels: one\nissue: o/r#1"), True),
        ("mode: quiet", False),
        ("mdoe: off", False),
        (rule_file("title: no match"), False),
        (rule_file("match: {}"), False),
        (rule_file("match: {message: null}"), False),
        (rule_file("match: {language: java}"), False),
        (rule_file("match: {stack: [{fle: a}]}"), False),
        (rule_file(f"match: {{type: a}}\nlabels: {'x' * 51}"), False),
    ],
)
def test_editors_and_the_loader_agree(text, accepted):
    assert jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(text)) == accepted
    assert (not parse_settings(text, "own.yml").problems) == accepted
