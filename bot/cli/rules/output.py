"""Printing lines that quote rules and reporters."""

import sys

import click

from bot.rules.problems import printable


def say(line: str = "", *, err: bool = False) -> None:
    """No escape code gets through, and no character that the terminal's encoding lacks stops the command."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(printable(line).encode(encoding, errors="replace").decode(encoding), err=err)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
