"""A player chooses how much mail a game sends, and a game against bots waits until they leave."""

import pytest

from tests.harness.club import TRIO, statuses
from tests.harness.post import ADDRESS, answer, heads
from tests.web.surfer import Surfer

BOOT = {"limit": "P1D", "on_timeout": "boot"}
WITH_A_BOT = "Ann", {"name": "Bot", "bot": True}


@pytest.fixture(autouse=True)
def told_only_by_mail(club):
    club.everyone_is_told = False


async def choose(player, game, mail, status=None):
    return await player.json("PUT", f"{game}/mail", {"mail": mail}, status)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (
            "all",
            ["Message", "The admin paused", "The admin resumed", "Your move", "Remi", "Game over"],
        ),
        ("turns", ["Your move", "Remi", "Game over"]),
        ("none", []),
    ],
)
async def test_each_choice_gets_its_mail(club, ann, bob, toy, choice, expected):
    game, got = await toy(), []
    assert (await choose(bob, game, choice))["mail"] == choice
    assert (await ann.get(game))["mail"] == "all"
    await bob.send(game, 1, "pass")
    await ann.post(f"{game}/messages", {"text": "Hello"})
    await club.admin.post(f"/admin{game}/pause")
    await club.admin.post(f"/admin{game}/resume")
    got += await club.mail("Bob")
    await ann.send(game, 1, "pass")
    got += await club.mail("Bob")
    await club.wait(days=3)
    got += await club.mail("Bob")
    await ann.post(f"{game}/surrender")
    got += await club.mail("Bob")
    subjects = [subject for _, subject in heads(got)]
    assert len(subjects) == len(expected), subjects
    assert all(map(str.startswith, subjects, expected)), subjects


async def test_only_my_turns_leaves_out_copies_but_not_what_needs_me(club, ann, cat):
    game = await club.game(TRIO, "relay", options={"copy_to_all": True})
    await club.mail()
    await choose(cat, game, "turns")
    await ann.request("PUT", f"{game}/steps/1/save?filename=a.sav", content=b"one")
    assert await club.mail("Cat") == []
    await ann.post(f"{game}/proposals", {"act": "end"})
    [mail] = await club.mail("Cat")
    assert "end the game" in mail.text


async def test_a_player_with_no_mail_is_told_at_once_and_gains_nothing_by_switching(
    club, ann, bob, toy
):
    game = await toy(clock=BOOT)
    await choose(bob, game, "none")
    for player in (ann, bob):
        await player.send(game, 1, "pass")
    await ann.send(game, 2, "pass")
    await club.wait(hours=23)
    await choose(bob, game, "all")
    await club.wait(hours=1)
    assert statuses(await ann.get(game)) == ["joined", "booted"]


async def test_turning_mail_off_keeps_the_extra_time_that_was_owed(club, ann, bob, toy):
    game = await club.game(rules="toy", clock=BOOT)
    await ann.send(game, 1, "pass")
    await club.wait(days=2)
    await choose(bob, game, "none")
    assert not any("Your move" in mail.subject for mail in await club.mail("Bob"))
    await club.wait(hours=23)
    assert statuses(await ann.get(game)) == ["joined", "joined"]
    await club.wait(hours=1)
    assert statuses(await ann.get(game)) == ["joined", "booted"]


async def test_the_choice_is_made_on_the_page_and_is_no_substitutes(club, ann, bob, cat, toy):
    game, surfer = await club.game(rules="toy"), Surfer(club)
    page = await surfer.take_seat("Bob")
    await page.press("Save my choice", {"mail": "lots"}, 422)
    page = await page.press("Save my choice", {"mail": "none"})
    assert "Mail: none" in page.words("#mail")
    await choose(bob, game, "lots", 422)
    await choose(cat, game, "none", 404)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": cat.email})
    assert {to for to, _ in heads(await club.mail())} == {"ann", "cat"}
    assert (await cat.get(game))["mail"] == "all"


async def test_a_game_against_bots_mails_only_once_its_player_is_away(club, ann, toy):
    game = await toy(WITH_A_BOT)
    await ann.send(game, 1, "pass")
    assert len(await club.mail()) == 1  # She has not looked at the game yet.
    for step in range(2, 7):
        await club.wait(minutes=4)
        await ann.send(game, step, "pass")
        assert await club.mail() == []
    await club.wait(minutes=9)
    await ann.get(f"{game}/view")
    await club.wait(minutes=9)
    assert await club.mail() == []
    await club.wait(minutes=1)
    assert heads(await club.mail()) == [("ann", "Your move: turn 7 (bidding)")]


async def test_such_a_game_that_is_made_in_a_browser_holds_its_first_mail_too(club, ann):
    await (await Surfer(club).sign_in(ann)).press("Play a bot at Conquest")
    assert await club.mail() == []
    await club.wait(minutes=10)
    assert len(await club.mail()) == 1


async def test_mail_that_waited_shows_where_its_reader_left_off(club, ann):
    game = await club.game(WITH_A_BOT, "front")
    await ann.get(f"{game}/view")
    await ann.send(game, await club.step(game), "end phase")
    await club.wait(minutes=10)
    [mail] = await club.mail()
    assert mail.subject == f"[Test] Your move: turn 1 ({(await ann.get(game))['phase']})"


async def test_mail_that_waits_comes_with_most_of_a_short_clock_left(club, ann, toy):
    game = await club.game(WITH_A_BOT, "toy", clock={"limit": "PT8M", "on_timeout": "boot"})
    await ann.get(f"{game}/view")
    assert await club.mail() == []
    await club.wait(minutes=2)
    assert heads(await club.mail()) == [("ann", "Your move: turn 1 (bidding)")]


@pytest.mark.settings(reply_address=ADDRESS)
async def test_a_player_who_answers_by_mail_is_not_kept_waiting(club, ann, toy):
    game = await club.game(WITH_A_BOT, "toy")
    [mail] = await club.mail()
    await ann.get(f"{game}/view")
    assert ("ann", "Your move: turn 2 (bidding)") in heads(await answer(club, mail, "pass"))


async def test_looking_at_a_game_with_people_in_it_never_silences_it(club, ann, bob, toy):
    game = await toy((*WITH_A_BOT, "Bob"))
    for player in (bob, ann):
        await player.get(f"{game}/view")
        await player.send(game, 1, "pass")
    assert [to for to, _ in heads(await club.mail())] == ["ann", "bob"]
