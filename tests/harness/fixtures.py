import asyncio
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import EntryPoint

import pytest

from tests.harness import postgres
from tests.harness.club import open_club
from tests.harness.toy import Toy
from tests.mail.dovecot import Dovecot
from tests.mail.smtp_server import SmtpServer
from turnpost.engine import registry
from turnpost.service.inbox import process
from turnpost.service.turns import resolve
from turnpost.store.database import Database
from turnpost.store.migrate import migrate


def pytest_configure(config):
    config.addinivalue_line("markers", "settings(**values): the settings of the `club` fixture")


@pytest.fixture(scope="session", autouse=True)
def patience():
    """Even on a slow machine, a commit or a reply has had its effect when its call returns."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resolve, "ANSWER_WITHIN", 30)
        patch.setattr(process, "WAIT_FOR_JUDGE", 30)
        yield


@pytest.fixture
def smtp():
    with SmtpServer() as running:
        yield running


@pytest.fixture
def dovecot():
    with Dovecot() as running:
        yield running


@pytest.fixture(scope="session")
def cluster():
    if postgres.binaries() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Postgres isn't installed")
    running = postgres.Cluster().start()
    yield running
    running.remove()


def migrated(url):
    async def bring_up_to_date():
        db = Database(url)
        await migrate(db)
        await db.close()

    # This thread's event loop belongs to the test that is being set up, or to a browser.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, bring_up_to_date()).result()
    return url


@pytest.fixture(scope="session")
def postgres_template(cluster):
    return migrated(cluster.new_database())


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "turnpost.db"
    migrated(f"sqlite:///{path}")
    return path


@pytest.fixture
def postgres_url(cluster):
    url = cluster.new_database()
    yield url
    cluster.drop(url)


@pytest.fixture
def migrated_postgres_url(cluster, postgres_template):
    url = cluster.new_database(copy_of=postgres_template)
    yield url
    cluster.drop(url)


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database, of each kind in turn. A club's has its tables already, to save time."""
    for_a_club = "club" in request.fixturenames
    if request.param == "postgres":
        return request.getfixturevalue("migrated_postgres_url" if for_a_club else "postgres_url")
    path = tmp_path / "turnpost.db"
    if for_a_club:
        shutil.copy(request.getfixturevalue("sqlite_template"), path)
    return f"sqlite:///{path}"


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
