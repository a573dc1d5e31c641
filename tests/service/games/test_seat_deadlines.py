"""Everyone is shown the deadline that a seat really has."""

from datetime import timedelta

import pytest

from tests.harness.club import TRIO
from tests.service.turns.test_banks import banks, hours_left
from tests.web.surfer import Surfer
from turnpost.service.common import outages

WAIT = {"limit": "P1D"}
BANK = {"bank": {"start": "P1D", "increment": "PT1H", "cap": "P7D"}}


def own(game):
    return [(seat["deadline"], seat["put_off_by"]) for seat in game["seats"]]


async def overdue(club):
    return (await club.admin.get("/admin/status"))["overdue_steps"]


async def test_a_player_on_vacation_is_not_overdue_until_their_own_deadline(club, ann, bob, toy):
    game = await toy(clock=WAIT)
    await ann.send(game, 1, "pass")
    await bob.post("/me/vacation", {"days": 10})
    await club.wait(days=2)
    for reader in (ann, bob, club.admin):
        shown = await reader.get(game)
        assert (shown["deadline"], shown["due"]) == ("2030-03-05T12:00:00Z", "2030-03-15T12:00:00Z")
        assert own(shown) == [(None, []), ("2030-03-15T12:00:00Z", ["vacation"])]
    assert await overdue(club) == 0
    [reminder] = await club.mail("Bob")
    assert "15 Mar 2030, 12:00 (UTC), with extra time since your clock stops" in reminder.text

    player, admin = Surfer(club), Surfer(club)
    await player.sign_in(ann)
    await admin.sign_in_as_admin()
    page = await player.get(game)
    assert "Due Fri 15 Mar" in page.words("#standing")
    assert "Vacation Due Fri 15 Mar" in page.words("#players")
    assert not page.tree.css(".chip.bad")
    assert "Due in 9 days" in (await player.get("/")).words()
    assert "due in 9 days" in (await admin.get("/admin/games")).words().lower()
    assert "Due Fri 15 Mar" in (await admin.get(f"/admin{game}")).words()

    await club.wait(days=9, seconds=1)
    assert await overdue(club) == 1
    assert "Overdue" in (await player.get(game)).words("#players")


@pytest.mark.parametrize("clock", [WAIT, BANK])
async def test_a_vacation_stops_only_a_clock_that_is_running(club, ann, bob, toy, clock):
    game, other = await toy(clock=clock), await toy(clock=clock)
    await bob.post("/me/vacation", {"days": 4})
    await club.admin.post(f"/admin{game}/pause")
    await club.wait(days=2)
    await club.admin.post(f"/admin{game}/resume")
    assert await hours_left(club, game) == [24, 24 + 48]
    for _ in range(2):
        club.now += timedelta(hours=12)
        await outages.heartbeat(club.server)
    assert await hours_left(club, game) == [24, 24 + 24]
    assert (await hours_left(club, other))[1] == 24 + 24


async def test_a_vacation_is_no_reason_for_more_extra_time(club, ann, bob, toy):
    club.everyone_is_told = False
    game = await club.game(rules="toy", clock=WAIT)
    await bob.post("/me/vacation", {"days": 1})
    await club.wait(days=2)
    await bob.get(f"{game}/view")
    assert own(await bob.get(game))[1] == ("2030-03-07T12:00:00Z", ["late_mail"])


async def test_a_bank_is_spared_once_for_an_outage_that_no_worker_has_counted(club, ann, bob, toy):
    game = await toy(clock=BANK)
    await ann.send(game, 1, "pass")
    await club.wait(hours=10)
    await bob.post("/me/vacation", {"days": 1})
    club.now += timedelta(hours=5)
    await bob.send(game, 1, "pass")
    assert await banks(club, game) == [25, 15]


async def test_a_step_is_overdue_if_any_seat_is(club, ann, bob, cat, toy):
    game = await toy(TRIO, WAIT)
    await bob.post("/me/vacation", {"days": 10})
    await cat.json("PATCH", "/me", {"quiet_hours": {"start": "11:00", "end": "13:00"}})
    await club.wait(days=1, minutes=1)
    assert await overdue(club) == 1
    await ann.send(game, 1, "pass")
    assert await overdue(club) == 0
    assert own(await ann.get(game))[2] == ("2030-03-05T14:00:00Z", ["quiet_hours"])
    assert (await ann.get(game))["due"] == "2030-03-05T14:00:00Z"
    assert (await bob.get(game))["due"] == "2030-03-15T12:00:00Z"


async def test_when_a_player_first_looked_is_not_given_away(club, ann, bob, toy):
    club.everyone_is_told = False
    game = await club.game(rules="toy", clock=WAIT)
    await club.wait(hours=5)
    before = await ann.get(game)
    await bob.get(f"{game}/view")
    assert await ann.get(game) == before
    assert own(await bob.get(game))[1] == ("2030-03-05T17:00:00Z", ["late_mail"])
    await club.wait(hours=19)
    assert own(await ann.get(game))[1] == ("2030-03-05T17:00:00Z", ["late_mail"])


async def test_extra_time_never_takes_the_quiet_hours_away(club, ann, bob, toy):
    club.everyone_is_told = False
    await bob.json("PATCH", "/me", {"quiet_hours": {"start": "05:00", "end": "13:00"}})
    game = await club.game(rules="toy", clock={**WAIT, "on_timeout": "skip"})
    await ann.send(game, 1, "pass")
    await club.wait(hours=2)
    assert "Deadline: Tue 5 Mar 2030, 20:00" in (await club.mail("Bob"))[-1].text
    await club.wait(days=1, hours=5, minutes=59)
    assert await club.step(game) == 1
    await club.wait(minutes=1)
    assert await club.step(game) == 2


async def test_a_turn_mail_that_takes_a_moment_to_go_was_not_held_up(club, ann):
    club.everyone_is_told = False
    await club.game(rules="relay", clock=WAIT)
    await club.wait(seconds=1)
    [mail] = await club.mail("Ann")
    assert "Deadline: Tue 5 Mar 2030, 12:00 (UTC)\n" in mail.text
