from contextlib import closing

import pytest

from bot.store.database import Database
from bot.store.migrations import migrate


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        migrate(database)
        yield database
