"""Issues and their crashes. A crash's masked text is the source; all else about it can be derived again."""

import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, insert, select, update

from bot.duplicates import Report
from bot.store.database import of_issue, upsert
from bot.store.index import SqlIndex
from bot.store.tables import commands, crashes, decisions, hits, issues, memories, suggestions
from bot.thread import Standing
from bot.verdict import Findings, Sighting, headline

PER_ISSUE = (crashes, hits, memories, commands, decisions, suggestions, issues)


@dataclass(frozen=True, slots=True)
class IssueRow:
    repository_id: int
    number: int
    title: str
    author: str | None
    labels: list[str]
    words: str
    created_at: float
    updated_at: float
    read_at: float
    state: str
    state_reason: str | None
    closed_at: float | None
    fixed: bool
    duplicate_of: int | None
    closure_of: int | None
    stamp: str
    fingerprint: str

    @property
    def standing(self) -> Standing:
        closed_at = None if self.closed_at is None else moment(self.closed_at)
        return Standing(
            self.number,
            self.title,
            moment(self.created_at),
            self.state,
            self.state_reason,
            closed_at,
            self.fixed,
            self.duplicate_of,
        )


@dataclass(frozen=True, slots=True)
class StoredCrash:
    comment_id: int | None
    by_author: bool
    text: str
    seen: int


ROW = select(*(issues.c[field.name] for field in fields(IssueRow)))


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def get(connection: Connection, repository_id: int, number: int) -> IssueRow | None:
    row = connection.execute(ROW.where(of_issue(issues, repository_id, number))).first()
    return IssueRow(*row) if row else None


def get_many(connection: Connection, repository_id: int, numbers: Iterable[int]) -> dict[int, IssueRow]:
    query = ROW.where(issues.c.repository_id == repository_id, issues.c.number.in_(list(numbers)))
    return {row.number: IssueRow(*row) for row in connection.execute(query)}


def standing(connection: Connection, repository_id: int, number: int) -> Standing | None:
    row = get(connection, repository_id, number)
    return row.standing if row else None


def put(connection: Connection, row: IssueRow) -> None:
    upsert(connection, issues, asdict(row))


def put_derived(connection: Connection, row: IssueRow, findings: Findings, report: Report | None) -> None:
    """Replace an issue's crashes, rule hits and place in the duplicate index."""
    key = {"repository_id": row.repository_id, "number": row.number}
    sightings = list(enumerate((*findings.sightings, *findings.dropped)))
    crash_rows = [
        {**key, **crash_values(sighting), "position": position, "dropped": position >= len(findings.sightings)}
        for position, sighting in sightings
    ]
    hit_rows = [
        {**key, "position": position, "rule_id": match.rule.id, "kind": match.rule.kind}
        for position, sighting in ([] if findings.skipped else sightings)
        for match in sighting.matches
    ]
    for table, rows in ((crashes, crash_rows), (hits, hit_rows)):
        connection.execute(delete(table).where(of_issue(table, row.repository_id, row.number)))
        if rows:
            connection.execute(insert(table), rows)
    index = SqlIndex(connection, row.repository_id)
    if report is None:
        index.remove(row.number)
    else:
        index.put(report)


def crash_values(sighting: Sighting) -> dict[str, object]:
    crash = sighting.crash
    return {
        "comment_id": sighting.comment.id if sighting.comment else None,
        "by_author": sighting.by_author,
        "text": crash.text,
        "seen": crash.seen,
        "language": crash.language,
        "signature": crash.signature,
        "headline": headline(crash)[:500],
        "culprit": crash.culprit and (crash.culprit.function or crash.culprit.file),
        "generic": crash.generic,
    }


def stored_crashes(connection: Connection, repository_id: int, number: int) -> list[StoredCrash]:
    query = select(crashes.c.comment_id, crashes.c.by_author, crashes.c.text, crashes.c.seen)
    rows = connection.execute(query.where(of_issue(crashes, repository_id, number)).order_by(crashes.c.position))
    return [StoredCrash(*row) for row in rows]


def forget(connection: Connection, repository_id: int, number: int) -> None:
    SqlIndex(connection, repository_id).remove(number)
    for table in PER_ISSUE:
        connection.execute(delete(table).where(of_issue(table, repository_id, number)))


def stale(connection: Connection, repository_id: int, stamp: str, after: int, limit: int) -> list[IssueRow]:
    """The next rows that another parser, ranking or set of settings derived."""
    query = ROW.where(issues.c.repository_id == repository_id, issues.c.number > after, issues.c.stamp != stamp)
    return [IssueRow(*row) for row in connection.execute(query.order_by(issues.c.number).limit(limit))]


def set_indexed(connection: Connection, row: IssueRow) -> None:
    connection.execute(
        update(issues).where(of_issue(issues, row.repository_id, row.number)).values(indexed_at=time.time())
    )


def set_pending(connection: Connection, repository_id: int, number: int, pending: bool) -> None:
    differs = of_issue(issues, repository_id, number), issues.c.pending != pending
    connection.execute(update(issues).where(*differs).values(pending=pending))


def pending(connection: Connection, repository_id: int) -> list[int]:
    query = select(issues.c.number).where(issues.c.repository_id == repository_id, issues.c.pending)
    return list(connection.scalars(query.where(issues.c.state == "open").order_by(issues.c.number)))


def touch(connection: Connection, repository_id: int, numbers: Iterable[int], read_at: float) -> None:
    """Note that GitHub still lists these issues, unchanged."""
    listed = issues.c.repository_id == repository_id, issues.c.number.in_(list(numbers)), issues.c.read_at < read_at
    connection.execute(update(issues).where(*listed).values(read_at=read_at))


def unread_since(connection: Connection, repository_id: int, start: float) -> list[int]:
    query = select(issues.c.number).where(issues.c.repository_id == repository_id, issues.c.read_at < start)
    return list(connection.scalars(query))
