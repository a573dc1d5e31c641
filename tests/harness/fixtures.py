import os

import pytest

from tests.harness import postgres
from tests.harness.club import open_club


def pytest_configure(config):
    config.addinivalue_line("markers", "settings(**values): the settings of the `club` fixture")


@pytest.fixture(scope="session")
def cluster():
    if postgres.binaries() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Postgres isn't installed")
    running = postgres.Cluster().start()
    yield running
    running.remove()


@pytest.fixture
def postgres_url(cluster):
    url = cluster.new_database()
    yield url
    cluster.drop(url)


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database, of each kind in turn."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'turnpost.db'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
async def club(request, tmp_path, database_url):
    marker = request.node.get_closest_marker("settings")
    async with open_club(tmp_path, database_url, **(marker.kwargs if marker else {})) as opened:
        yield opened


@pytest.fixture
async def ann(club):
    return await club.player("Ann")


@pytest.fixture
async def bob(club):
    return await club.player("Bob")
