"""The table of consent, row by row: no player has too much power, and those present enough."""

from datetime import timedelta

import pytest

from tests.harness.club import TRIO, statuses
from tests.harness.votes import agree, propose

WAITING = {"limit": "P1D"}
SKIPPING = {"limit": "P1D", "on_timeout": "skip"}


async def standing(club, game):
    return (await club.admin.get(game))["status"]


async def seat_of_bob(club, game):
    return statuses(await club.admin.get(game))[1]


async def test_a_host_who_plays_has_seven_days_and_then_the_pause_ends(club, ann, bob, toy):
    game = await toy(clock=WAITING)
    refusal = await ann.post(f"{game}/extend", {"step": 1, "by": "P360D"}, 403)
    assert "7 days left" in refusal["detail"]
    await ann.post(f"{game}/extend", {"step": 1, "by": "P2D"})
    await ann.post(f"{game}/pause")
    await club.wait(days=1)
    await ann.post(f"{game}/resume")
    await ann.post(f"{game}/pause")
    await club.wait(days=3, hours=23)
    await ann.post(f"{game}/pause")
    assert "until Sat 9 Mar 2030, 12:00 (UTC) at the latest" in (await club.mail("Bob"))[-1].text
    await club.wait(hours=1)
    assert await club.time_left(game) == timedelta(days=3)
    assert ["is used up" in mail.text for mail in await club.mail()] == [True, True]
    await ann.post(f"{game}/pause", None, 403)
    await ann.post(f"{game}/extend", {"step": 1, "by": "PT1S"}, 403)
    await agree(await propose(ann, game, act="extend", step=1, by="P30D"), bob)
    assert await club.time_left(game) == timedelta(days=33)


async def test_on_a_schedule_a_short_pause_costs_all_that_it_moves_the_deadline(club, ann, toy):
    game = await toy(clock={"schedule": {"at": "20:00", "time_zone": "UTC", "days": ["fri"]}})
    await ann.post(f"{game}/pause")
    await club.wait(seconds=1)
    await ann.post(f"{game}/resume")
    await ann.post(f"{game}/pause", None, 403)


@pytest.fixture
async def hosted(club, ann, bob, cat):
    """A game of Bob and Cat, which Ann hosts."""
    seats = [{"name": one.name, "email": one.email} for one in (bob, cat)]
    new = {"name": "Cup", "rules": "relay", "seats": seats, "clock": WAITING}
    game = f"/games/{(await ann.post('/games', new))['id']}"
    for player in (bob, cat):
        await player.post(f"{game}/join")
    await club.mail()
    return game


@pytest.mark.parametrize("act", ["pause", "extend"])
async def test_a_host_who_has_held_a_game_up_for_long_cannot_just_take_a_seat(
    club, ann, bob, hosted, act
):
    await ann.post(f"{hosted}/{act}", {"step": 1, "by": "P300D"} if act == "extend" else None)
    await club.wait(days=8)
    await bob.post(f"{hosted}/substitute")
    assert "more than 7 days" in (await ann.post(f"{hosted}/join", None, 403))["detail"]


async def test_a_host_who_takes_a_seat_has_what_is_left_of_seven_days(club, ann, bob, hosted):
    await ann.post(f"{hosted}/extend", {"step": 1, "by": "P2D"})
    await ann.post(f"{hosted}/pause")
    await club.wait(days=1)
    await bob.post(f"{hosted}/substitute")
    await ann.post(f"{hosted}/join")
    await club.wait(days=3, hours=23)
    assert await standing(club, hosted) == "paused"
    await club.wait(hours=1)
    assert await standing(club, hosted) == "playing"


async def test_a_host_with_no_seat_hears_what_became_of_a_proposal(club, ann, bob, cat, hosted):
    async def heard():
        return [mail.subject for mail in await club.mail("Ann")]

    await bob.post(f"{(await propose(ann, hosted, act='end'))['path']}/reject")
    assert await heard() == ["[Cup] Bob rejected your proposal"]
    await ann.post(f"{(await propose(ann, hosted, act='end'))['path']}/reject")
    assert await heard() == []
    await propose(ann, hosted, act="boot", seat="Cat")
    await agree(await propose(ann, hosted, act="end"), bob, cat)
    assert await heard() == ["[Cup] Your proposal was carried", "[Cup] Your proposal has lapsed"]


@pytest.mark.parametrize("act", [{"act": "force", "step": 1}, {"act": "bot", "seat": "Cat"}])
async def test_nobody_can_hold_a_game_for_a_seat_that_has_vanished(club, ann, bob, cat, toy, act):
    game = await toy(TRIO, WAITING)
    for player in (ann, bob):
        await player.send(game, 1, [])
    await club.wait(days=13)
    await bob.post(f"{(await propose(ann, game, **act))['path']}/reject")
    await club.wait(days=1)
    assert (await propose(ann, game, act="boot", seat="Cat"))["waiting_for"] == ["Bob"]
    assert (await propose(ann, game, **act))["state"] == "carried"
    assert await club.step(game) == 2


async def test_a_vanished_seat_that_play_cannot_pass_is_booted_on_one_proposal(club, bob, cat):
    game = await club.game(TRIO, "battle", clock=WAITING)
    await club.wait(days=13)
    await cat.post(f"{(await propose(bob, game, act='boot', seat='Ann'))['path']}/reject")
    await club.wait(days=1)
    assert (await propose(bob, game, act="boot", seat="Cat"))["waiting_for"] == ["Ann", "Cat"]
    assert (await propose(bob, game, act="boot", seat="Ann"))["state"] == "carried"
    assert await standing(club, game) == "finished"


async def test_a_host_who_does_not_play_has_no_such_limit(club, ann, hosted):
    game = hosted
    await ann.post(f"{game}/pause")
    await club.wait(days=30)
    assert await standing(club, game) == "paused"
    proposal = await propose(ann, game, act="end")
    assert (proposal["by"], proposal["yours"]) == ("host", True)
    await ann.post(f"{proposal['path']}/reject")


async def test_a_pause_by_consent_outlasts_the_hosts_but_nobody_can_hold_it(club, ann, bob, toy):
    game, admins = await toy(), await toy()
    await club.admin.post(f"/admin{admins}/pause")
    await ann.post(f"{game}/pause")
    await agree(await propose(ann, game, act="pause"), bob)
    await club.wait(days=13)
    for one in (game, admins):
        assert (await propose(bob, one, act="resume"))["waiting_for"] == ["Ann"]
    await club.wait(days=1)
    assert (await standing(club, game), await standing(club, admins)) == ("playing", "paused")


async def test_a_player_whose_seat_went_to_a_bot_keeps_their_say(club, ann, toy):
    game = await toy(clock=WAITING)
    await club.wait(days=1)
    assert (await propose(ann, game, act="bot", seat="Bob"))["state"] == "carried"
    for act in [
        {"act": "rewind", "to_step": 1},
        {"act": "end"},
        {"act": "clock", "clock": None},
        {"act": "pause"},
        {"act": "extend", "step": 1, "by": "P300D"},
        {"act": "human", "seat": "Bob"},
        {"act": "boot", "seat": "Bob"},
    ]:
        assert (await propose(ann, game, **act))["waiting_for"] == ["Bob"]
    await ann.send(game, 1, "pass")
    await club.wait(days=13)
    assert await seat_of_bob(club, game) == "booted"


async def test_a_rewind_asks_a_player_whom_it_would_put_back_in(club, ann, bob, cat, toy):
    game = await toy(TRIO)
    early = await propose(cat, game, act="rewind", to_turn=1)
    before = await propose(ann, game, act="rewind", to_step=1)
    assert early["id"] == before["id"]
    await cat.post(f"{game}/surrender")
    await bob.post(f"{before['path']}/agree", None, 409)
    await club.mail()
    rewind = await propose(ann, game, act="rewind", to_turn=1)
    assert rewind["text"] == "rewind the game to turn 1, with Cat back in play"
    assert (await agree(rewind, bob))["waiting_for"] == ["Cat"]
    assert ["It needs your consent" in mail.text for mail in await club.mail("Cat")] == [True]
    await agree(rewind, cat)
    assert statuses(await ann.get(game)) == ["joined"] * 3


async def test_a_player_who_missed_the_deadline_blocks_nothing_about_their_seat(
    club, ann, bob, cat, toy
):
    game, voted_early = await toy(TRIO, SKIPPING), await toy(TRIO, SKIPPING)
    await agree(await propose(ann, voted_early, act="boot", seat="Bob"), cat)
    for one in (game, voted_early):
        await ann.send(one, 1, "pass")
        await cat.send(one, 1, "pass")
    await club.wait(days=1)
    assert await seat_of_bob(club, voted_early) == "booted"
    assert (await propose(ann, game, act="force", step=2))["waiting_for"] == ["Bob", "Cat"]
    swap = await propose(ann, game, act="replace", seat="Bob", email="dan@club.test")
    await bob.post(f"{swap['path']}/reject", None, 403)
    assert (await agree(swap, cat))["state"] == "carried"


@pytest.mark.parametrize("clock", [None, WAITING, {"limit": "P7D", "on_timeout": "skip"}])
async def test_one_player_boots_their_last_opponent_after_14_silent_days(club, ann, toy, clock):
    game = await toy(clock=clock)
    await ann.send(game, 1, "pass")
    await club.wait(days=7)
    if await club.step(game) == 2:
        await ann.send(game, 2, "pass")
    await club.wait(days=6, hours=23)
    swap = await propose(ann, game, act="replace", seat="Bob", email="cat@club.test")
    await ann.post(f"{swap['path']}/reject")
    boot = await propose(ann, game, act="boot", seat="Bob")
    assert swap["waiting_for"] == boot["waiting_for"] == ["Bob"]
    await club.wait(hours=1)
    assert (await ann.get(game))["winners"] == ["Ann"]


async def test_two_teammates_count_as_one_player_against_their_last_opponent(club, ann, cat):
    seats = [{"name": name, "team": team} for name, team in zip(TRIO, "xyx", strict=True)]
    game = await club.game(seats, clock=WAITING)
    await club.wait(days=1)
    boot = await propose(ann, game, act="boot", seat="Bob")
    assert (await agree(boot, cat))["waiting_for"] == ["Bob"]


async def test_a_pause_an_outage_and_a_vacation_are_no_silence(club, ann, bob, toy):
    game = await toy()
    await bob.post("/me/vacation", {"days": 5})
    await club.wait(days=4)
    await ann.post(f"{game}/pause")
    await club.wait(days=3)
    await ann.post(f"{game}/resume")
    club.now += timedelta(days=2)
    await propose(ann, game, act="boot", seat="Bob")
    await club.wait(days=13, hours=23)
    assert await seat_of_bob(club, game) == "joined"
    await club.wait(hours=1)
    assert await seat_of_bob(club, game) == "booted"


async def test_silence_begins_once_the_turn_mail_has_gone(club, ann, toy):
    club.everyone_is_told = False
    game = await club.game(rules="toy")
    await club.wait(days=4)
    await club.mail()
    await propose(ann, game, act="boot", seat="Bob")
    await club.wait(days=13, hours=23)
    assert await seat_of_bob(club, game) == "joined"
    await club.wait(hours=1)
    assert await seat_of_bob(club, game) == "booted"


async def test_a_seat_on_vacation_or_not_yet_told_is_not_overdue(club, ann, bob, cat, toy):
    club.everyone_is_told = False
    away = await toy(TRIO, WAITING)
    untold = await club.game(["Ann", "Dan", "Cat"], "toy", clock=WAITING)
    await bob.post("/me/vacation", {"days": 2})
    await club.wait(days=2)
    for game, name in ((away, "Bob"), (untold, "Dan")):
        boot = await propose(ann, game, act="boot", seat=name)
        assert (await agree(boot, cat))["waiting_for"] == [name]
    await club.wait(days=1)
    assert [await seat_of_bob(club, game) for game in (away, untold)] == ["booted", "joined"]


async def test_a_replacement_who_declines_blocks_nothing_and_frees_the_seat(
    club, ann, bob, cat, toy
):
    game = await toy()
    await agree(await propose(bob, game, act="replace", seat="Bob", email=cat.email), ann)
    pause = await propose(ann, game, act="pause")
    assert pause["waiting_for"] == ["Bob"]
    await club.mail()
    await cat.post(f"{game}/decline")
    assert any("invited to Bob's seat declined" in mail.text for mail in await club.mail("Ann"))
    now = await ann.get(game)
    assert (now["status"], now["seats"][1]["vacant"]) == ("paused", True)
    swap = await propose(ann, game, act="replace", seat="Bob", email="dan@club.test")
    assert swap["state"] == "carried"


async def test_a_vanished_seat_that_is_never_awaited_blocks_for_14_days(club, ann, bob, cat):
    game = await club.game(["Bob", "Cat", "Ann"], "relay")
    await club.wait(days=14)
    assert (await propose(ann, game, act="boot", seat="Bob"))["waiting_for"] == ["Cat"]
    await club.wait(days=14)
    assert (await ann.get(game))["waiting_for"] == ["Cat"]


async def test_a_list_that_is_taken_back_in_a_pause_ends_no_silence(club, ann, bob, toy):
    game = await toy(clock=WAITING)
    await bob.send(game, 1, "pass")
    await propose(bob, game, act="boot", seat="Ann")
    await club.wait(days=13)
    await ann.post(f"{game}/pause")
    await ann.send(game, 1, "pass")
    await club.wait(days=2)
    await ann.json("DELETE", f"{game}/steps/1/commit")
    await ann.post(f"{game}/resume")
    await club.wait(hours=23)
    assert await standing(club, game) == "playing"
    await club.wait(hours=1)
    assert (await bob.get(game))["winners"] == ["Bob"]


async def test_a_seat_that_waited_for_another_may_take_its_list_back(club, ann, bob, toy):
    game = await toy()
    await bob.send(game, 1, "pass")
    await club.wait(days=20)
    await bob.json("DELETE", f"{game}/steps/1/commit")
    await ann.send(game, 1, "pass")
    assert (await propose(ann, game, act="force", step=1))["waiting_for"] == ["Bob"]


async def test_empty_lists_cannot_hold_a_move_for_ever_where_there_is_no_clock(club, ann, bob):
    game = await club.game(rules="front")
    await ann.send(game, 1, "pass")
    await bob.send(game, 2, "pass")
    await club.wait(days=13)
    await ann.send(game, 3, [])
    assert (await propose(bob, game, act="force", step=4))["waiting_for"] == ["Ann"]
    await club.wait(days=1)
    assert await club.step(game) == 5
    assert (await propose(bob, game, act="boot", seat="Ann"))["waiting_for"] == ["Ann"]


async def test_to_propose_ones_own_return_from_the_bot_needs_nobody(club, ann, bob, toy):
    game = await toy(clock=WAITING)
    await club.wait(days=1)
    await propose(ann, game, act="bot", seat="Bob")
    assert (await propose(bob, game, act="human", seat="Bob"))["state"] == "carried"
