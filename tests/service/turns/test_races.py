"""Each race is run with the commit's head start varied, and holds whoever wins."""

import asyncio

import pytest

from tests.harness.club import TRIO
from tests.harness.toy import bids


def ask(caller, method, path, body=None):
    token = {"Authorization": f"Bearer {caller.token}"}
    return caller.http.request(method, f"/api/v1{path}", json=body, headers=token)


def bid(caller, game, coins, **fields):
    body = {"orders": [{"type": "bid", "coins": coins}], **fields}
    return ask(caller, "PUT", f"{game}/steps/1/orders", body)


async def race(first, second, lead=0):
    async def after(delay, request):
        await asyncio.sleep(max(0, delay))
        return (await request).status_code

    return tuple(await asyncio.gather(after(-lead, first), after(lead, second)))


@pytest.fixture
def last_commit_against(club, ann, bob, cat, toy):
    """Bob's commit, the last of the step, races an act. Gives the game and his status."""

    async def races(who, path, body=None):
        for lead in (-0.02, -0.002, 0, 0.002, 0.02):
            game = await toy(TRIO)
            await ann.send(game, 1, "bid 1")
            await cat.send(game, 1, "bid 3")
            act = ask(who, "POST", path.format(game), body)
            committed, acted = await race(bid(bob, game, 2), act, lead)
            await club.wait(seconds=5)
            yield game, committed, acted

    return races


async def test_a_surrender_voids_no_other_commit(club, bob, cat, last_commit_against):
    async for game, *statuses in last_commit_against(cat, "{}/surrender"):
        assert statuses == [200, 200]
        assert await bids(bob, game, 1) == {"Bob": 2}
        assert (await bob.get(game))["waiting_for"] == ["Ann", "Bob"]


async def test_of_a_commit_and_a_force_the_acknowledged_one_counts(club, bob, last_commit_against):
    async for game, *statuses in last_commit_against(club.admin, "/admin{}/force", {"step": 1}):
        played = await bids(bob, game, 1)
        assert (statuses, played) in [([200, 409], {"Bob": 2}), ([409, 200], {})]
        assert await club.step(game) == 2


async def test_a_commit_that_races_a_pause_is_kept(club, ann, bob, last_commit_against):
    async for game, *statuses in last_commit_against(ann, "{}/pause"):
        assert statuses == [200, 200]
        assert (await ann.post(f"{game}/resume"))["step"] == 2
        assert await bids(bob, game, 1) == {"Bob": 2}


async def test_orders_written_before_a_rewind_never_land_after_it(club, bob, last_commit_against):
    async for game, committed, acted in last_commit_against(
        club.admin, "/admin{}/rewind", {"to_step": 1}
    ):
        now = await bob.get(game)
        assert (committed, acted) in {(200, 200), (409, 200)}
        assert (now["turn"], now["waiting_for"]) == (1, list(TRIO))
        assert (await bob.get(f"{game}/steps/{now['step']}/orders"))["orders"] == []


async def test_a_replaced_player_commits_before_or_not_at_all(club, last_commit_against):
    dan = await club.player("Dan")
    to_dan = {"seat": "Bob", "email": dan.email}
    async for game, *statuses in last_commit_against(club.admin, "/admin{}/replace", to_dan):
        assert (statuses, await club.step(game)) in [([200, 200], 2), ([404, 200], 1)]
        assert "Bob" in (await dan.get(game))["waiting_for"]


async def test_a_bot_plays_only_where_no_commit_was_acknowledged(club, bob, last_commit_against):
    async for game, committed, acted in last_commit_against(
        club.admin, "/admin{}/bot", {"seat": "Bob"}
    ):
        own = await bob.get(f"{game}/steps/1/orders")
        assert (committed, acted, own["committed"]) in {(200, 200, True), (409, 200, False)}
        assert (await bids(bob, game, 1))["Bob"] in ({2} if own["committed"] else {1, 2, 3})


async def test_an_autosave_never_undoes_the_commit_that_it_races(bob, toy):
    for lead in (-0.002, 0, 0.002):
        game = await toy()
        assert (await race(bid(bob, game, 2), bid(bob, game, 9, commit=False), lead))[0] == 200
        own = await bob.get(f"{game}/steps/1/orders")
        assert (own["committed"], own["text"]) == (True, ["bid 2"])


async def test_of_two_forces_one_wins(club, toy):
    game = await toy()
    forces = (ask(club.admin, "POST", f"/admin{game}/force", {"step": 1}) for _ in range(2))
    assert sorted(await race(*forces)) == [200, 409]
    assert await club.step(game) == 2


async def test_the_same_ref_at_the_same_instant_makes_one_game(club, ann):
    seats = [{"name": "Ann", "me": True}, {"name": "New", "email": "new@club.test"}]
    new = {"name": "G", "rules": "conquest", "seats": seats, "ref": "round 1"}
    answers = await asyncio.gather(*(ask(ann, "POST", "/games", new) for _ in range(6)))
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]
    assert len({answer.json()["id"] for answer in answers}) == len(await club.mail()) == 1


async def test_of_two_who_want_one_open_seat_one_gets_it(club, bob, cat, toy):
    game = await club.lobby(["Ann", {"name": "Any", "open": True}], "toy")
    joins = (ask(player, "POST", f"{game}/join") for player in (bob, cat))
    assert sorted(await race(*joins)) == [200, 404]


async def test_the_last_joins_at_the_same_instant_start_the_game_once(club, bob, cat, toy):
    game = await club.lobby(TRIO, "toy")
    assert await race(*(ask(one, "POST", f"{game}/join") for one in (bob, cat))) == (200, 200)
    assert sum("Your move" in mail.subject for mail in await club.mail()) == 3
