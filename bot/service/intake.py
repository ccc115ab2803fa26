"""Storing an event: what it says about repositories, and its jobs, in one transaction."""

from dataclasses import replace

from sqlalchemy import Connection

from bot.service.events import Event, InstallationEvent, IssueEvent, RepositoryEvent
from bot.service.job import Job
from bot.service.queue import Queue
from bot.store import repositories


def accept(connection: Connection, queue: Queue, event: Event, delivery: str) -> bool:
    """Returns False for a delivery that was stored before, which changes nothing."""
    if queue.has(connection, delivery):
        return False
    match event:
        case IssueEvent(repository, job):
            repositories.learn(connection, repository, certain=False)
            jobs = [job]
        case RepositoryEvent():
            jobs = repository_changed(connection, event)
        case InstallationEvent():
            jobs = installation_changed(connection, queue, event)
    for place, job in enumerate(jobs):
        queue.add(connection, replace(job, delivery=f"{delivery}/{place}" if place else delivery))
    return True


def repository_changed(connection: Connection, event: RepositoryEvent) -> list[Job]:
    facts = event.repository
    repositories.learn(connection, facts, certain=False)
    changed = repositories.settings_changed(
        connection, facts.installation_id, None if event.serves_others else facts.id
    )
    return [Job("rebuild", facts.installation_id, repository) for repository in changed]


def installation_changed(connection: Connection, queue: Queue, event: InstallationEvent) -> list[Job]:
    installation, jobs = event.installation, []
    if event.uninstalled or event.removed:
        repositories.mark_removed(connection, installation, None if event.uninstalled else list(event.removed))
        jobs.append(Job("purge", installation))
    for facts in event.added:
        known_since = repositories.adopt(connection, facts)
        jobs.append(Job("history", installation, facts.id, received=known_since))
    if event.widened:
        queue.retry(connection, installation=installation)
        jobs.append(Job("installation", installation))
    elif not (event.uninstalled or event.removed):
        # With "all repositories", the event need not list them.
        jobs.append(Job("installation", installation).review())
    # The owner's `.github` repository may have come or gone, or files may have become readable.
    repositories.settings_changed(connection, installation, None)
    return jobs
