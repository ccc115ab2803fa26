import re
from dataclasses import replace

import pytest

from bot.builtin import CONFIG, builtin_rules, settings_with
from bot.rules import match_rules
from bot.rules.checking import check_rules
from bot.traces import find_crashes
from tests.rules.samples import valid
from tests.shared import SHARED, needs_shared, shared_lines

each_rule = pytest.mark.parametrize("rule", builtin_rules(), ids=lambda rule: rule.id)


def test_the_full_checker_reads_the_same_rules_as_the_quick_path():
    paths = sorted(CONFIG.glob("rules/*.yml"))
    files = [valid(path.read_bytes(), f"config/rules/{path.name}") for path in paths]
    assert tuple(replace(rule, builtin=True) for file in files for rule in file.rules) == builtin_rules()
    assert len({rule.id for rule in builtin_rules()}) == len(builtin_rules())


@each_rule
def test_a_rule_passes_its_tests_and_no_other_claims_them(rule):
    assert {example.matches for example in rule.examples} == {True, False}
    assert [str(finding.problem) for finding in check_rules([rule], settings_with())] == []


@each_rule
def test_no_rule_claims_a_look_alike(rule):
    settings = settings_with()
    crashes = [crash for each in rule.examples if not each.matches for crash in find_crashes(each.text, settings.lists)]
    assert [match.rule.id for crash in crashes for match in match_rules(settings, crash, "")] == []


@each_rule
def test_a_rule_advises_briefly_links_out_and_notifies_nobody(rule):
    assert rule.title
    assert rule.issue.repository or rule.issue.url
    assert rule.labels == ()
    prose = re.sub(r"`[^`]*`", "", f"{rule.title} {rule.reply}")
    assert not re.search(r"@\w|#\d|//github\.com", prose)
    assert 0 < len(re.sub(r"\(https\S+\)", "", rule.reply)) < 400


@needs_shared
def test_every_known_bug_has_its_rule():
    ids = re.findall(r"^### (\S+)", (SHARED / "known-bugs.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(rule.id for rule in builtin_rules()) == sorted(ids)


@needs_shared
def test_real_pastes_match_their_rule_and_no_other():
    settings, pastes = settings_with(), shared_lines("data/pastes.jsonl")

    def matched(body):
        return {
            match.rule.id
            for crash in find_crashes(body, settings.lists)
            for match in match_rules(settings, crash, body)
        }

    assert {paste["id"]: matched(paste["body"]) for paste in pastes} == {
        paste["id"]: {paste["rule"]} - {None} for paste in pastes
    }
