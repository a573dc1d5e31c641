"""A surrender, boot, rewind or take-back is recorded, and something comes before its result."""

from datetime import timedelta

import pytest

from tests.harness.club import TRIO, statuses
from tests.harness.holds import At
from tests.harness.toy import bids
from turnpost.service.turns import deadlines

DAY = timedelta(days=1)
BOOTING = {"limit": "P1D", "on_timeout": "boot"}


@pytest.fixture
async def game(ann, bob, cat, toy):
    """Its first step waits for Bob and Cat."""
    game = await toy(TRIO, BOOTING)
    await ann.send(game, 1, "bid 1")
    return game


@pytest.fixture(params=["surrendered", "booted"])
def gone(request):
    """What Cat's seat is to become."""
    return request.param


@pytest.fixture
def cat_leaves(club, cat, game, gone, hold, elsewhere):
    def start():
        if gone == "surrendered":
            return hold(elsewhere(cat).post(f"{game}/surrender"), At.RESULT)
        return hold(elsewhere(club.admin).post(f"/admin{game}/boot", {"seat": "Cat"}), At.RESULT)

    return start


@pytest.fixture
def rewinding(club, game, hold, elsewhere):
    rewind = f"/admin{game}/rewind", {"to_step": 1}
    return lambda: hold(elsewhere(club.admin).post(*rewind), At.RESULT)


async def standing(club, game):
    now = await club.admin.get(game)
    return now["step"], now["waiting_for"], statuses(now)


async def test_a_commit_counts_while_another_seat_leaves(club, bob, game, gone, cat_leaves):
    leaving = await cat_leaves()
    await bob.send(game, 1, "bid 7")
    await leaving.finish()
    assert await standing(club, game) == (2, ["Ann", "Bob"], ["joined", "joined", gone])
    assert await bids(bob, game, 1) == {"Bob": 7}


async def test_a_commit_that_closes_the_step_is_played_after_the_leaving(
    club, bob, cat, game, gone, cat_leaves
):
    await cat.send(game, 1, "bid 3")
    leaving = await cat_leaves()
    await bob.send(game, 1, "bid 7")
    await leaving.finish()
    assert await standing(club, game) == (2, ["Ann", "Bob"], ["joined", "joined", gone])
    assert (await bids(bob, game, 1), await bids(cat, game, 1)) == ({"Bob": 7}, {})


async def test_a_seat_that_is_leaving_cannot_stay_by_committing(
    club, bob, cat, game, gone, cat_leaves
):
    await bob.send(game, 1, "bid 7")
    leaving = await cat_leaves()
    await cat.send(game, 1, "bid 3", 409)
    await leaving.finish()
    assert await standing(club, game) == (2, ["Ann", "Bob"], ["joined", "joined", gone])
    assert await bids(cat, game, 1) == {}


async def test_once_the_clock_has_booted_a_seat_no_commit_or_extension_undoes_it(
    club, ann, bob, cat, game
):
    await cat.post("/me/vacation", {"days": 3})
    await club.pass_time(days=1)
    assert await deadlines.process_due_game(club.server)
    await bob.send(game, 1, "bid 7", 409)
    now = await ann.post(f"{game}/extend", {"step": 1, "by": "P2D"})
    assert (statuses(now), now["seats"][1]["misses"]) == (["joined", "booted", "joined"], 1)


async def test_a_deadline_that_passes_during_a_leaving_times_out_only_the_others(
    club, ann, game, gone, cat_leaves
):
    leaving = await cat_leaves()
    await club.wait(days=1)
    await leaving.finish()
    ended = await ann.get(game)
    assert (ended["winners"], statuses(ended)) == (["Ann"], ["joined", "booted", gone])
    assert [seat["misses"] for seat in ended["seats"]] == [0, 1, 0]


async def test_a_pause_lets_a_seat_leave_but_keeps_back_the_step_that_waited_for_it(
    club, ann, bob, game, gone, cat_leaves
):
    await bob.send(game, 1, "bid 7")
    leaving = await cat_leaves()
    await ann.post(f"{game}/pause")
    assert (await leaving.finish())["status"] == "paused"
    assert await standing(club, game) == (1, [], ["joined", "joined", gone])
    assert (await ann.post(f"{game}/resume"))["step"] == 2


async def test_a_surrender_that_finds_a_leaving_recorded_plays_it_first(
    ann, bob, game, gone, cat_leaves
):
    leaving = await cat_leaves()
    await bob.post(f"{game}/surrender")
    await leaving.finish()
    ended = await ann.get(game)
    assert (ended["winners"], statuses(ended)) == (["Ann"], ["joined", "surrendered", gone])


async def test_two_leavings_that_are_both_recorded_are_both_played(
    club, ann, bob, game, gone, cat_leaves, hold
):
    surrender = await hold(bob.post(f"{game}/surrender"), At.WRITE)
    leaving = await cat_leaves()
    await surrender.finish()
    await leaving.finish()
    ended = await ann.get(game)
    assert (ended["winners"], statuses(ended)) == (["Ann"], ["joined", "surrendered", gone])
    assert sum("Game over" in mail.subject for mail in await club.mail()) == 3


async def test_a_seat_that_is_recorded_as_leaving_twice_leaves_once_and_in_the_first_way(
    club, ann, bob, cat, game, gone, cat_leaves, hold
):
    surrender = await hold(cat.post(f"{game}/surrender"), At.WRITE)
    leaving = await cat_leaves()
    await surrender.finish()
    await leaving.finish()
    assert await standing(club, game) == (1, ["Bob"], ["joined", "joined", gone])
    await bob.post(f"{game}/surrender")
    inputs = (await ann.get(f"{game}/record"))["orders"]
    assert [one["seat"] for one in inputs if one["kind"] == "leave"] == [2, 1]


async def test_of_the_last_two_seats_the_second_to_surrender_wins(ann, bob, toy, hold, elsewhere):
    game = await toy()
    second = await hold(bob.post(f"{game}/surrender"), At.WRITE)
    first = await hold(elsewhere(ann).post(f"{game}/surrender"), At.RESULT)
    await second.finish()
    ended = await first.finish()
    assert (ended["winners"], statuses(ended)) == (["Bob"], ["surrendered", "joined"])


async def test_a_rewind_recorded_after_a_leaving_undoes_it(club, game, cat_leaves):
    leaving = await cat_leaves()
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    await leaving.finish()
    assert await standing(club, game) == (2, list(TRIO), ["joined"] * 3)


async def test_a_commit_is_refused_once_a_rewind_is_recorded(club, bob, cat, game, rewinding, hold):
    checked_before = await hold(cat.send(game, 1, "bid 3", 409), At.WRITE)
    rewind = await rewinding()
    await bob.send(game, 1, "bid 7", 409)
    await checked_before.finish()
    await rewind.finish()
    assert await standing(club, game) == (2, list(TRIO), ["joined"] * 3)


async def test_a_deadline_boots_nobody_from_a_step_that_is_being_rewound(club, game, rewinding):
    rewind = await rewinding()
    await club.wait(days=1)
    await rewind.finish()
    await club.wait(seconds=2)
    assert await standing(club, game) == (2, list(TRIO), ["joined"] * 3)
    assert await club.time_left(game) == DAY - timedelta(seconds=2)


async def test_a_rewind_that_a_pause_overtakes_opens_its_step_with_the_clock_stopped(
    club, ann, game, rewinding
):
    await club.wait(hours=5)
    rewind = await rewinding()
    await ann.post(f"{game}/pause")
    assert (await rewind.finish())["status"] == "paused"
    await club.wait(days=3)
    await ann.post(f"{game}/resume")
    assert await standing(club, game) == (2, list(TRIO), ["joined"] * 3)
    assert await club.time_left(game) == DAY
    assert sum("rewound" in line for line in await club.log(game)) == 1


async def test_a_surrender_recorded_after_a_rewind_stands(club, cat, game, rewinding, hold):
    surrender = await hold(cat.post(f"{game}/surrender"), At.WRITE)
    rewind = await rewinding()
    await surrender.finish()
    await rewind.finish()
    assert await standing(club, game) == (2, ["Ann", "Bob"], ["joined", "joined", "surrendered"])


def upload(player, game, step, status=None):
    path = f"{game}/steps/{step}/save?filename=turn.sav"
    return player.request("PUT", path, status, content=f"turn {step}".encode())


@pytest.fixture
async def relay(club, ann):
    """Ann has passed a file to Bob."""
    game = await club.game(TRIO, "relay", clock=BOOTING)
    await upload(ann, game, 1)
    await club.work()
    return game


@pytest.fixture
def taking_back(ann, relay, hold, elsewhere):
    return lambda: hold(elsewhere(ann).json("DELETE", f"{relay}/steps/1/commit"), At.RESULT)


async def test_an_answer_is_refused_once_its_file_is_being_taken_back(
    club, bob, relay, taking_back, hold
):
    checked_before = await hold(upload(bob, relay, 2, 409), At.WRITE)
    take_back = await taking_back()
    await upload(bob, relay, 2, 409)
    await checked_before.finish()
    await take_back.finish()
    assert await standing(club, relay) == (3, ["Ann"], ["joined"] * 3)


async def test_a_file_cannot_be_taken_back_once_its_answer_is_saved(
    club, ann, bob, relay, hold, elsewhere
):
    answer = await hold(upload(elsewhere(bob), relay, 2), At.RESULT)
    await ann.json("DELETE", f"{relay}/steps/1/commit", None, 409)
    await answer.finish()
    assert await standing(club, relay) == (3, ["Cat"], ["joined"] * 3)


async def test_a_deadline_boots_nobody_for_a_file_that_is_being_taken_back(
    club, relay, taking_back
):
    take_back = await taking_back()
    await club.wait(days=1)
    await take_back.finish()
    await club.wait(seconds=2)
    assert await standing(club, relay) == (3, ["Ann"], ["joined"] * 3)


async def test_a_take_back_that_a_pause_overtakes_is_played_once(club, ann, relay, taking_back):
    take_back = await taking_back()
    await ann.post(f"{relay}/pause")
    await take_back.finish()
    assert (await ann.get(relay))["status"] == "paused"
    assert await standing(club, relay) == (3, ["Ann"], ["joined"] * 3)
    assert sum("took back" in line for line in await club.log(relay)) == 1


async def test_a_surrender_recorded_after_a_take_back_stands(club, bob, relay, taking_back, hold):
    surrender = await hold(bob.post(f"{relay}/surrender"), At.WRITE)
    take_back = await taking_back()
    await surrender.finish()
    await take_back.finish()
    assert await standing(club, relay) == (3, ["Ann"], ["joined", "surrendered", "joined"])


async def test_a_take_back_cannot_undo_a_recorded_surrender(club, ann, bob, relay, hold, elsewhere):
    surrender = await hold(elsewhere(bob).post(f"{relay}/surrender"), At.RESULT)
    await ann.json("DELETE", f"{relay}/steps/1/commit", None, 409)
    await surrender.finish()
    assert await standing(club, relay) == (3, ["Cat"], ["joined", "surrendered", "joined"])
