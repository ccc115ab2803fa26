"""Deriving stored issues again after the parser, the ranking or the settings changed. It writes nothing to GitHub."""

import time
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from bot.service.context import Context, InForce
from bot.service.job import Job, Wait
from bot.service.recording import Entry
from bot.service.repository import Place, open_place
from bot.store import issues, repositories
from bot.store import memory as memories
from bot.store.issues import IssueRow, StoredCrash, moment
from bot.thread import Comment, Thread
from bot.traces import find_crashes
from bot.triage import findings_of
from bot.verdict import Corrections

BATCH = 50
SECONDS_A_TURN = 5


async def rebuild(context: Context, job: Job) -> bool:
    """It follows each push, and loads the file, so that a good one is on record before a bad one comes."""
    if (row := await context.threads.read(repositories.get, job.repository or 0)) is None:
        return True
    place = await open_place(context, row)
    await place.give_way()
    in_force, after, deadline = await place.settings(), 0, time.monotonic() + SECONDS_A_TURN
    while stale := await context.threads.read(issues.stale, place.id, in_force.stamp, after, BATCH):
        if time.monotonic() > deadline:
            raise Wait
        for issue in stale:
            await context.lanes.let_pass()
            entry = await context.threads.read(derive, issue, in_force)
            await context.threads.write(replace_derived, issue, entry)
        after = stale[-1].number
    if row.read_until is not None and not in_force.unknown:
        await context.threads.write(requeue_pending, place, job)
    return True


def derive(connection: Connection, row: IssueRow, in_force: InForce) -> Entry:
    key = row.repository_id, row.number
    corrections = memories.corrections_from(memories.commands_of(connection, *key))
    return entry_from(row, issues.stored_crashes(connection, *key), in_force, corrections)


def entry_from(row: IssueRow, stored: Sequence[StoredCrash], in_force: InForce, corrections: Corrections) -> Entry:
    thread = Thread(row.number, row.title, "", moment(row.created_at), row.author, tuple(row.labels))
    pastes = []
    for source in stored:
        in_body = source.comment_id is None
        crashes = find_crashes(source.text, in_force.settings.lists, row.title if in_body else "")
        post = None if in_body else Comment("", row.author if source.by_author else None, source.comment_id)
        pastes.append((post, [replace(crash, seen=source.seen) for crash in crashes]))
    findings = findings_of(thread, pastes, in_force.settings, corrections)
    report = findings.report(row.number, row.words) if findings.sightings else None
    return Entry(replace(row, stamp=in_force.stamp), findings, report)


def replace_derived(connection: Connection, before: IssueRow, entry: Entry) -> None:
    """Unless a live job has stored a newer reading meanwhile."""
    repositories.hold(connection, before.repository_id)
    if issues.get(connection, before.repository_id, before.number) == before:
        issues.put(connection, entry.row)
        issues.put_derived(connection, entry.row, entry.findings, entry.report)


def requeue_pending(connection: Connection, place: Place, job: Job) -> None:
    """The issues that arrived while the settings file was broken."""
    for number in issues.pending(connection, place.id):
        place.context.jobs.add(connection, job.leading_to("issue", number=number))
