"""Time banks, and how each thing that moves a deadline meets one."""

from datetime import datetime, timedelta

import pytest

from tests.harness.club import FACE_OFF, HOLD, TRIO, statuses
from tests.harness.post import act, on_one_database, reply_to
from tests.harness.votes import agree, propose
from turnpost.service.inbox import receive

BANK = {"start": "P3D", "increment": "P1D", "cap": "P7D"}
BOOT, SKIP, WAIT = ({"bank": BANK, "on_timeout": late} for late in ("boot", "skip", "wait"))
HOUR = timedelta(hours=1)


async def banks(club, game):
    """In hours."""
    return [seat["bank"] / 3600 for seat in (await club.admin.get(game))["seats"]]


async def hours_left(club, game):
    deadlines = [seat["deadline"] for seat in (await club.admin.get(game))["seats"]]
    return [at and (datetime.fromisoformat(at) - club.now) / HOUR for at in deadlines]


async def play(club, game, *players):
    step = await club.step(game)
    for player in players:
        await player.send(game, step, [])


async def upload(club, game, player):
    step = await club.step(game)
    named = {"params": {"filename": "a.sav"}, "content": f"step {step}".encode()}
    await player.request("PUT", f"{game}/steps/{step}/save", **named)
    return step


async def take_back(player, game, step, status=None):
    return await player.json("DELETE", f"{game}/steps/{step}/commit", status=status)


@pytest.fixture
async def uneven(club, ann, bob, toy):
    """Starts a game in whose second turn Ann has 96 hours, and Bob 48."""

    async def start(clock=SKIP):
        game = await toy(clock=clock, turns=50)
        await play(club, game, ann)
        await club.wait(days=2)
        await play(club, game, bob)
        await club.mail()
        return game

    return start


async def test_each_seat_has_its_own_bank_and_deadline(club, ann, bob, uneven):
    game = await uneven(BOOT)
    assert await banks(club, game) == await hours_left(club, game) == [96, 48]
    assert await club.time_left(game) == 48 * HOUR
    await play(club, game, bob)
    assert await club.time_left(game) == 96 * HOUR
    await club.wait(hours=95)
    assert (await club.admin.get("/admin/status"))["overdue_steps"] == 0
    assert statuses(await ann.get(game)) == ["joined", "joined"]
    await club.wait(hours=1)
    assert statuses(await ann.get(game)) == ["booted", "joined"]


@on_one_database
async def test_a_bank_stops_at_its_cap_and_a_miss_leaves_the_increment(club, ann, bob, toy):
    game = await toy(clock=SKIP, turns=50)
    for _ in range(5):
        await play(club, game, ann, bob)
    assert await banks(club, game) == [168, 168]
    await play(club, game, ann)
    await club.wait(days=7)
    assert await banks(club, game) == [168, 24]


@on_one_database
@pytest.mark.parametrize(
    ("clock", "cause"),
    [
        ({"bank": BANK, "limit": "P1D"}, "only one"),
        ({"bank": BANK | {"cap": "P2D"}}, "cap can't be less"),
        ({"bank": BANK | {"increment": "P8D"}}, "cap can't be less"),
        ({"bank": {"start": "P3D"}}, "increment"),
    ],
)
async def test_a_bank_that_makes_no_sense_is_refused(ann, clock, cause):
    seats = [{"name": "Ann", "me": True}, {"name": "Bot", "bot": True}]
    new = {"name": "Test", "rules": "conquest", "seats": seats, "clock": clock}
    assert cause in str(await ann.post("/games", new, 422))


@on_one_database
async def test_taking_a_commit_back_earns_nothing_and_springs_no_trap(club, ann, bob, uneven):
    game = await uneven(BOOT)
    for _ in range(3):
        await club.wait(hours=4)
        await play(club, game, bob)
        await club.wait(hours=20)
        await take_back(bob, game, 2)
    assert await hours_left(club, game) == [24, 36]
    await play(club, game, ann, bob)
    assert await banks(club, game) == [48, 60]


async def test_a_file_that_is_taken_back_gives_back_its_increment(club, ann, bob):
    game = await club.game(rules="relay", clock=BOOT)
    for left in (62, 52, 42):
        await club.wait(hours=10)
        step = await upload(club, game, ann)
        assert await banks(club, game) == [left + 24, 72]
        await club.wait(hours=30)
        await take_back(ann, game, step)
        assert await banks(club, game) == [left, 72]
        assert await hours_left(club, game) == [left, None]


@on_one_database
@pytest.mark.parametrize(("used", "kept"), [(1, 71), (70, 24)])
async def test_a_file_to_oneself_saves_no_time_up(club, ann, used, kept):
    game = await club.game(rules="relay", clock=BOOT)
    await club.wait(hours=used)
    await ann.request("PUT", f"{game}/steps/1/save?filename=a&next=Ann", content=b"mine")
    assert await hours_left(club, game) == [kept, None]


@on_one_database
async def test_with_an_empty_bank_nothing_is_taken_back(club, ann, bob):
    game = await club.game(rules="relay", clock=BOOT)
    await club.admin.post(f"{game}/extend", {"step": 1, "by": "P1D"})
    await club.wait(hours=80)
    step = await upload(club, game, ann)
    assert "no time left" in (await take_back(ann, game, step, 409))["detail"]
    assert await banks(club, game) == [24, 72]


@on_one_database
async def test_a_span_earns_one_increment_and_keeps_its_extension(club, ann, bob, toy):
    game = await toy(clock=SKIP, turns=50, steps_a_turn=3)
    await club.admin.post(f"{game}/extend", {"step": 1, "by": "PT5H"})
    for _ in range(2):
        await club.wait(hours=10)
        await play(club, game, ann)
        await club.wait(hours=5)
        await play(club, game, bob)
    assert await banks(club, game) == [72, 72]
    assert await hours_left(club, game) == [57, 47]
    await play(club, game, ann, bob)
    assert await banks(club, game) == await hours_left(club, game) == [76, 66]


@on_one_database
async def test_an_extension_gives_a_skipped_seat_its_time_from_now(club, ann, bob, uneven):
    game = await uneven()
    await club.wait(hours=60)
    assert await hours_left(club, game) == [36, None]
    await ann.post(f"{game}/extend", {"step": 2, "by": "PT6H"})
    assert await hours_left(club, game) == [42, 6]
    await play(club, game, ann, bob)
    assert await banks(club, game) == [60, 24]


@on_one_database
async def test_quiet_hours_put_off_the_timeout_but_fill_no_bank(club, ann, bob, uneven):
    game = await uneven(BOOT)
    await bob.json("PATCH", "/me", {"quiet_hours": {"start": "08:00", "end": "16:00"}})
    assert await hours_left(club, game) == [96, 56]
    await club.wait(hours=55)
    await play(club, game, bob)
    await take_back(bob, game, 2, 409)
    await play(club, game, ann)
    assert await banks(club, game) == [65, 24]


@on_one_database
async def test_an_outage_that_no_worker_has_counted_yet_is_free(club, ann, bob, toy):
    game = await toy(clock=BOOT, turns=50)
    await club.wait(hours=1)
    club.now += 50 * HOUR
    await play(club, game, ann, bob)
    assert await banks(club, game) == [95, 95]
    await club.work()


@on_one_database
async def test_a_bank_starts_when_its_player_is_told_and_only_once(club, ann, bob, toy):
    club.everyone_is_told = False
    game = await club.game(rules="toy", clock=BOOT, options={"turns": 50})
    await ann.get(f"{game}/view")
    await club.wait(hours=30)
    await club.mail()
    await club.wait(hours=2)
    await play(club, game, bob)
    await take_back(bob, game, 1)
    await club.wait(hours=3)
    await play(club, game, ann, bob)
    assert await banks(club, game) == [61, 91]


@on_one_database
@pytest.mark.settings(reply_address="turns@club.test")
async def test_a_reply_stops_the_bank_when_it_reached_the_mailbox(club, ann, bob):
    game = await club.game(clock=BOOT, options=FACE_OFF)
    reply = reply_to((await club.mail("Bob"))[-1], HOLD["Bob"])
    await ann.send(game, 1, HOLD["Ann"])
    await club.wait(hours=30)
    await receive.store_message(club.server, reply, arrived_at=club.now - 28 * HOUR)
    await act(club)
    await club.work()
    assert await banks(club, game) == [96, 94]


@on_one_database
async def test_a_rewind_undoes_the_open_span_and_a_new_clock_starts_all(club, ann, bob, uneven):
    game = await uneven()
    await club.wait(hours=10)
    await play(club, game, ann)
    await agree(await propose(ann, game, act="rewind", to_turn=1), bob)
    assert await banks(club, game) == await hours_left(club, game) == [96, 48]
    shorter = {"bank": BANK | {"start": "PT30H"}}
    proposal = await propose(ann, game, act="clock", clock=shorter)
    assert "a time bank of 1 day 6 hours, which gains 1 day after each move" in proposal["text"]
    await agree(proposal, bob)
    assert await banks(club, game) == await hours_left(club, game) == [30, 30]
    await club.admin.post(f"/admin{game}/clock", {"clock": {"limit": "PT5H"}})
    assert await hours_left(club, game) == [5, 5]
    assert [seat["bank"] for seat in (await ann.get(game))["seats"]] == [None, None]


@on_one_database
async def test_a_substitute_has_a_full_start_and_the_others_no_more(club, bob, cat, uneven):
    game = await uneven()
    await club.wait(hours=40)
    await bob.post(f"{game}/substitute")
    await cat.post(f"{game}/join")
    assert await hours_left(club, game) == [56, 72]


@on_one_database
async def test_a_seat_that_leaves_changes_no_other_bank(club, ann, bob, cat):
    game = await club.game(TRIO, "relay", clock=BOOT)
    await club.wait(hours=10)
    await cat.post(f"{game}/surrender")
    assert (await banks(club, game))[:2] == [72, 72]
    await ann.post(f"{game}/surrender")
    assert (await bob.get(game))["winners"] == ["Bob"]


@on_one_database
async def test_each_seat_is_reminded_by_its_own_deadline(club, uneven):
    await uneven(WAIT)
    reminded = {}
    for hour in range(12, 133, 12):
        await club.wait(hours=12)
        for mail in await club.mail():
            reminded.setdefault(mail.to[:3], []).append(hour)
    assert reminded == {"bob": [36, 120], "ann": [72]}


@on_one_database
async def test_mail_gives_the_terms_and_the_readers_own_time(club, ann, bob):
    game = await club.game(clock=BOOT, options=FACE_OFF)
    first = " ".join(" ".join(mail.text for mail in await club.mail("Bob")).split())
    assert "a time bank of 3 days, which gains 1 day after each move, up to 7 days" in first
    await ann.send(game, 1, HOLD["Ann"])
    await club.wait(hours=36)
    await bob.send(game, 1, HOLD["Bob"])
    mails = {mail.to[:3]: mail.text for mail in await club.mail()}
    assert "Deadline: Sun 10 Mar 2030, 00:00" in mails["ann"] and "held 4 days" in mails["ann"]
    assert "Deadline: Fri 8 Mar 2030, 12:00" in mails["bob"]
    assert "held 2 days 12 hours" in mails["bob"]


@on_one_database
@pytest.mark.parametrize("rules", ["regimes", "front"])
async def test_a_move_of_several_steps_is_one_span(club, ann, bob, rules):
    game = await club.game(rules=rules, clock=BOOT)
    [name] = (await ann.get(game))["waiting_for"]
    mover = club.players[name]
    await club.wait(hours=5)
    await (mover.post(f"{game}/begin") if rules == "regimes" else play(club, game, mover))
    assert await banks(club, game) == [72, 72]
    await club.wait(hours=5)
    await mover.send(game, 2, "pass")
    assert await banks(club, game) == [86 if seat == name else 72 for seat in ("Ann", "Bob")]
