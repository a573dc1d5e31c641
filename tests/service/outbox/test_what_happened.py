"""Mail says what really happened to its reader, what the terms are, and why the game ended."""

import re

import pytest

from tests.harness.club import FACE_OFF, HOLD, TRIO, Caller
from tests.harness.post import heads
from tests.web.surfer import Surfer


def a_day(on_timeout, **more):
    return {"limit": "P1D", "on_timeout": on_timeout, **more}


@pytest.mark.parametrize(
    ("clock", "draft", "words"),
    [
        (a_day("skip"), None, "so you were skipped.\n"),
        (a_day("boot", misses=2), None, "so you were skipped. If you miss the next one too, you"),
        (a_day("bot"), None, "so a bot played for you."),
        (a_day("bot"), 0, "so a bot played for you."),
        (a_day("bot"), 3, "so your saved draft was played."),
    ],
)
async def test_a_late_player_is_told_what_was_done_instead(
    club, ann, bob, toy, clock, draft, words
):
    game = await toy(clock=clock)
    await ann.send(game, 1, "pass")
    if draft is not None:
        await bob.send(game, 1, [{"type": "bid", "coins": draft}], commit=False)
    await club.wait(days=1)
    to_ann, to_bob = [mail for mail in await club.mail() if "Your move" in mail.subject]
    assert f"You missed the deadline of turn 1, {words}" in to_bob.text
    assert "You missed" not in to_ann.text
    for player in (ann, bob):
        await player.send(game, 2, "pass")
    assert "You missed" not in (await club.mail("Bob"))[0].text


async def test_a_skipped_player_is_told_even_if_the_next_move_is_not_theirs(club):
    await club.game(TRIO, "relay", clock=a_day("skip"))
    await club.mail()
    await club.wait(days=1)
    [mail] = [mail for mail in await club.mail("Ann") if "Reminder" not in mail.subject]
    assert "You missed the deadline of turn 1, so you were skipped." in mail.text


async def test_a_missed_span_is_told_of_once(club, ann, toy):
    game = await toy(clock=a_day("skip"), steps_a_turn=3)
    await ann.send(game, 1, "pass")
    await club.wait(hours=23)
    await club.mail()
    await ann.post("/me/vacation", {"days": 1})
    await club.wait(hours=1)
    for step in (2, 3):
        assert await club.mail("Bob") == []
        await ann.send(game, step, "pass")
    [mail] = await club.mail("Bob")
    assert "You missed the deadline of turn 1" in mail.text


async def test_a_forced_step_is_not_called_a_missed_deadline(club, ann, toy):
    game = await toy()
    await ann.send(game, 1, "pass")
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    [mail] = await club.mail("Bob")
    assert "Turn 1 was resolved without waiting for you, so you were skipped." in mail.text


async def test_a_booted_player_is_told_why_and_the_end_gives_its_reason(club, ann, toy):
    game = await toy(TRIO, a_day("boot", misses=2))
    await club.admin.post(f"/admin{game}/boot", {"seat": "Cat"})
    [mail] = await club.mail("Cat")
    assert mail.subject == "[Test] You were booted"
    assert "The admin decided this." in mail.text
    for step in (1, 2):
        await ann.send(game, step, "pass")
        await club.wait(days=1)
    booted, end = [mail for mail in await club.mail("Bob") if "Reminder" not in mail.subject]
    assert "You missed 2 deadlines in a row." in booted.text
    assert "Ann won.\n\nIt ended when Bob was booted." in end.text


async def test_a_replaced_player_is_told_and_given_nothing_of_the_game(club, bob, cat, toy):
    game = await toy()
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": cat.email})
    [mail] = await club.mail("Bob")
    assert "Your seat in Test, Bob, was given to another player." in mail.text
    assert (mail.links, mail.files, mail.message["Reply-To"]) == ([], {}, None)

    await cat.post(f"{game}/substitute")
    await (await club.player("Dan")).post(f"{game}/join")
    assert heads(await club.mail("Cat")) == [("cat", "A substitute has taken your seat")]


async def test_a_guest_who_never_joined_gets_no_more_mail(club, ann, cat):
    game = await club.lobby()
    await club.mail()
    await ann.post(f"{game}/replace", {"seat": "Bob", "email": cat.email})
    assert await club.mail("Bob") == []


TERMS = [
    "Ann (joined",
    "Map: World",
    "Clock: 1 day for each",
    "A missed deadline: you are skipped, and after 3 misses in a row you are booted",
    "Turn limit: the game ends after turn 40 at the latest",
    "No admin of this server is known to hold a seat.",
]


async def test_an_invitation_states_the_terms_in_words(club, bob):
    options = {"turn_limit": 40, "cards": {"spy": {"pieces": 2}}}
    game = await club.lobby(clock=a_day("skip", misses=3), options=options)
    [invitation] = await club.mail()
    assert [term for term in TERMS if term not in invitation.text] == []
    assert not set('{}"_') & set(invitation.text.partition("\nSeats\n")[2])
    await bob.post(f"{game}/join")
    assert TERMS[1] not in (await club.mail("Bob"))[0].text


async def test_a_seated_games_first_mail_states_them_once(club, ann, bob):
    seats = [{"name": one.name, "email": one.email} for one in (ann, bob)]
    new = {"name": "Test", "rules": "conquest", "seats": seats, "seated": True}
    new |= {"clock": a_day("skip", misses=3), "options": {**FACE_OFF, "turn_limit": 40}}
    await club.admin.post("/games", new)
    [first] = await club.mail("Bob")
    assert [term for term in TERMS if term not in first.text] == []
    await club.wait(days=1)
    assert TERMS[1] not in (await club.mail("Bob"))[-1].text


@pytest.mark.settings(admin_email="Root <CAT@club.test>")
async def test_the_terms_name_the_seats_that_an_admin_holds(club, bob, cat):
    await Surfer(club).sign_in_as_admin()
    root = await club.admin.post("/admin/players/admin/token")
    seats = [
        {"name": "Root", "me": True},
        *({"name": p.name, "email": p.email} for p in (bob, cat)),
    ]
    new = {"name": "Test", "rules": "relay", "seats": seats}
    await Caller(club.http, root["token"]).post("/games", new)
    assert "An admin of this server plays as Root and Cat." in (await club.mail("Bob"))[0].text


async def test_the_last_turn_says_so_and_the_end_gives_the_limit_as_its_reason(club, ann, bob):
    game = await club.game(options={**FACE_OFF, "turn_limit": 2})
    for step in (1, 2):
        assert ("This is the last turn" in (await club.mail("Ann"))[-1].text) == (step == 2)
        for player in (ann, bob):
            await player.send(game, step, HOLD[player.name])
    assert "The turn limit was reached" in (await club.mail("Ann"))[0].text
    page = Surfer(club)
    await page.sign_in(ann)
    assert "The turn limit was reached" in (await page.get(game)).words(".result")


@pytest.mark.parametrize("rules", ["front", "regimes"])
async def test_a_scenarios_length_is_its_turn_limit(club, rules):
    await club.lobby(rules=rules)
    [invitation] = await club.mail()
    assert re.search(
        r"\nScenario: [A-Z].*Turn limit: the game ends after turn \d", invitation.text, re.S
    )


async def test_an_end_from_outside_says_whose_doing_it_was(club, bob, toy):
    ended, given_up = await toy(), await toy()
    await club.admin.post(f"/admin{ended}/end", {"winners": ["Ann"]})
    await bob.post(f"{given_up}/surrender")
    first, second = await club.mail("Ann")
    assert "The admin ended it." in first.text
    assert "It ended when Bob surrendered." in second.text
