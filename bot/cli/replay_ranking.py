"""Ranking a long history in a second process, while the first reads the next issues' traces."""

import gc
import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection

from bot.duplicates import Candidate, MemoryIndex, Report
from bot.replay import rank_in_turn

BATCH = 100


def rank_aside(reports: Iterable[Report | None]) -> Iterator[list[Candidate]]:
    """As `rank_in_turn`. One batch is away at a time, so the two never both wait to write."""
    context, remaining = multiprocessing.get_context("spawn"), iter(reports)
    near, far = context.Pipe()
    with near:
        with far:
            context.Process(target=serve, args=(far,), daemon=True).start()
        batch = list(islice(remaining, BATCH))
        near.send(batch)
        while batch:
            batch = list(islice(remaining, BATCH))
            ranked = near.recv()
            near.send(batch)
            yield from ranked


def serve(pipe: Connection) -> None:
    """Ends quietly with the first process, which is the one to answer Ctrl-C. The index only grows: no collecting."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    with suppress(EOFError, ConnectionError):
        index = MemoryIndex()
        while batch := pipe.recv():
            pipe.send(list(rank_in_turn(batch, index)))
