import pytest
from django.db import connection

from laureate.ops import outages
from tests.laureate.ops.league import League
from tests.laureate.ops.servers import Postgres, Redis
from tests.laureate.ops.site import Site

ONLY_FOR_SQLITE = [
    "test_writers.py",
    "test_kept_backups.py",
    "test_scrubbing.py",
    "test_full_sqlite.py",
]
ONLY_FOR_POSTGRESQL = ["test_postgresql_connections.py"]
collect_ignore = ONLY_FOR_POSTGRESQL if connection.vendor == "sqlite" else ONLY_FOR_SQLITE


@pytest.fixture(autouse=True)
def _forget_full_disks():
    yield
    for refusal in outages.last_refusals.values():
        refusal[0] = 0


@pytest.fixture(scope="package")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="package")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="package", params=["embedded", "servers"])
def new_site(request, tmp_path_factory):
    """Makes empty sites: on SQLite and the folder broker, and then on PostgreSQL and Redis."""

    def new_site(**variables):
        if request.param == "servers":
            variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
            variables["REDIS_URL"] = request.getfixturevalue("redis").url
        return Site(tmp_path_factory.mktemp("site"), **variables)

    return new_site


@pytest.fixture(scope="package")
def league(new_site):
    """A running site, shared because it is slow to fill. Each leaves it whole for the next."""
    league = League(new_site(LAUREATE_WEB_PROCESSES="2", LAUREATE_API_PUBLIC_RATE="0"))
    with league.site.running():
        league.fill()
        yield league
