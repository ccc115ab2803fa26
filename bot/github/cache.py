"""Answers kept for conditional requests, which cost nothing against the rate limit."""

from dataclasses import dataclass

from cachetools import LRUCache

MAX_BYTES = 16 * 2**20
ENTRY_BYTES = 1024  # The key, the ETag and Python's own overhead.


@dataclass(frozen=True, slots=True)
class Kept:
    """The body stays as bytes: its size is then known, and no caller can change it."""

    etag: str
    body: bytes


class Answers:
    """One budget of bytes for the process. The key holds the installation, so none sees another's answers."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._kept: LRUCache[tuple[int, str], Kept] = LRUCache(max_bytes, getsizeof=_size)

    def get(self, owner: int, url: str) -> Kept | None:
        return self._kept.get((owner, url))

    def put(self, owner: int, url: str, kept: Kept | None) -> None:
        """One huge thread may not push out everything else."""
        self._kept.pop((owner, url), None)
        if kept and _size(kept) <= self._kept.maxsize / 16:
            self._kept[owner, url] = kept

    def forget(self, owner: int) -> None:
        for key in [key for key in self._kept if key[0] == owner]:
            del self._kept[key]


def _size(kept: Kept) -> int:
    return len(kept.body) + ENTRY_BYTES
