import pytest

from tests.harness.club import open_club
from tests.soak.line import Line
from tests.soak.stage import through
from turnpost.store import database


@pytest.fixture
async def line(cluster):
    """Between the server and Postgres."""
    async with Line(cluster.port) as opened:
        yield opened


@pytest.fixture
async def far_club(tmp_path, postgres_url, line, monkeypatch):
    """A club whose database is at the other end of `line`, and is given up on soon."""
    async with open_club(tmp_path, postgres_url):
        pass  # migrated without hurry
    monkeypatch.setattr(database, "ANSWER_SECONDS", 3)
    monkeypatch.setattr(database, "IDLE_SECONDS", 3)
    async with open_club(tmp_path, through(line, postgres_url)) as club:
        yield club
        line.flow()
        line.drop()
