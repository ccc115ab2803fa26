"""An issue's job. It does not replay an event: it reads the issue as it is now, and writes what is missing."""

from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection

from bot.duplicates import newer_matches, rank
from bot.github import Gone, Moved, NotFound, Passing
from bot.service import plan
from bot.service.commands import Answer, answer_to, new_commands
from bot.service.context import Context, InForce
from bot.service.job import Job
from bot.service.recording import (
    Entry,
    Reading,
    closure_of,
    entry_for,
    learn_original,
    read_thread,
    requeue_followers,
    store,
)
from bot.service.repository import Place, open_place
from bot.service.settling import Settlement
from bot.service.writing import Hand
from bot.store import decisions, issues, pacing, repositories
from bot.store import memory as memories
from bot.store.index import SqlIndex
from bot.store.issues import IssueRow
from bot.store.memory import CommandRow, Memory
from bot.store.repositories import RepositoryRow
from bot.triage import decide
from bot.triage.suggest import rule_originals
from bot.verdict import Verdict

# GitHub can send a webhook before every replica has the issue.
NOT_FOUND_TRIES = 3


@dataclass(frozen=True, slots=True)
class Known:
    """What the database holds on an issue when its job starts."""

    repository: RepositoryRow
    number: int
    row: IssueRow | None
    memory: Memory
    commands: list[CommandRow]


async def reconcile(context: Context, job: Job) -> bool:
    """Returns whether the issue was looked at. One that never held a trace costs no GitHub call."""
    if (look := context.second_looks.pop(job.delivery, None)) and (exact := await context.threads.run(look.exact_job)):
        job = replace(job, relevant=exact.relevant, invited=exact.invited)
    known = await context.threads.read(recall, job)
    if known is None or not (job.relevant or known.row):
        return False
    if job.gone:
        await context.threads.write(forget, Place(context, known.repository), job, known.number)
        return True
    if job.echo and job.bot == await context.login() and plan.expects(known.memory, job.echo):
        return False
    place = await open_place(context, known.repository)
    try:
        reading = await read_known(place, known)
    except (Gone, Moved, NotFound) as error:
        return await look_for(place, job, known, isinstance(error, NotFound))
    if not reading.issue.is_pull_request:
        try:
            await triage(place, job, known, reading)
        except (Gone, Moved) as error:
            # It went or moved between the read and a write. The next read finds out where to.
            raise Passing(error.reason) from None
    return True


def recall(connection: Connection, job: Job) -> Known | None:
    if job.number is None or job.repository is None or not (repository := repositories.get(connection, job.repository)):
        return None
    key = repository.id, job.number
    if (row := issues.get(connection, *key)) is None:
        return Known(repository, job.number, None, Memory(), [])
    return Known(repository, job.number, row, memories.recall(connection, *key), memories.commands_of(connection, *key))


async def read_known(place: Place, known: Known) -> Reading:
    wrote = known.memory.comment_id is not None or known.memory.posting_at is not None
    return await read_thread(place, known.number, expect_comments=wrote)


async def look_for(place: Place, job: Job, known: Known, not_found: bool) -> bool:
    """GitHub answers alike for a missing issue and a missing or renamed repository. Only the first is forgotten."""
    confirmed = await place.confirmed()
    if confirmed.row.full_name != place.row.full_name:
        return await reconcile(place.context, job)
    if not_found and job.faults < NOT_FOUND_TRIES:
        raise Passing("the issue was not found")
    await place.context.threads.write(forget, place, job, known.number)
    return True


def forget(connection: Connection, place: Place, job: Job, number: int) -> None:
    repositories.hold(connection, place.id)
    requeue_followers(connection, place, job, number)
    issues.forget(connection, place.id, number)


async def triage(place: Place, job: Job, known: Known, reading: Reading) -> None:
    """Store first, then look up, so that two reports that arrive together find each other."""
    threads, issue, login = place.context.threads, reading.issue, await place.context.login()
    in_force = await place.settings()
    own = plan.own_comments(reading.comments, login, known.memory)
    reading = replace(reading, comments=[comment for comment in reading.comments if comment not in own])
    fresh = await new_commands(place, job, issue, reading.comments, known.commands, in_force.settings)
    if any(row.verb == "recheck" and not row.acknowledged for row in fresh):
        in_force = await place.settings(again=True)
    commands = [*known.commands, *fresh]
    closure = await closure_of(place, issue, known.row)
    entry = await entry_for(place, reading, closure, in_force, memories.corrections_from(commands))
    memory = plan.after_seeing_comments(known.memory, own, job.removed if job.bot == login else None)
    memory = replace(memory, engaged=memory.engaged or is_invited(place, job, entry, fresh))
    await threads.write(keep, place, job, entry, memory, fresh, in_force)
    await learn_originals(place, entry, in_force)
    answer = await threads.run(answer_to, commands, entry.findings, place.home)
    verdict, withdraw, newer = await threads.read(look_up, place, entry, memory, answer)
    if newer:
        await threads.write(requeue_newer, place, job, newer)
    outsider = job.outsider or (issue.author.login if issue.outsider and issue.author else None)
    hand = Hand(place, job, pacing.Writer(place.row.installation_id, place.id, issue.number, outsider), memory)
    await Settlement(hand, issue, own, commands, verdict, answer, in_force.unknown, withdraw).carry_out()


def is_invited(place: Place, job: Job, entry: Entry, fresh: list[CommandRow]) -> bool:
    """A label or a "me too" on an issue from before the installation is no reason to start commenting there."""
    since_installed = entry.row.created_at >= int(place.row.known_since)
    return job.invited or (place.context.remembers and (since_installed or any(not row.acknowledged for row in fresh)))


def keep(
    connection: Connection,
    place: Place,
    job: Job,
    entry: Entry,
    memory: Memory,
    fresh: list[CommandRow],
    in_force: InForce,
) -> None:
    number = entry.row.number
    if store(connection, entry):
        requeue_followers(connection, place, job, number)
    memories.remember(connection, place.id, number, memory)
    memories.keep_commands(connection, place.id, number, fresh)
    repository = repositories.get(connection, place.id)
    unread = repository is not None and repository.read_until is None
    issues.set_pending(connection, place.id, number, memory.engaged and (unread or in_force.unknown))
    if repository and unread and repository.reading is None:
        # Either its installation event was missed, or this event came late from a repository that was removed.
        place.context.jobs.add(connection, replace(job.review(), delivery=f"new-{place.id}-{repository.known_since}"))


async def learn_originals(place: Place, entry: Entry, in_force: InForce) -> None:
    await learn_original(place, entry.row.duplicate_of, in_force)
    if entry.row.state == "open" and in_force.settings.duplicates:
        for number in {number for number, _, _ in rule_originals(entry.findings, place.home)}:
            await learn_original(place, number, in_force)


def look_up(
    connection: Connection, place: Place, entry: Entry, memory: Memory, answer: Answer | None
) -> tuple[Verdict, bool, dict[int, float]]:
    """The verdict; whether the comment quotes removed text; and the newer issues that were triaged without this one."""
    index, standing = SqlIndex(connection, place.id), partial(issues.standing, connection, place.id)
    report, number = entry.report if entry.findings.settings.duplicates else None, entry.row.number
    verdict = decide(
        entry.findings,
        rank(report, index) if report else (),
        standing,
        place.home,
        shown_before=decisions.shown_before(connection, place.id, number),
        answer=answer.markdown if answer else None,
    )
    missed = decisions.triaged_without(connection, place.id, number) if report else {}
    newer = {each: missed[each] for each in newer_matches(report, index) if each in missed} if report and missed else {}
    return verdict, plan.must_withdraw(memory.quotes, entry.findings, standing), newer


def requeue_newer(connection: Connection, place: Place, job: Job, newer: dict[int, float]) -> None:
    """The id names the reading that is out of date, so a burst of older reports requeues an issue once."""
    for number, read_at in newer.items():
        again = replace(job.leading_to("issue", number=number), delivery=f"newer-{place.id}-{number}-{read_at}")
        place.context.jobs.add(connection, again, decisions.SKEW_SECONDS)
