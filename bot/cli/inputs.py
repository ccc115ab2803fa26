"""Reading the files that commands are given."""

import codecs
import sys
from pathlib import Path

import click

MAX_INPUT_BYTES = 32 * 2**20

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class BadInput(click.ClickException):
    exit_code = 2


def encoding_of(start: bytes) -> str:
    """By the byte order mark, or else by the zero bytes that UTF-16 puts beside each ASCII character."""
    for mark, encoding in MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[:4096:2], start[1:4096:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0):
        return "utf-16-be"
    return "utf-8"


def read_text(name: str) -> str:
    """The text of a file, or of standard input for `-`. Stray bytes become U+FFFD."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{name}: {error.strerror}") from error
    if len(data) > MAX_INPUT_BYTES:
        source = "standard input" if name == "-" else name
        raise BadInput(f"{source} is larger than the limit of 32 MiB. Cut it down to the part around the crash.")
    return data.decode(encoding_of(data), errors="replace")
