"""A user's settings file, checked. A mistake inside a rule costs that rule; anywhere else, the file."""

from dataclasses import replace

from bot.rules.build import build_rule, build_settings
from bot.rules.document import Document, Fault, Unreadable
from bot.rules.model import SettingsFile
from bot.rules.problems import Problem
from bot.rules.syntax import read_yaml

MAX_PROBLEMS = 100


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
    rules = [build_rule(document, index, file) for index in indexes if index not in bad]
    return replace(build_settings(document, file, rules), problems=_problems(faults, file))


def _rule_index(fault: Fault) -> int | None:
    section, index, *_ = (*fault.path, None, None)
    return index if section == "rules" and isinstance(index, int) else None


def _problems(faults: list[Fault], file: str) -> tuple[Problem, ...]:
    """By line. Where there are too many, those that break the whole file are the ones kept."""
    kept = sorted(faults, key=lambda fault: _rule_index(fault) is not None)[:MAX_PROBLEMS]
    return tuple(dict.fromkeys(Problem(file, *fault[1:]) for fault in sorted(kept, key=lambda fault: fault.line)))
