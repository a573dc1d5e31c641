import os
import threading
from importlib.metadata import EntryPoint

import pytest

from tests.harness import postgres
from tests.harness.club import open_club
from tests.harness.toy import Toy
from turnpost.engine import registry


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


@pytest.fixture
async def cat(club):
    return await club.player("Cat")


@pytest.fixture
def toy(monkeypatch, club):
    """Starts games of the `toy` rule set, with the mail of the start already sent."""
    point = EntryPoint("toy", "tests.harness.toy:Toy", "turnpost.rules")
    monkeypatch.setitem(registry._entry_points(), "toy", point)
    Toy.broken, Toy.attempts, Toy.release = True, 0, threading.Event()

    async def start(seats=("Ann", "Bob"), clock=None, **options):
        game = await club.game(seats, "toy", clock=clock, options=options)
        await club.mail()
        return game

    yield start
    Toy.release.set()
