import pytest

from tests.web.visiting import visiting


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/stacktriage.db"


@pytest.fixture
async def stranger(github, sqlite_url):
    async with visiting(github, sqlite_url) as visitor:
        yield visitor


@pytest.fixture
async def admin(stranger):
    await stranger.sign_in()
    return stranger


@pytest.fixture
async def reviewer(github, database_url):
    """Signed in, on each kind of database."""
    async with visiting(github, database_url) as visitor:
        await visitor.sign_in()
        yield visitor
