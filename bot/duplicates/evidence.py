"""What two crashes share, in words that a maintainer can check at a glance. None of it is the reporter's text."""

from bot.duplicates.similarity import Pair

SIMILAR_TERMS = 0.3
SIMILAR_TITLES = 0.6


def evidence(pair: Pair) -> str:
    parts = (sameness(pair), similarity(pair), frames(pair))
    return "; ".join(filter(None, parts)) or "little in common"


def sameness(pair: Pair) -> str | None:
    own, other = pair.own, pair.other
    same = ["message"] if own.message and own.message == other.message else []
    if own.site and own.site == other.site:
        same.append("crash site")
    elif own.file and own.file == other.file:
        same.append("file and line" if own.line and own.line == other.line else "file")
    return f"same {(', ' if 'file and line' in same else ' and ').join(same)}" if same else None


def similarity(pair: Pair) -> str | None:
    likeness = pair.likeness
    similar = ["message"] if likeness.terms >= SIMILAR_TERMS and pair.own.message != pair.other.message else []
    if min(likeness.own_title, likeness.other_title) >= SIMILAR_TITLES:
        similar.append("description")
    return f"similar {' and '.join(similar)}" if similar else None


def frames(pair: Pair) -> str | None:
    """Out of this issue's own frames. A lone frame is the crash site, which is already named."""
    shared, total = len(set(pair.own.frames).intersection(pair.other.frames)), len(pair.own.frames)
    return f"{shared} of {total} frames" if shared and total > 1 else None
