"""How long the server takes to rank a new report, at 10,000 and at 100,000 stored ones.

    python -m benchmarks.lookup [--database-url URL]

Without a URL it uses a temporary SQLite file. A database that is given must be empty, and is left empty.
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import islice
from multiprocessing import get_context

from benchmarks.synthetic_crashes import reports
from bot.duplicates import Report, rank
from bot.store import index_tables
from bot.store.database import Database
from bot.store.index import SqlIndex

SIZES = (10_000, 100_000)
QUERIES = 400
BATCH = 2000
TABLES = (index_tables.reports, index_tables.counts, index_tables.postings)

Query = tuple[Report, set[int]]
"""A report, and the numbers of the earlier reports of its bug."""


def fill(database: Database, size: int) -> list[Query]:
    """Stores a repository whose id is its size, and returns the reports that would arrive next."""
    stream = reports(size + QUERIES)
    earlier: dict[int, set[int]] = {}
    for start in range(0, size, BATCH):
        batch = list(islice(stream, min(BATCH, size - start)))
        for bug, report in batch:
            earlier.setdefault(bug, set()).add(report.number)
        with database.write() as connection:
            SqlIndex(connection, size).put_all(report for _, report in batch)
        print(f"\rStored {start + len(batch):,} of {size:,}", end="", file=sys.stderr)
    print(file=sys.stderr)
    return [(report, earlier.get(bug, set())) for bug, report in stream]


def ask(database: Database, size: int, query: Query) -> tuple[float, float, bool | None]:
    """As the server does: store, then look up. The milliseconds of each, and whether a repeat's bug came first."""
    report, originals = query
    start = time.perf_counter()
    with database.write() as connection:
        SqlIndex(connection, size).put(report)
    stored = time.perf_counter()
    with database.read() as connection:
        best = rank(report, SqlIndex(connection, size))
    found = any(candidate.number in originals for candidate in best[:1]) if originals else None
    return (stored - start) * 1000, (time.perf_counter() - stored) * 1000, found


def measure(address: str, queries: dict[int, list[Query]]) -> None:
    """Runs in a new process, with the server's code loaded. The sizes take turns, so noise falls on both."""
    import_module("bot.cli.serve")
    database = Database(address)
    turns = [{size: ask(database, size, queries[size][turn]) for size in SIZES} for turn in range(QUERIES)]
    slowest = []
    for size in SIZES:
        writes, reads, found = zip(*(turn[size] for turn in turns), strict=True)
        slowest.append(statistics.quantiles(reads, n=20)[-1])
        print(
            f"{size:>7,} reports: look-up p50 {statistics.median(reads):.1f} ms, p95 {slowest[-1]:.1f} ms; "
            f"store p50 {statistics.median(writes):.1f} ms; "
            f"{found.count(True)} of {QUERIES - found.count(None)} repeats ranked first"
        )
    print(f"p95 ratio {slowest[-1] / slowest[0]:.2f}; peak memory {peak_megabytes():.0f} MB")
    database.close()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run(address: str) -> None:
    database = Database(address)
    # The worker starts before the tables are filled: a child inherits its parent's peak memory.
    with ProcessPoolExecutor(1, get_context("spawn")) as worker:
        worker.submit(peak_megabytes).result()
        for table in TABLES:
            table.create(database.writer)
        try:
            worker.submit(measure, address, {size: fill(database, size) for size in SIZES}).result()
        finally:
            for table in TABLES:
                table.drop(database.writer)
            database.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--database-url")
    address = parser.parse_args().database_url
    with tempfile.TemporaryDirectory() as folder:
        run(address or f"sqlite:///{folder}/lookup.db")


if __name__ == "__main__":
    main()
