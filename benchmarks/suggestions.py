"""Draws shown suggestions at random from the GitHub trackers, and prints each pair of issues to be read.

    python -m benchmarks.suggestions [--seed N] [--count N]

Issues are replayed as the scorer gives them: without comments, labels or state.
"""

import argparse
import gc
from datetime import datetime
from random import Random

from benchmarks.trackers import records
from bot.builtin import settings_with
from bot.replay import PastIssue, replay
from bot.thread import Standing, Thread
from bot.verdict import Verdict, headline

GITHUB_TRACKERS = ("go", "rust", "uv", "neovim", "quarkus", "weex")
EXCERPT = 350


def verdicts_of(tracker: str) -> dict[int, Verdict]:
    history = []
    for issue in records(tracker):
        number, title, created_at = issue["number"], issue["title"], datetime.fromisoformat(issue["created_at"])
        history.append(PastIssue(Thread(number, title, issue["body"], created_at), Standing(number, title, created_at)))
    verdicts = replay(history, settings_with())
    return {issue.standing.number: verdict for issue, verdict in zip(history, verdicts, strict=True)}


def sketch(verdict: Verdict) -> str:
    thread = verdict.findings.thread
    lines = [f"{thread.number} ({thread.created_at:%Y-%m-%d}) {thread.title}", " ".join(thread.body.split())[:EXCERPT]]
    for crash in verdict.findings.crashes[:2]:
        lines.append(f"{crash.lead or ''} {headline(crash)[:160]} in {' < '.join(crash.path[:3])}".strip())
    return "\n    ".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=60)
    arguments = parser.parse_args()
    gc.disable()
    trackers = {name: verdicts_of(name) for name in GITHUB_TRACKERS}
    shown = [(name, v, s) for name, verdicts in trackers.items() for v in verdicts.values() for s in v.shown]
    print(f"{len(shown)} suggestions are shown.")
    for place, (name, verdict, suggestion) in enumerate(Random(arguments.seed).sample(shown, arguments.count), 1):
        print(f"\n{place}. {name}, {suggestion.relation}, {suggestion.score:.2f}: {suggestion.evidence}")
        print(f"  {sketch(verdict)}\n  {sketch(trackers[name][suggestion.original.number])}")


if __name__ == "__main__":
    main()
