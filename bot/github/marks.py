"""The comment with which a maintainer marks a duplicate."""

import re
from collections.abc import Iterator

# Duplicate of #12 | duplicate of owner/repo#12. | Duplicate of https://github.com/owner/repo/issues/12
MARK = re.compile(
    r" {0,3}duplicate of:? +"
    r"(?:(?P<short>[\w.-]+/[\w.-]+)?#|GH-|https?://[^/\s]+/(?P<long>[\w.-]+/[\w.-]+)/issues/)"
    r"(?P<number>[1-9][0-9]{0,8})\b(?P<rest>.*)",
    re.IGNORECASE,
)
# ```text
FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
# <!-- Duplicate of #12 --> | <pre>Duplicate of #12</pre>
HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(pre|code|blockquote)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# The `?` of "Duplicate of #12?" and "Duplicate of #12, perhaps?", but not of "Duplicate of #12. Can you follow it?"
QUESTION = re.compile(r"[^.!?]*\?(?!\w)")


def marked_duplicate(body: str, full_name: str) -> int | None:
    """The issue of this repository that a line starting "Duplicate of" names. Quotes, code and questions mark nothing.

    The caller checks that the comment's author may triage.
    """
    if "duplicate of" not in body.lower():
        return None
    for line in _own_words(body):
        mark = MARK.match(line)
        if mark and not QUESTION.match(mark["rest"]):
            named = mark["short"] or mark["long"] or full_name
            if named.lower() == full_name.lower():
                return int(mark["number"])
    return None


def _own_words(body: str) -> Iterator[str]:
    """The lines outside fences and HTML that hides or quotes. MARK itself refuses `>` and indented code."""
    fence = ""
    for line in HIDDEN.sub("\N{OBJECT REPLACEMENT CHARACTER}", body).splitlines():
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
        elif opening := FENCE.match(line):
            fence = opening[1]
        else:
            yield line
