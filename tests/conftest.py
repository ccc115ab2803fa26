import pytest
from hypothesis import settings

from tests.databases import POSTGRES, empty_database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

needs_postgres = pytest.mark.skipif(not POSTGRES, reason="TEST_POSTGRES_URL is not set")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=needs_postgres)])
def database_url(request, tmp_path):
    with empty_database(request.param, tmp_path) as url:
        yield url
