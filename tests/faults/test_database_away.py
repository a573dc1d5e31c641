"""While the database is away every door says so, and the server comes back by itself."""

import asyncio
from datetime import timedelta
from pathlib import Path

import pytest

from tests.harness.club import FACE_OFF, HOLD, open_club
from tests.soak.line import AT_ONCE
from turnpost.api import play
from turnpost.http import cookies
from turnpost.service.common import outages
from turnpost.store import database
from turnpost.store.game_writer import GameWriter

MAX_TRIES = 10
FULL = Path("/dev/full")


def move(club, game, name, step=1):
    headers = {"Authorization": f"Bearer {club.players[name].token}", "Content-Type": "text/plain"}
    return club.http.put(f"/api/v1{game}/steps/{step}/orders", content=HOLD[name], headers=headers)


async def at_every_door(club, game):
    token = club.players["Ann"].token
    signed_in = {"Cookie": f"turnpost-{cookies.ACCOUNT}={token}"}
    asking = asyncio.gather(
        club.http.get("/healthz"),
        club.http.get(f"/api/v1{game}", headers={"Authorization": f"Bearer {token}"}),
        move(club, game, "Ann"),
        club.http.get("/", headers=signed_in),
        club.http.get(game, headers=signed_in),
    )
    return await asyncio.wait_for(asking, 90)


async def again_until_answered(request):
    for _ in range(MAX_TRIES):
        answer = await asyncio.wait_for(request(), 90)
        if answer.status_code != 503:
            break
    return answer.raise_for_status()


def is_put_off(answer):
    return answer.status_code == 503 and answer.headers["Retry-After"].isdigit()


@pytest.mark.parametrize("how", ["refuses", "hangs"])
async def test_requests_and_pages_get_503_until_the_database_is_back(far_club, line, how):
    game = await far_club.game(options=FACE_OFF)
    if how == "refuses":
        line.refusing = True
        line.drop()
    else:
        line.hang()
    answers = await at_every_door(far_club, game)
    assert [is_put_off(answer) for answer in answers] == [True] * 5
    kinds = [answer.headers["Content-Type"].partition(";")[0] for answer in answers]
    assert kinds == ["application/problem+json"] * 3 + ["text/html"] * 2

    line.refusing = False
    line.flow()
    for name in HOLD:
        await again_until_answered(lambda name=name: move(far_club, game, name))
    await far_club.wait(minutes=1)
    assert await far_club.step(game) == 2


async def test_one_silent_connection_is_enough_to_replace_the_whole_pool(far_club, line):
    game = await far_club.game(options=FACE_OFF)
    assert [answer.status_code for answer in await at_every_door(far_club, game)] == [200] * 5
    line.strand()
    assert is_put_off(await asyncio.wait_for(far_club.http.get("/healthz"), 90))
    again = await asyncio.gather(*(far_club.http.get("/healthz") for _ in range(5)))
    assert [answer.status_code for answer in again] == [200] * 5


@pytest.mark.parametrize("when", ["before", "halfway", "after", "strand"])
@pytest.mark.parametrize("marker", [AT_ONCE, b"COMMIT"], ids=["at once", "under the lock"])
async def test_a_commit_that_is_cut_gets_no_receipt_and_counts_once_when_sent_again(
    far_club, line, when, marker, monkeypatch
):
    """One that is stranded under the lock leaves it with a connection that never speaks again."""
    if marker != AT_ONCE:
        save = GameWriter.save

        async def lock_and_save(writer):
            await writer.connection()
            await save(writer)

        monkeypatch.setattr(GameWriter, "save", lock_and_save)
    game = await far_club.game(options=FACE_OFF)
    await again_until_answered(lambda: move(far_club, game, "Bob"))
    cutting = asyncio.create_task(line.cut_at(marker, when, within=60))
    assert is_put_off(await asyncio.wait_for(move(far_club, game, "Ann"), 90))
    assert await cutting
    await again_until_answered(lambda: move(far_club, game, "Ann"))
    await far_club.wait(minutes=1)
    assert await far_club.step(game) == 2
    events = (await far_club.players["Ann"].get(f"{game}/steps/1/report"))["events"]
    assert [event["kind"] for event in events if event["seat"] == "Ann"].count("deploy") == 1


async def test_a_long_jobs_statements_have_no_time_limit(far_club):
    async with far_club.server.db.write_without_timeout() as connection:
        await connection.exec_driver_sql(f"SELECT pg_sleep({database.ANSWER_SECONDS + 0.5})")
        assert (await connection.exec_driver_sql("SELECT 1")).scalar() == 1


async def test_a_full_sqlite_database_puts_writes_off_and_still_answers_reads(tmp_path):
    async def allow_pages(number):
        async with club.server.db.write() as connection:
            await connection.exec_driver_sql(f"PRAGMA max_page_count={number}")

    async with open_club(tmp_path) as club:
        game = await club.game(rules="relay")
        ann, upload = club.players["Ann"], f"{game}/steps/1/save?filename=1.sav"
        await allow_pages(1)  # no more than it has
        assert is_put_off(await ann.request("PUT", upload, 503, content=bytes(100_000)))
        assert (await ann.get(game))["waiting_for"] == ["Ann"]
        await allow_pages(10**6)
        await ann.request("PUT", upload, content=bytes(100_000))
        await club.work()
        assert await club.step(game) == 2


@pytest.mark.skipif(not FULL.exists(), reason="needs /dev/full")
@pytest.mark.parametrize("size", [100, 100_000])
async def test_an_upload_with_no_room_to_be_spooled_is_put_off(club, monkeypatch, size):
    game = await club.game(rules="relay")
    monkeypatch.setattr(play, "TemporaryFile", lambda: FULL.open("w+b"))
    upload = f"{game}/steps/1/save?filename=1.sav"
    assert is_put_off(await club.players["Ann"].request("PUT", upload, 503, content=bytes(size)))


async def test_an_outage_between_the_heartbeat_and_the_games_lock_boots_nobody(club, monkeypatch):
    game = await club.game(options=FACE_OFF, clock={"limit": "P1D", "on_timeout": "boot"})
    heartbeat = outages.heartbeat

    async def then_the_database_hangs(server):
        monkeypatch.undo()
        running = await heartbeat(server)
        club.now += timedelta(days=2)
        return running

    monkeypatch.setattr(outages, "heartbeat", then_the_database_hangs)
    await club.wait(hours=18)  # when the reminder is due
    assert (await club.admin.get(game))["status"] == "playing"
    assert await club.time_left(game) == timedelta(hours=6)
