"""Traces that a logger escaped into one line of JSON or logfmt, or spread over one record for each line."""

import re
from collections import Counter

from bot.traces.entries import unescaped
from bot.traces.languages import hinted_in
from bot.traces.markup import plain_characters
from bot.traces.prefixes import anchor_start

MAX_DEPTH = 3
MAX_ESCAPED_LINES = 200
LINES_TESTED = 40

# "goroutine 1 [running]:\nmain.main()"     its closing quote may have been cut off
STRING = re.compile(r'"((?:[^"\\]|\\.)*+)(?:"|\\?$)')
# {"log":"goroutine 1 [running]:\n","stream":"stderr"}     time=... level=info msg="goroutine 1 [running]:"
RECORD = re.compile(r'(?:"(log|line|message|MESSAGE|msg|text|textPayload)" ?: ?|\b(msg|message)=)"((?:[^"\\]|\\.)*+)"')
RECORD_CUES = ('"log"', '"line"', '"message"', '"MESSAGE"', '"msg"', '"text', 'msg="', 'message="')
# C:\node\app.js holds no newline
WINDOWS_PATH = re.compile(r"\b[A-Za-z]:\\[^\\n]|\b[A-Z]:\\n\w")


def without_escapes(text: str) -> str:
    """Only a string that turns out to hold a trace is opened."""
    if '"' in text and any(text.count(cue) > 1 for cue in RECORD_CUES):
        text = _records_opened(text)
    for _ in range(MAX_DEPTH):
        if "\\n" not in text or (opened := _strings_opened(text)) == text:
            break
        text = opened
    return text


def _records_opened(text: str) -> str:
    lines = text.split("\n")
    records = {index: match for index, line in enumerate(lines) if (match := RECORD.search(line))}
    values = {index: unescaped(match[3]).removesuffix("\n") for index, match in records.items()}
    languages = hinted_in("\n".join(values.values()))
    keys = Counter(
        records[index][1] or records[index][2]
        for index, value in values.items()
        if "\n" not in value and anchor_start(value.lstrip(), languages) == 0
    )
    if max(keys.values(), default=0) < 2:
        return text
    for index, match in records.items():
        if keys[match[1] or match[2]] > 1:
            lines[index] = plain_characters(values[index])
    return "\n".join(lines)


def _strings_opened(text: str) -> str:
    lines = text.split("\n")
    escaped = [index for index, line in enumerate(lines) if "\\n" in line]
    for index in escaped[:MAX_ESCAPED_LINES]:
        lines[index] = _opened(lines[index])
    return "\n".join(lines)


def _opened(line: str) -> str:
    """What is left of the entry comes first, since it says why the stack was logged."""
    strings = sorted((match for match in STRING.finditer(line) if "\\n" in match[1]), key=lambda m: -len(m[1]))
    for string in strings[:3]:
        if 2 * string[1].count("\\n") >= line.count("\\n") and (trace := _trace_in(string[1])):
            return f'{line[: string.start()]}""{line[string.end() :]}\n{trace}\n'
    return _trace_in(line) or line


def _trace_in(value: str) -> str | None:
    if WINDOWS_PATH.search(value) and "\\n " not in value and "\\n\\t" not in value:
        return None
    text = plain_characters(unescaped(value))
    if "\n" not in text:  # It was escaped twice.
        return text if "\\n" in text and len(text) < len(value) and _trace_in(text) else None
    languages, lines = hinted_in(text), text.split("\n")[1:]
    tested = lines[:LINES_TESTED] + lines[LINES_TESTED:][-LINES_TESTED:]
    anchored = [line for line in tested if anchor_start(line.lstrip(), languages) == 0]
    return text if len(anchored) > 1 or any(line[0].isspace() for line in anchored) else None
