"""Bringing a database up to date. Each release opens what every earlier one stored."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from bot.store.database import Database

LOCK = 0x5354_4B54  # Any number will do, as long as every process uses the same one.


class NewerDatabase(Exception):
    def __init__(self, revision: str) -> None:
        super().__init__(f"the database is at format {revision}, from a newer release. Upgrade stacktriage.")


def configuration(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def known_revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(configuration()).walk_revisions()]


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def migrate(database: Database) -> None:
    """One transaction under one lock: processes that start together take turns, and nothing is left half done."""
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": LOCK})
        revision = revision_of(connection)
        if revision is not None and revision not in known_revisions():
            raise NewerDatabase(revision)
        command.upgrade(configuration(connection), "head")
