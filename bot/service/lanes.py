"""Sharing one process's workers fairly between installations, and between live and background work."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from bot.service.job import Wait

AT_ONCE = 6
MOST_WAITING = 40
# Jobs that are sent back return this far apart.
SPACING = 0.05
LONGEST_YIELD = 1.0


@dataclass
class Lane:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    jobs: int = 0
    line_end: float = 0


class Lanes:
    def __init__(self) -> None:
        self.lanes: dict[int | None, Lane] = {}
        self.empty = asyncio.Event()
        self.closed = False

    @asynccontextmanager
    async def enter(self, installation: int | None) -> AsyncIterator[None]:
        """A few of an installation's jobs run and some wait. The rest go back, so that others always find a worker."""
        lane = self.lanes.setdefault(installation, Lane())
        if lane.jobs >= AT_ONCE + MOST_WAITING:
            lane.line_end = max(lane.line_end, time.monotonic() + 1) + SPACING
            raise Wait(lane.line_end - time.monotonic())
        lane.jobs += 1
        self.empty.clear()
        try:
            async with lane.slots:
                if self.closed:
                    raise Wait
                yield
        finally:
            lane.jobs -= 1
            if not lane.jobs:
                del self.lanes[installation]
            if not self.lanes:
                self.empty.set()

    async def let_pass(self) -> None:
        """Background work pauses while live jobs run, though not for ever, and ends when the process is stopping."""
        if self.closed:
            raise Wait
        if self.lanes:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.empty.wait(), LONGEST_YIELD)
