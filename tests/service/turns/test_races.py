"""Each race is forced into each of its orders, and each order has one right outcome."""

import pytest
from structlog.testing import capture_logs

from tests.harness.club import TRIO, statuses
from tests.harness.holds import At
from tests.harness.toy import bids


@pytest.fixture
async def game(ann, bob, cat, toy):
    """Its first step waits only for Bob."""
    game = await toy(TRIO)
    await ann.send(game, 1, "bid 1")
    await cat.send(game, 1, "bid 3")
    return game


@pytest.fixture
def unsaved_commit(hold, elsewhere, bob, game):
    """Bob's commit, which has been checked, and will get that status."""
    return lambda status: hold(elsewhere(bob).send(game, 1, "bid 7", status), At.WRITE)


@pytest.fixture
def unstored_step(hold, elsewhere, bob, game):
    """Bob's commit, which is saved. The step that it closed has been worked out."""
    return lambda: hold(elsewhere(bob).send(game, 1, "bid 7", 200), At.RESULT)


async def own_list(player, game, step=1):
    own = await player.get(f"{game}/steps/{step}/orders")
    return [order["coins"] for order in own["orders"]], own["committed"]


def draft(player, game, coins, status=None):
    return player.send(game, 1, [{"type": "bid", "coins": coins}], status, commit=False)


async def turn_mails(club):
    return sorted(mail.to for mail in await club.mail() if "Your move" in mail.subject)


async def test_two_last_commits_that_read_the_same_game_resolve_it_once_with_both_lists(
    club, ann, bob, toy, hold, elsewhere
):
    game = await toy()
    anns = await hold(elsewhere(ann).send(game, 1, "bid 1"), At.WRITE)
    await bob.send(game, 1, "bid 2")
    await anns.finish()
    assert await club.step(game) == 2
    assert (await bids(ann, game, 1), await bids(bob, game, 1)) == ({"Ann": 1}, {"Bob": 2})
    assert await turn_mails(club) == [ann.email, bob.email]


async def test_a_step_that_two_processes_work_out_is_stored_once(club, game, unstored_step):
    step = await unstored_step()
    await club.wait(seconds=5)
    assert await club.step(game) == 2
    assert len(await turn_mails(club)) == 3
    with capture_logs() as logged:
        await step.finish()
    # The journal's key would refuse a second entry too, but as a failure of the step.
    assert [line["event"] for line in logged] == ["request"]
    assert await club.step(game) == 2
    assert await club.mail() == []


async def test_a_list_replaced_before_the_last_commit_is_saved_is_the_one_played(
    ann, game, unsaved_commit
):
    commit = await unsaved_commit(200)
    await ann.send(game, 1, "bid 9")
    await commit.finish()
    assert await bids(ann, game, 1) == {"Ann": 9}


async def test_a_list_cannot_be_replaced_once_the_last_commit_is_saved(
    ann, game, hold, unstored_step
):
    replacing = await hold(ann.send(game, 1, "bid 9", 409), At.WRITE)
    step = await unstored_step()
    await replacing.finish()
    await step.finish()
    assert await bids(ann, game, 1) == {"Ann": 1}
    assert await own_list(ann, game) == ([1], True)


async def test_a_commit_taken_back_before_the_last_is_saved_keeps_the_step_open(
    ann, game, unsaved_commit
):
    commit = await unsaved_commit(200)
    await ann.json("DELETE", f"{game}/steps/1/commit")
    await commit.finish()
    now = await ann.get(game)
    assert (now["step"], now["waiting_for"]) == (1, ["Ann"])


async def test_a_commit_cannot_be_taken_back_once_the_last_is_saved(ann, game, unstored_step):
    step = await unstored_step()
    await ann.json("DELETE", f"{game}/steps/1/commit", None, 409)
    await step.finish()
    assert await bids(ann, game, 1) == {"Ann": 1}


async def test_a_surrender_voids_no_commit_that_it_overtakes(bob, cat, game, unsaved_commit):
    commit = await unsaved_commit(200)
    await cat.post(f"{game}/surrender")
    await commit.finish()
    assert (await bids(bob, game, 1), await bids(cat, game, 1)) == ({"Bob": 7}, {})
    assert (await bob.get(game))["waiting_for"] == ["Ann", "Bob"]


async def test_a_surrender_that_finds_the_step_closed_comes_after_it(bob, cat, game, unstored_step):
    step = await unstored_step()
    await cat.post(f"{game}/surrender")
    await step.finish()
    assert (await bids(bob, game, 1), await bids(cat, game, 1)) == ({"Bob": 7}, {"Cat": 3})
    now = await bob.get(game)
    assert (now["step"], now["waiting_for"]) == (2, ["Ann", "Bob"])


async def test_a_step_that_closes_before_a_surrender_is_recorded_is_played_first(
    bob, cat, game, hold, unstored_step
):
    surrender = await hold(cat.post(f"{game}/surrender"), At.WRITE)
    step = await unstored_step()
    await surrender.finish()
    await step.finish()
    assert (await bids(bob, game, 1), await bids(cat, game, 1)) == ({"Bob": 7}, {"Cat": 3})
    now = await bob.get(game)
    assert (now["step"], now["waiting_for"]) == (2, ["Ann", "Bob"])


async def test_a_commit_that_a_force_overtakes_is_refused(club, bob, game, unsaved_commit):
    commit = await unsaved_commit(409)
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    await commit.finish()
    assert (await club.step(game), await bids(bob, game, 1)) == (2, {})
    assert await own_list(bob, game) == ([], False)


async def test_a_force_after_the_last_commit_is_refused(club, bob, game, unstored_step):
    step = await unstored_step()
    await club.admin.post(f"/admin{game}/force", {"step": 1}, 409)
    await step.finish()
    assert (await club.step(game), await bids(bob, game, 1)) == (2, {"Bob": 7})


async def test_of_two_forces_the_second_is_refused(club, game, queue_behind, elsewhere):
    force = f"/admin{game}/force", {"step": 1}
    await queue_behind(elsewhere(club.admin).post(*force, 200), club.admin.post(*force, 409))
    assert await club.step(game) == 2
    assert await club.log(game) == ["The admin went on with turn 1 without the missing seats."]


@pytest.mark.parametrize("point", [At.WRITE, At.RESULT])
async def test_a_commit_that_a_pause_overtakes_is_kept_and_played_on_resuming(
    club, ann, bob, game, hold, elsewhere, point
):
    commit = await hold(elsewhere(bob).send(game, 1, "bid 7"), point)
    await ann.post(f"{game}/pause")
    await commit.finish()
    await club.wait(seconds=5)
    assert await club.step(game) == 1
    assert (await ann.post(f"{game}/resume"))["step"] == 2
    assert await bids(bob, game, 1) == {"Bob": 7}


@pytest.mark.parametrize(("point", "status"), [(At.WRITE, 409), (At.RESULT, 200)])
async def test_orders_written_before_a_rewind_never_land_after_it(
    club, bob, game, hold, elsewhere, point, status
):
    commit = await hold(elsewhere(bob).send(game, 1, "bid 7", status), point)
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    await commit.finish()
    await club.wait(seconds=5)
    now = await bob.get(game)
    assert (now["step"], now["turn"], now["waiting_for"]) == (2, 1, list(TRIO))
    assert await own_list(bob, game, 2) == ([], False)


async def test_a_player_replaced_before_their_commit_is_saved_leaves_no_list(
    club, game, unsaved_commit
):
    dan = await club.player("Dan")
    commit = await unsaved_commit(404)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": dan.email})
    await commit.finish()
    now = await dan.get(game)
    assert (now["step"], now["waiting_for"]) == (1, ["Bob"])
    assert await own_list(dan, game) == ([], False)


async def test_a_player_replaced_after_their_commit_is_saved_has_it_played(
    club, game, unstored_step
):
    dan = await club.player("Dan")
    step = await unstored_step()
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": dan.email})
    await step.finish()
    now = await dan.get(game)
    assert (now["step"], now["waiting_for"]) == (2, list(TRIO))
    assert await bids(dan, game, 1) == {"Bob": 7}


async def test_a_bot_that_takes_the_seat_before_a_commit_is_saved_plays_it(
    club, bob, game, unsaved_commit
):
    commit = await unsaved_commit(409)
    await club.admin.post(f"/admin{game}/bot", {"seat": "Bob"})
    await commit.finish()
    assert await own_list(bob, game) == ([], False)
    assert 1 <= (await bids(bob, game, 1))["Bob"] <= 3  # The bot rolls a die.


async def test_a_bot_that_takes_the_seat_after_a_commit_is_saved_leaves_it_be(
    club, bob, game, unstored_step
):
    step = await unstored_step()
    await club.admin.post(f"/admin{game}/bot", {"seat": "Bob"})
    await step.finish()
    assert await bids(bob, game, 1) == {"Bob": 7}


async def test_an_autosave_that_a_commit_overtakes_is_refused(bob, toy, hold):
    game = await toy()
    autosave = await hold(draft(bob, game, 9, 409), At.WRITE)
    await bob.send(game, 1, "bid 2")
    await autosave.finish()
    assert await own_list(bob, game) == ([2], True)


async def test_a_commit_replaces_the_autosave_that_overtook_it(bob, toy, hold):
    game = await toy()
    commit = await hold(bob.send(game, 1, "bid 2"), At.WRITE)
    await draft(bob, game, 9)
    await commit.finish()
    assert await own_list(bob, game) == ([2], True)


HOMES = {"Ann": "Alaska", "Bob": "Peru", "Cat": "Japan"}


@pytest.fixture
async def one_card(club, ann, bob):
    """Ann and Bob share one card, and have each committed a list that leaves it alone."""
    seats = [{"name": name, "team": team} for name, team in zip(TRIO, "AAB", strict=True)]
    options = {
        "position": [{"territory": home, "owner": n, "armies": 5} for n, home in HOMES.items()],
        "cards": {"reinforcement": {}},
        "hands": {"Ann": {"reinforcement": 1}},
    }
    game = await club.game(seats, options=options)
    for player in (ann, bob):
        await player.send(game, 1, f"deploy 5 {HOMES[player.name]}")
    return game


def discard(player, game, status):
    return player.send(game, 1, f"deploy 5 {HOMES[player.name]}\ndiscard reinforcement", status)


async def who_discards(game, *players):
    lists = {one.name: await one.get(f"{game}/steps/1/orders") for one in players}
    assert all(own["committed"] for own in lists.values())
    return [name for name, own in lists.items() if "discard reinforcement" in own["text"]]


async def test_a_new_commit_loses_the_card_to_a_teammates_that_overtakes_it(
    ann, bob, one_card, hold
):
    anns = await hold(discard(ann, one_card, 422), At.WRITE)
    await discard(bob, one_card, 200)
    assert "reserved by Bob" in (await anns.finish())["detail"]
    assert await who_discards(one_card, ann, bob) == ["Bob"]


async def test_a_new_commit_loses_the_card_to_a_teammates_that_is_being_saved(
    ann, bob, one_card, queue_behind
):
    _, refusal = await queue_behind(discard(ann, one_card, 200), discard(bob, one_card, 422))
    assert "reserved by Ann" in refusal["detail"]
    assert await who_discards(one_card, ann, bob) == ["Ann"]


async def test_a_request_that_one_with_the_same_ref_overtakes_gets_that_game(club, ann, hold):
    seats = [{"name": "Ann", "me": True}, {"name": "New", "email": "new@club.test"}]
    new = {"name": "G", "rules": "conquest", "seats": seats, "ref": "round 1"}
    slower = await hold(ann.post("/games", new, 200), At.WRITE)
    made = await ann.post("/games", new, 201)
    assert (await slower.finish())["id"] == made["id"]
    assert len((await ann.get("/games"))["items"]) == len(await club.mail()) == 1


async def test_of_two_who_want_one_open_seat_the_first_gets_it(
    club, bob, cat, toy, queue_behind, elsewhere
):
    game = await club.lobby(["Ann", {"name": "Any", "open": True}], "toy")
    await queue_behind(elsewhere(bob).post(f"{game}/join"), cat.post(f"{game}/join", None, 404))
    assert (await bob.get(game))["status"] == "playing"
    await cat.get(game, 404)


async def test_the_last_two_joins_start_the_game_once(club, bob, cat, toy, queue_behind, elsewhere):
    game = await club.lobby(TRIO, "toy")
    _, last = await queue_behind(elsewhere(bob).post(f"{game}/join"), cat.post(f"{game}/join"))
    assert (last["status"], last["step"]) == ("playing", 1)
    assert len(await turn_mails(club)) == 3


@pytest.fixture
async def lobby(club, bob, cat, toy):
    """It waits only for Cat."""
    game = await club.lobby(TRIO, "toy")
    await bob.post(f"{game}/join")
    return game


async def test_a_decline_during_the_set_up_keeps_the_game_in_the_lobby(
    club, bob, cat, lobby, hold, elsewhere
):
    set_up = await hold(elsewhere(cat).post(f"{lobby}/join"), At.RESULT)
    await bob.post(f"{lobby}/decline")
    await set_up.finish()
    await club.wait(seconds=5)
    now = await cat.get(lobby)
    assert (now["status"], statuses(now)) == ("lobby", ["joined", "declined", "joined"])
    assert await turn_mails(club) == []
    assert (await bob.post(f"{lobby}/join"))["status"] == "playing"


async def test_a_set_up_for_seats_that_have_since_been_dropped_is_thrown_away(
    club, ann, bob, cat, lobby, hold, elsewhere
):
    set_up = await hold(elsewhere(cat).post(f"{lobby}/join"), At.RESULT)
    await bob.post(f"{lobby}/decline")
    start = await hold(ann.post(f"{lobby}/start"), At.RESULT)
    await set_up.finish()
    assert (await start.finish())["waiting_for"] == ["Ann", "Cat"]
    assert await turn_mails(club) == [ann.email, cat.email]


async def test_a_decline_that_the_set_up_overtakes_is_refused(bob, cat, lobby, hold):
    decline = await hold(bob.post(f"{lobby}/decline", None, 409), At.WRITE)
    await cat.post(f"{lobby}/join")
    await decline.finish()
    now = await bob.get(lobby)
    assert (now["status"], statuses(now)) == ("playing", ["joined"] * 3)
