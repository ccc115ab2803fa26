"""The captured traces, and a short way to read one."""

from bot.builtin import frame_lists
from bot.traces import find_crashes
from tests.shared import ROOT

FOLDER = ROOT / "fixtures" / "traces"
FIXTURES = {f"{path.parent.name}/{path.stem}": path.read_text("utf-8") for path in sorted(FOLDER.glob("*/*.txt"))}


def crashes(text, title=""):
    return find_crashes(text, frame_lists(), title)


def only_crash(text, title=""):
    (crash,) = crashes(text, title)
    return crash


def functions(crash):
    return [frame.function for frame in crash.stacks[0].frames]
