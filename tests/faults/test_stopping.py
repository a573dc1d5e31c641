"""Real processes, told to stop or killed with work in hand."""

import asyncio
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from sqlalchemy import select, text

from tests.harness.club import FACE_OFF, HOLD, Caller, open_club
from tests.harness.processes import until
from tests.soak.node import Node
from turnpost.cli import serving
from turnpost.service.games.transaction import transaction
from turnpost.store import tables

SENDER = "turns@club.test"


def say_when_told_to_stop():
    """Run in the worker's process, which gives no sign of that by itself."""
    work = serving.work

    async def work_and_say(server, loops, stop):
        working = asyncio.create_task(work(server, loops, stop))
        await stop.wait()
        print("told to stop", flush=True)
        await working

    serving.work = work_and_say


@pytest.fixture
async def invited(tmp_path, database_url):
    """A club with one mail in its outbox, long due by the wall clock."""
    async with open_club(tmp_path, database_url, mail_from=SENDER) as club:
        club.now = datetime.now(UTC) - timedelta(hours=1)
        await club.wait()
        await club.lobby()
        yield club


@pytest.fixture
async def sending(tmp_path, database_url, invited, smtp):
    """A worker whose mail has arrived, but that hasn't been told so."""

    async def the_mail_has_arrived():
        return smtp.messages

    smtp.stall("DATA")
    settings = {"database_url": database_url, "smtp_url": smtp.url, "mail_from": SENDER}
    patches = [say_when_told_to_stop]
    async with Node(tmp_path, "worker", serves=False, patches=patches, **settings) as worker:
        await until(the_mail_has_arrived)
        yield worker


async def notices(club):
    async with club.server.db.read() as connection:
        return (await connection.execute(select(tables.outbox))).all()


async def test_a_worker_told_to_stop_finishes_its_mail_and_takes_no_more(invited, smtp, sending):
    async def it_has_been_told():
        return "told to stop" in sending.output

    sending.process.terminate()
    await until(it_has_been_told)
    await invited.lobby()
    assert sending.process.is_alive()
    smtp.behave()
    await until(sending.has_ended)
    assert sending.process.exitcode == 0
    assert sorted(notice.state for notice in await notices(invited)) == ["queued", "sent"]
    assert len(smtp.messages) == 1


async def test_mail_that_a_killed_worker_had_claimed_goes_out_within_a_minute(
    invited, smtp, sending
):
    sending.process.kill()
    killed_at = datetime.now(UTC)
    await until(sending.has_ended)
    invited.now = killed_at
    assert await invited.mail() == []
    invited.now = killed_at + timedelta(seconds=55)
    [again] = await invited.mail()
    assert again.message["Message-ID"] == smtp.messages[0]["Message-ID"]


async def test_an_api_process_told_to_stop_commits_and_resolves_the_move_in_hand(
    tmp_path, postgres_url
):
    async def the_move_waits_for_the_lock():
        async with club.server.db.read() as connection:
            return await connection.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))

    async def it_takes_no_more_requests():
        return not await api.is_up()

    async with (
        open_club(tmp_path, postgres_url) as club,
        Node(tmp_path, "api", serves=True, database_url=postgres_url) as api,
        httpx.AsyncClient(base_url=api.url, timeout=120) as http,
    ):
        game = await club.game(options=FACE_OFF)
        await club.players["Bob"].send(game, 1, HOLD["Bob"])
        await until(api.is_up)
        async with transaction(club.server, game.rpartition("/")[2]):
            ann = Caller(http, club.players["Ann"].token)
            moving = asyncio.create_task(ann.send(game, 1, HOLD["Ann"]))
            await until(the_move_waits_for_the_lock)
            api.process.terminate()
            await until(it_takes_no_more_requests)
        assert (await moving)["committed"]
        await until(api.has_ended)
        assert await club.step(game) == 2
        assert "Traceback" not in api.output
