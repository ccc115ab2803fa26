"""`stacktriage replay`: what the bot would have done with a history."""

import gc
import json
import sys

import click

from bot.cli.history import read_history
from bot.cli.settings import load_settings
from bot.replay import replay


@click.command("replay")
@click.argument("issues")
@click.option("--rules", metavar="FILE", help="A settings file to use, as .github/stacktriage.yml would be.")
@click.option("--json", "as_json", is_flag=True, help="Print one verdict a line, in the input's order.")
def command(issues: str, rules: str | None, as_json: bool) -> None:
    """Triage a history, each issue against those before it."""
    gc.disable()
    settings = load_settings(rules)
    for verdict in replay(read_history(issues), settings):
        sys.stdout.write(json.dumps(verdict.to_json()) + "\n")
