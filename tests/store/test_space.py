"""A SQLite file and its log shrink again."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness.post import on_one_database
from tests.harness.processes import Process, wait_until
from tests.releases.test_releases import RELEASES, unpack
from turnpost.service.common import outages
from turnpost.settings import MEGABYTE
from turnpost.store import space
from turnpost.store.database import MAX_WAL


@pytest.fixture
async def relay(club):
    return await club.game(rules="relay")


async def upload(player, game, megabytes):
    save = bytes(megabytes * MEGABYTE)
    await player.request("PUT", f"{game}/steps/1/save?filename=a.sav", content=save)


@on_one_database
async def test_a_deleted_games_space_comes_back_in_small_steps(club, ann, relay):
    path, other = club.server.db.path, await club.game(rules="relay")
    await upload(ann, relay, 24)
    await upload(ann, other, 1)
    assert not await space.give_back(club.server.db)
    await club.admin.json("DELETE", f"/admin{relay}", status=204)
    assert path.stat().st_size > 20 * MEGABYTE
    steps = [await space.give_back(club.server.db) for _ in range(20)]
    assert 15 <= sum(steps) <= 17 and path.stat().st_size < 11 * MEGABYTE
    kept = await club.players["Bob"].request("GET", f"{other}/steps/2/save")
    assert kept.content == bytes(MEGABYTE)


@on_one_database
async def test_the_log_shrinks_once_a_backup_has_stopped_reading(club, ann, relay):
    log = Path(f"{club.server.db.path}-wal")
    with closing(sqlite3.connect(club.server.db.path)) as backup:
        backup.execute("BEGIN").execute("SELECT * FROM games").fetchall()
        await upload(ann, relay, 24)
        await club.admin.json("DELETE", f"/admin{relay}", status=204)
        assert log.stat().st_size > 24 * MEGABYTE
        assert not await space.give_back(club.server.db)
    for _ in range(2):
        club.now += outages.BEAT
        await outages.note_serving(club.server)
    assert log.stat().st_size <= MAX_WAL


def test_a_server_shrinks_a_file_that_the_first_release_made(tmp_path):
    def fill_and_empty():
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            connection.executescript(
                "CREATE TABLE large AS SELECT zeroblob(20000000); DROP TABLE large"
            )

    (tmp_path / "data").mkdir()
    path = unpack(RELEASES["0.1.0"], "turnpost.db", tmp_path / "data")
    fill_and_empty()
    with Process(tmp_path, "--no-worker"):
        assert path.stat().st_size < 2 * MEGABYTE
    fill_and_empty()
    assert path.stat().st_size > 19 * MEGABYTE
    with Process(tmp_path):
        wait_until(lambda: path.stat().st_size < 11 * MEGABYTE)
