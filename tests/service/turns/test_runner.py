"""Slow rules hold up nothing but their own game. They wait at a barrier, so no test is timed."""

import asyncio
import os
import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from unittest.mock import AsyncMock

import psutil
import pytest

from tests.harness.club import FACE_OFF, TRIO, open_club, statuses
from tests.harness.plugins import Barrier, Slow, install
from tests.harness.post import alerts, on_one_database
from tests.harness.processes import until
from tests.harness.toy import Toy, bids
from turnpost import worker
from turnpost.service.games import pool
from turnpost.service.games.transaction import transaction
from turnpost.service.turns import advance, begin_and_surrender, resolve
from turnpost.store import games
from turnpost.store.database import Unavailable

HOUR = {"limit": "PT1H", "on_timeout": "skip"}
BOTS = [{"name": "X", "bot": True}, {"name": "Y", "bot": True}]


@pytest.fixture
def barrier(tmp_path, monkeypatch, club):
    install(monkeypatch, Slow)
    monkeypatch.setattr(resolve, "ANSWER_WITHIN", 0)
    made = Barrier(tmp_path / "barrier")
    yield made
    made.lift()


@asynccontextmanager
async def running_worker(club, barrier):
    loops = [one for one in worker.loops(club.server) if one.name in {"clocks", "rules"}]
    stop = asyncio.Event()
    working = asyncio.create_task(worker.work(club.server, loops, stop))
    try:
        yield
    finally:
        stop.set()
        await working
        barrier.lift()


async def reaches_step(club, game, step):
    async def has_reached():
        return await club.step(game) >= step

    await until(has_reached)


@on_one_database
async def test_a_deadline_is_met_while_six_games_rules_are_busy(club, barrier):
    slow = [await club.game(rules="slow", options=barrier.options(), clock=HOUR) for _ in range(6)]
    later = {"limit": "PT2H", "on_timeout": "skip"}
    in_place = await club.game(options=FACE_OFF, clock=later)
    in_the_pool = await club.game(rules="slow", clock=later)
    async with running_worker(club, barrier):
        await club.pass_time(hours=1)
        await barrier.reached(6)
        await club.pass_time(hours=1)
        await reaches_step(club, in_place, 2)
        await reaches_step(club, in_the_pool, 2)
        assert [await club.step(game) for game in slow] == [1] * 6
    await club.server.drain()
    assert ([await club.step(game) for game in slow], len(barrier.arrivals)) == ([2] * 6, 6)


@on_one_database
async def test_fifty_games_of_bots_take_one_process_and_delay_no_deadline(club, barrier):
    for _ in range(50):
        await club.game(BOTS, "slow", options=barrier.options())
    people = await club.game(["Ann", BOTS[0]], "slow", clock=HOUR)
    async with running_worker(club, barrier):
        await barrier.reached()
        await club.pass_time(hours=1)
        await reaches_step(club, people, 2)
        assert len(barrier.arrivals) == 1


async def test_a_game_that_people_wait_on_goes_before_an_older_one_of_bots(club, barrier):
    await club.game(BOTS, "slow")
    people = await club.game(rules="slow", options=barrier.options(), clock=HOUR)
    await club.pass_time(hours=1)
    await worker.deadlines.process_due_game(club.server)
    assert await resolve.start_next(club.server)
    assert [f"/games/{key[0]}" for key in club.server.jobs] == [people]


async def test_a_slow_leave_blocks_no_commit_and_answers_once_it_is_stored(
    club, ann, bob, cat, barrier
):
    game = await club.game(TRIO, "slow", options=barrier.options("leave"))
    other = await club.game(options=FACE_OFF)
    surrendering = asyncio.create_task(cat.post(f"{game}/surrender"))
    await barrier.reached()
    await ann.send(other, 1, "deploy 5 Alaska")
    await ann.send(game, 1, "bid 1")
    await bob.send(game, 1, "bid 2")
    assert not surrendering.done()
    barrier.lift()
    answer = await surrendering
    assert (statuses(answer), answer["step"]) == (["joined", "joined", "surrendered"], 2)
    assert await bids(bob, game, 1) == {"Bob": 2}


@on_one_database
@pytest.mark.parametrize(
    ("method", "path", "field", "value"),
    [
        ("setup", "{}/join", "status", "playing"),
        ("begin", "{}/begin", "you", "Bob"),
        ("end", "/admin{}/end", "reason", "admin"),
    ],
)
async def test_every_input_runs_in_another_process_and_answers_with_its_result(
    club, ann, bob, barrier, method, path, field, value
):
    make = club.lobby if method == "setup" else club.game
    game = await make(rules="slow", options=barrier.options(method) | {"gated": True})
    caller = club.admin if method == "end" else bob
    asking = asyncio.create_task(caller.post(path.format(game)))
    await barrier.reached()
    await club.player("Dan")  # Anything at all can be written meanwhile.
    assert not asking.done() and barrier.arrivals != [os.getpid()]
    barrier.lift()
    assert (await asking)[field] == value


@on_one_database
async def test_no_rules_run_while_the_database_is_locked(club, ann, bob, cat, toy, monkeypatch):
    called, under_the_lock = set(), set()

    def watched(name, real):
        def method(*arguments):
            called.add(name)
            with closing(sqlite3.connect(club.server.db.path, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    under_the_lock.add(name)
            return real(*arguments)

        return method

    names = {"settle", "setup", "begin", "resolve", "leave", "end", "view", "check", "clashes"}
    for name in names:
        monkeypatch.setattr(Toy, name, watched(name, getattr(Toy, name)))
    monkeypatch.setattr(Toy, "has_teams", True)
    seats = [{"name": "Ann", "team": "A"}, {"name": "Bob", "team": "A"}, "Cat", "Dan", "Eve"]
    game = await club.lobby(seats, "toy", clock=HOUR)
    for name in ("Bob", "Cat", "Dan"):
        await club.players[name].post(f"{game}/join")
    await ann.post(f"{game}/start")
    await ann.send(game, 1, "bid 1")
    await bob.send(game, 1, "bid 2")
    await cat.send(game, 1, [{"type": "bid", "coins": 3}], commit=False)
    await club.wait(hours=1)
    await cat.post(f"{game}/surrender")
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    await club.admin.post(f"/admin{game}/end")
    await bob.post(f"{await toy(gated=True)}/begin")
    assert (called, under_the_lock) == (names, set())


@on_one_database
async def test_rules_that_run_out_of_time_are_stopped_and_keep_the_orders(club, ann, bob, barrier):
    game = await club.game(rules="slow", options=barrier.options())
    club.server.settings.rules_seconds = 1
    await ann.send(game, 1, "bid 1")
    await bob.send(game, 1, "bid 2")
    await club.server.drain()
    [alert] = (await alerts(club)).values()
    assert "ran out of time" in alert
    assert not any(map(psutil.pid_exists, barrier.arrivals))
    club.server.settings.rules_seconds = 300
    barrier.lift()
    await club.wait(seconds=5)
    assert (await bids(bob, game, 1), await alerts(club)) == ({"Bob": 2}, {})


async def test_a_lease_is_renewed_while_its_job_runs(
    club, ann, bob, barrier, tmp_path, database_url, monkeypatch
):
    monkeypatch.setattr(advance, "LEASE", advance.LEASE / 50)
    game = await club.game(rules="slow", options=barrier.options())
    await ann.send(game, 1, "bid 1")
    await bob.send(game, 1, "bid 2")
    await barrier.reached()
    version = (await ann.get(game))["version"]
    await club.pass_time(minutes=5)

    async def is_renewed():
        return (await games.get(club.server.db, game.split("/")[-1])).resolve_at > club.now

    await until(is_renewed)
    async with open_club(tmp_path, database_url) as second:
        second.now = club.now
        assert not await resolve.start_next(second.server)
    assert (await ann.get(game))["version"] == version


@pytest.mark.parametrize("act", ["join", "surrender"])
async def test_a_worker_plays_an_input_that_a_crash_left_behind(club, bob, toy, monkeypatch, act):
    game = await (club.lobby(rules="toy") if act == "join" else toy())
    before = (await bob.get(game))["status"]
    with monkeypatch.context() as crash:
        crash.setattr(resolve, "play_next", AsyncMock(side_effect=Unavailable))
        await bob.post(f"{game}/{act}", status=503)
    await club.wait(seconds=4)
    assert (await bob.get(game))["status"] == before
    await club.wait(seconds=1)
    assert (await bob.get(game))["status"] == {"join": "playing", "surrender": "finished"}[act]


async def test_an_input_at_which_the_rules_fail_is_kept_and_not_yet_logged(
    club, ann, toy, monkeypatch
):
    game = await toy(TRIO)
    with monkeypatch.context() as broken:
        broken.setattr(Toy, "leave", lambda *_: 1 / 0)
        refused = await club.admin.post(f"/admin{game}/boot", {"seat": "Cat"}, 409)
        assert "rules failed" in refused["detail"]
        assert (await club.log(game), len(await alerts(club))) == ([], 1)
    await club.wait(seconds=5)
    assert (await club.log(game), await alerts(club)) == (["The admin booted Cat."], {})
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Bob"]


async def test_a_surrender_that_fails_keeps_its_place_before_a_later_one(
    club, ann, bob, toy, monkeypatch
):
    game = await toy()
    with monkeypatch.context() as broken:
        broken.setattr(Toy, "leave", lambda *_: 1 / 0)
        await ann.post(f"{game}/surrender", None, 409)
        await bob.post(f"{game}/surrender", None, 409)
        await ann.post(f"{game}/pause")
    await club.wait(hours=1)
    assert (await ann.get(game))["winners"] == ["Bob"]


@pytest.mark.settings(admin_email="admin@club.test")
async def test_a_game_that_is_stuck_at_a_leave_waits_quietly_until_it_is_rewound(
    club, ann, cat, toy, monkeypatch
):
    game = await toy(TRIO, HOUR)
    monkeypatch.setattr(Toy, "leave", lambda *_: 1 / 0)
    for _ in range(3):
        await cat.post(f"{game}/surrender", None, 409)
        await club.wait(hours=2)
    version = (await ann.get(game))["version"]
    await club.wait(hours=2)
    assert ((await ann.get(game))["version"], len(await club.mail("admin"))) == (version, 1)
    after = await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    assert (after["waiting_for"], await alerts(club)) == (list(TRIO), {})
    assert "dropped a request (leave)" in (await club.log(game))[0]


async def test_nobody_loses_the_time_for_which_an_input_failed(club, cat, toy, monkeypatch):
    game = await toy(TRIO, HOUR)
    with monkeypatch.context() as broken:
        broken.setattr(Toy, "leave", lambda *_: 1 / 0)
        await cat.post(f"{game}/surrender", None, 409)
        await club.wait(hours=2)
    await club.wait(seconds=30)
    assert (await club.step(game), await club.time_left(game)) == (1, timedelta(hours=1))


async def test_a_step_resolves_after_a_passing_fault_at_its_deadline(club, ann, toy, monkeypatch):
    game = await toy(clock=HOUR)
    await ann.send(game, 1, [{"type": "bid", "coins": 1}], commit=False)
    with monkeypatch.context() as broken:
        broken.setattr(Toy, "check", lambda *_: 1 / 0)
        await club.wait(hours=1)
    await club.wait(seconds=5)
    assert (await bids(ann, game, 1), await alerts(club)) == ({"Ann": 1}, {})


async def test_a_surrender_waits_behind_a_step_that_has_closed(club, ann, bob, barrier):
    game = await club.game(rules="slow", options=barrier.options())
    await ann.send(game, 1, "bid 1")
    await bob.send(game, 1, "bid 2")
    await barrier.reached()
    async with transaction(club.server, game.split("/")[-1]) as tx:
        begin_and_surrender.give_up(tx, tx.game.seats[0])
    barrier.lift()
    await club.wait(seconds=5)
    assert (await bids(bob, game, 1), (await bob.get(game))["winners"]) == (
        {"Ann": 1, "Bob": 2},
        ["Bob"],
    )


async def test_a_seat_that_is_leaving_goes_to_nobody_else_and_stops_no_force(club, cat, barrier):
    game = await club.game(TRIO, "slow", options=barrier.options("leave"))
    surrendering = asyncio.create_task(cat.post(f"{game}/surrender"))
    await barrier.reached()
    await club.admin.post(f"/admin{game}/replace", {"seat": "Cat", "email": "d@club.test"}, 409)
    forcing = asyncio.create_task(club.admin.post(f"/admin{game}/force", {"step": 1}))
    await until(lambda: club.log(game))
    barrier.lift()
    await surrendering
    assert (await forcing)["step"] == 2


async def test_cancelling_a_game_whose_set_up_fails_ends_the_alert(club, ann, toy, monkeypatch):
    monkeypatch.setattr(Toy, "setup", lambda *_: 1 / 0)
    game = await toy()
    assert len(await alerts(club)) == 1
    await ann.post(f"{game}/cancel")
    assert await alerts(club) == {}


@on_one_database
async def test_a_child_that_has_grown_is_replaced(club):
    child = await pool.run(club.server, os.getpid)
    leak = "import sys; sys.leak = b'x' * {}"
    await pool.run(club.server, exec, leak.format(1000), {})
    assert await pool.run(club.server, os.getpid) == child
    await pool.run(club.server, exec, leak.format(pool.MAX_MEMORY), {})
    assert not psutil.pid_exists(child)


@on_one_database
async def test_the_pool_shrinks_to_one_child_when_idle(club, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    club.server.cores = asyncio.Semaphore(3)
    job = "__import__('time').sleep(0.3) or __import__('os').getpid()"
    children = set(await asyncio.gather(*(pool.run(club.server, eval, job, {}) for _ in range(3))))
    await pool.shrink()
    assert (len(children), sum(map(psutil.pid_exists, children))) == (3, 2)
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0)
    await pool.shrink()
    assert sum(map(psutil.pid_exists, children)) == 1


@on_one_database
async def test_the_pool_outlives_a_child_that_dies_or_prints(club):
    with pytest.raises(pool.JobFailed, match="died"):
        await pool.run(club.server, os._exit, 1)
    assert await pool.run(club.server, os.write, 1, b"noise\n") == 6
    with pytest.raises(pool.JobFailed) as raised:
        await pool.run(club.server, int, "the secret")
    assert str(raised.value) == "ValueError"
    child = psutil.Process(await pool.run(club.server, os.getpid))
    child.kill()
    await until(lambda: child.status() == psutil.STATUS_ZOMBIE)
    assert await pool.run(club.server, os.getpid) != child.pid
