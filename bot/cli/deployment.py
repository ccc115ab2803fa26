"""What the commands that work on a deployment share: its variables and its database, with clear errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.cli.inputs import BadInput
from bot.service.environment import BadEnvironment, Environment, load_environment
from bot.store.database import UNAVAILABLE, cause_of
from bot.store.migrations import NewerDatabase


def environment() -> Environment:
    try:
        return load_environment()
    except BadEnvironment as error:
        raise BadInput(str(error)) from None


@contextmanager
def database_errors(name: str = "DATABASE_URL") -> Iterator[None]:
    try:
        yield
    except UNAVAILABLE as error:
        raise BadInput(f"{name} cannot be used: {cause_of(error)}") from None
    except NewerDatabase as error:
        raise BadInput(f"{name}: {error}") from None
