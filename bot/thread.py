"""An issue and its comments, as the core sees them."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Comment:
    body: str
    author: str | None = None
    id: int | None = None
    created_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Thread:
    """What people wrote. It holds no state: whether an issue is closed never affects its verdict."""

    number: int | None
    title: str
    body: str
    created_at: datetime
    author: str | None = None
    labels: tuple[str, ...] = ()
    comments: tuple[Comment, ...] = ()


@dataclass(frozen=True, slots=True)
class Standing:
    """What became of an issue, as later issues' comments report it."""

    number: int
    title: str
    created_at: datetime
    state: str = "open"
    state_reason: str | None = None
    closed_at: datetime | None = None
    fixed: bool = False
    """A commit or a merged pull request closed it."""
    duplicate_of: int | None = None
