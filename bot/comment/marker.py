"""The hidden last line by which the bot knows its comment, and what that comment said when it was written."""

import hashlib
import re

# <!-- stacktriage 3f9c1a7e52d0 -->
MARKER = re.compile(r"<!-- stacktriage ([0-9a-f]{12}) -->\s*\Z")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def seal(content: str, notice: str | None = None) -> str:
    """The finished comment. A notice is outside the digest, so it is never the only reason for a write."""
    return "\n\n".join(filter(None, (content, notice, f"<!-- stacktriage {digest(content)} -->")))


def digest_in(body: str) -> str | None:
    """Anyone can paste a marker: it counts only together with the comment's author."""
    found = MARKER.search(body[-100:])
    return found[1] if found else None
