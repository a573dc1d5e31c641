import asyncio
from unittest.mock import AsyncMock

import pytest
from sqlalchemy import select

from tests.harness.processes import until
from tests.harness.toy import Toy, bids
from turnpost.service.turns import advance, resolve
from turnpost.store import tables


async def alerts(club):
    async with club.server.db.read() as connection:
        return list(await connection.scalars(select(tables.alerts.c.text)))


async def both_bid(ann, bob, game):
    await ann.send(game, 1, "bid 1")
    return await bob.send(game, 1, "bid 2")


@pytest.mark.settings(admin_email="admin@club.test")
async def test_rules_that_raise_keep_the_orders_alert_once_and_stop_no_other_game(
    club, ann, bob, toy
):
    game, other = await toy(fragile=True), await toy()
    assert (await both_bid(ann, bob, game))["committed"]
    await both_bid(ann, bob, other)
    assert (await club.step(game), await club.step(other)) == (1, 2)
    for _ in range(8):
        await club.wait(hours=2)
    assert Toy.attempts == 5
    assert len(await club.mail("admin")) == 1

    refused = await club.admin.post(f"/admin{game}/force", {"step": 1}, 409)
    assert "rules failed" in refused["detail"]
    assert "purses" not in f"{refused} {await alerts(club)}"
    Toy.broken = False
    assert (await club.admin.post(f"/admin{game}/force", {"step": 1}))["step"] == 2
    assert await bids(bob, game, 1) == {"Bob": 2}
    assert (await alerts(club), await club.mail("admin")) == ([], [])


async def test_a_seat_can_surrender_a_game_whose_rules_fail(club, ann, bob, toy):
    game = await toy(fragile=True)
    await both_bid(ann, bob, game)
    assert (await bob.post(f"{game}/surrender"))["winners"] == ["Ann"]
    assert await alerts(club) == []


async def test_slow_rules_hold_up_no_answer_no_other_game_and_no_worker(
    club, ann, bob, toy, monkeypatch
):
    async def the_other_has_moved_on():
        return await club.step(other) == 2

    monkeypatch.setattr(resolve, "ANSWER_WITHIN", 0.2)
    game, other = await toy(slow=True), await toy()
    receipt = await both_bid(ann, bob, game)
    assert await bob.send(game, 1, "bid 2") == receipt
    await bob.send(game, 1, "bid 3", 409)
    await bob.json("DELETE", f"{game}/steps/1/commit", None, 409)
    await both_bid(ann, bob, other)
    await until(the_other_has_moved_on)
    assert (await club.admin.post(f"/admin{other}/force", {"step": 2}))["step"] == 3

    club.now += advance.LEASE
    assert await asyncio.wait_for(resolve.start_next(club.server), 20)
    Toy.release.set()
    await club.work()
    assert (await club.step(game), Toy.attempts) == (2, 1)


async def test_a_result_that_a_rewind_overtook_is_thrown_away(club, ann, bob, toy, monkeypatch):
    monkeypatch.setattr(resolve, "ANSWER_WITHIN", 0)
    game = await toy(slow=True)
    before = await bob.get(f"{game}/view")
    await both_bid(ann, bob, game)
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    Toy.release.set()
    await club.work()
    assert (await club.step(game), await bob.get(f"{game}/view")) == (2, before)


async def test_the_worker_resolves_a_step_that_a_crash_left_closed(
    club, ann, bob, toy, monkeypatch
):
    game = await toy()
    monkeypatch.setattr(resolve, "catch_up_briefly", AsyncMock())
    await both_bid(ann, bob, game)
    assert await club.step(game) == 1
    await club.wait(seconds=5)
    assert await bids(bob, game, 1) == {"Bob": 2}


async def test_a_game_that_no_person_plays_is_ended_at_last(club, toy, monkeypatch):
    monkeypatch.setattr(resolve, "MAX_UNATTENDED", 5)
    game = await toy([{"name": "X", "bot": True}, {"name": "Y", "bot": True}])
    ended = await club.admin.get(game)
    assert (ended["step"], ended["reason"], ended["winners"]) == (7, "stalled", [])
