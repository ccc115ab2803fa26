"""Heartbeats, by which processes know that another has died."""

from sqlalchemy import Connection, delete, select

from bot.store.database import clock, upsert
from bot.store.tables import processes

DEAD_AFTER = 12.0


def beat(connection: Connection, process_id: str) -> None:
    upsert(connection, processes, {"id": process_id, "seen_at": clock(connection)})


def alive(connection: Connection) -> set[str]:
    return set(connection.scalars(select(processes.c.id).where(processes.c.seen_at > clock(connection) - DEAD_AFTER)))


def leave(connection: Connection, process_id: str) -> None:
    connection.execute(delete(processes).where(processes.c.id == process_id))


def forget_dead(connection: Connection) -> None:
    connection.execute(delete(processes).where(processes.c.seen_at < clock(connection) - DEAD_AFTER))
