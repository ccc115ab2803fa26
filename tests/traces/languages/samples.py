"""Reading one sample with the built-in frame lists."""

from textwrap import dedent

from bot.builtin import frame_lists
from bot.traces import find_crashes
from tests.shared import ROOT

TRACES = ROOT / "fixtures" / "traces"


def crashes_in(text):
    return find_crashes(dedent(text), frame_lists())


def crash_in(text):
    (crash,) = crashes_in(text)
    return crash


def fixture(name):
    return (TRACES / f"{name}.txt").read_text(encoding="utf-8")


def functions(stack):
    return [frame.function for frame in stack.frames]
