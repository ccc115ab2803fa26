"""`stacktriage rules draft`: from a pasted trace to a rule."""

import sys

import click

from bot.builtin import settings_with
from bot.cli.inputs import BadInput, read_text
from bot.cli.rules.output import say
from bot.rules import draft_rule, match_rules
from bot.traces import find_crashes


@click.command("draft")
@click.argument("file")
def command(file: str) -> None:
    """Print a settings file with a rule, and its test, for the crash in FILE.

    FILE holds a trace as it was pasted; `-` is standard input. Of several crashes, the first with frames is used.
    """
    settings, text = settings_with(), read_text(file)
    crashes = find_crashes(text, settings.lists)
    if not crashes:
        raise BadInput(
            f"{'Standard input' if file == '-' else file} holds no stack trace, so there is nothing to draft."
        )
    crash = next((crash for crash in crashes if crash.culprit), crashes[0])
    sys.stdout.buffer.write(draft_rule(crash, settings.lists).encode())
    if len(crashes) > 1:
        say(f"The text holds {len(crashes)} crashes. This rule is for number {crashes.index(crash) + 1}.", err=True)
    if crash.culprit is None:
        say("The crash shows no frames, so this rule may match other bugs. Use a fuller trace if you can.", err=True)
    for match in match_rules(settings, crash, text):
        say(f"The built-in rule {match.rule.id} already matches this crash.", err=True)
