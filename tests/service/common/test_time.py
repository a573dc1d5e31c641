"""Machines whose clocks are wrong, or are set."""

import asyncio
from datetime import UTC, datetime, timedelta
from time import monotonic

import pytest

from tests.harness.processes import until
from turnpost import worker
from turnpost.service.common import Server, outages
from turnpost.service.common import server as server_module
from turnpost.settings import Settings
from turnpost.store import postgres_clock

BOOTING = {"limit": "P1D", "on_timeout": "boot"}


def is_right(server):
    return datetime.now(UTC) - timedelta(seconds=1) < server.now() <= datetime.now(UTC)


@pytest.fixture
async def machine(tmp_path, migrated_postgres_url, monkeypatch):
    """Makes the server of a machine whose clock is ahead by so many seconds."""
    made = []

    def make(ahead):
        class Wrong(datetime):
            @classmethod
            def now(cls, zone=UTC):
                return datetime.now(zone) + timedelta(seconds=ahead)

        monkeypatch.setattr(server_module, "_wall_clock", Wrong.now)
        monkeypatch.setattr(postgres_clock, "datetime", Wrong)
        made.append(Server(Settings(data_dir=tmp_path, database_url=migrated_postgres_url)))
        return made[-1]

    yield make
    for server in made:
        await server.close()


async def test_a_worker_whose_machine_is_ahead_of_the_apis_keeps_clocks_running(machine):
    api, working = machine(ahead=-3600), machine(ahead=9)
    for server in (api, working):
        await server.open()
    await outages.note_serving(api)
    assert await outages.heartbeat(working)
    assert abs(api.now() - working.now()) < timedelta(seconds=1)


async def test_a_running_process_follows_postgres_after_it_slept(machine, monkeypatch):
    server, stop = machine(ahead=0), asyncio.Event()
    await server.open()
    working = asyncio.create_task(worker.work(server, [], stop))
    monkeypatch.setattr(postgres_clock, "monotonic", lambda: monotonic() - 3600)
    assert not is_right(server)

    async def it_is_right():
        return is_right(server)

    await until(it_is_right)
    stop.set()
    await working


async def test_readings_dont_shake_a_clock_that_is_right(machine):
    server, times = machine(ahead=0), []
    for _ in range(100):
        times.append(server.now())
        await server.refresh_time()
        assert is_right(server)
    assert times == sorted(times)


async def test_an_outage_after_the_clock_was_set_back_is_given_back(club, toy):
    game = await toy(clock=BOOTING)
    club.now -= timedelta(hours=1)
    await outages.heartbeat(club.server)
    left = await club.time_left(game)
    assert left >= timedelta(days=1)
    club.now += timedelta(minutes=30)
    await outages.heartbeat(club.server)
    assert await club.time_left(game) == left


async def test_an_api_that_dies_as_the_clock_is_set_back_stops_clocks(club):
    await outages.note_serving(club.server)
    club.now -= timedelta(hours=1)
    assert await outages.heartbeat(club.server)
    club.now += outages.OUTAGE
    assert not await outages.heartbeat(club.server)


async def test_the_admin_hears_when_clocks_stand_for_want_of_an_api(club):
    async def alerts_after(**span):
        club.now += timedelta(**span)
        await outages.heartbeat(club.server)
        return [alert["subject"] for alert in (await club.admin.get("/admin/status"))["alerts"]]

    await outages.note_serving(club.server)
    assert await alerts_after(hours=1) == []  # The worker may merely be the first to start again.
    assert await alerts_after(seconds=2) == ["serving"]
    await outages.note_serving(club.server)
    assert await alerts_after(seconds=2) == []
