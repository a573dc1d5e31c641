import asyncio
import os

import pytest
from sqlalchemy import func, select, text

from tests.harness import pgbouncer
from tests.harness.club import FACE_OFF, HOLD, open_club
from tests.service.admin.backups import back_up, restored
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database

IDLING = select(func.current_setting(text("'idle_in_transaction_session_timeout'")))
PLANNING = Prepared(select(func.current_setting(text("'plan_cache_mode'"))))
NAMED = Prepared(select(func.count()).select_from(text("pg_prepared_statements")))


@pytest.fixture
def pooled(cluster):
    if pgbouncer.BINARY is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer isn't installed")
    with pgbouncer.in_front_of(cluster) as port:
        yield lambda url: url.replace(f":{cluster.port}/", f":{port}/")


async def test_a_club_migrates_plays_backs_up_and_restores(tmp_path, cluster, postgres_url, pooled):
    async def play(game):
        for step in (1, 2, 3):
            await asyncio.gather(
                *(club.players[name].send(game, step, HOLD[name]) for name in ("Ann", "Bob"))
            )
            await club.server.drain()

    async with open_club(tmp_path, pooled(postgres_url)) as club:
        games = [await club.game(options=FACE_OFF) for _ in range(4)]
        await asyncio.gather(*map(play, games))
        assert len(await club.mail()) >= 8
        path = await back_up(club)
        async with restored(club, pooled(cluster.new_database()), path) as new:
            assert [await new.step(game) for game in games] == [4] * 4


async def test_a_write_limits_idling_and_leaves_nothing_in_the_shared_session(postgres_url, pooled):
    db = Database(pooled(postgres_url))
    for _ in range(2):
        async with db.write() as connection:
            assert await connection.scalar(IDLING) == "30s"
        assert await db.value(IDLING) == "0"
        assert await db.fetch(PLANNING) == [("auto",)]
        assert await db.fetch(NAMED) == [(0,)]
    await db.close()


async def test_a_direct_connection_keeps_its_plans(postgres_url):
    db = Database(postgres_url)
    assert await db.fetch(PLANNING) == [("force_generic_plan",)]
    assert (await db.fetch(NAMED))[0][0] >= 2
    await db.value(IDLING)
    assert await db.value(NAMED.on_sqlite) >= 2
    await db.close()
