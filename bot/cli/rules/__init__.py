"""`stacktriage rules`: tools for writing rules."""

import click

from bot.cli.rules import check, diff, draft, listing

command = click.Group(
    "rules",
    [check.command, listing.command, draft.command, diff.command],
    help="Check, list, draft and compare rules.",
)
