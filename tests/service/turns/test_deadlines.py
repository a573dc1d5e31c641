from datetime import timedelta

from tests.harness.club import TRIO, statuses
from tests.harness.holds import At
from tests.harness.toy import bids
from turnpost.service.turns import deadlines

DAY = timedelta(days=1)
EVENINGS = {"schedule": {"at": "20:00", "time_zone": "Europe/Berlin"}, "on_timeout": "skip"}


def a_day(on_timeout, **more):
    return {"limit": "P1D", "on_timeout": on_timeout, **more}


async def test_the_first_deadline_counts_from_the_start(club, bob, toy):
    game = await club.lobby(rules="toy", clock=a_day("boot"))
    await club.wait(days=5)
    assert (await bob.get(game))["deadline"] is None
    await bob.post(f"{game}/join")
    assert await club.time_left(game) == DAY


async def test_by_default_a_late_seat_is_waited_for(club, ann, bob, toy):
    game, unclocked = await toy(clock={"limit": "PT1S"}), await toy()
    await ann.send(game, 1, "pass")
    await club.wait(days=400)
    assert (await ann.get(game))["waiting_for"] == ["Bob"]
    assert (await ann.get(unclocked))["deadline"] is None
    await bob.send(game, 1, "pass")
    assert await club.step(game) == 2


async def test_a_late_seat_is_skipped_at_the_deadline_and_not_before(club, ann, toy):
    game = await toy(clock=a_day("skip"))
    await ann.send(game, 1, [])
    await club.wait(days=1, seconds=-1)
    assert await club.step(game) == 1
    await club.wait(seconds=1)
    events = (await ann.get(f"{game}/steps/1/report"))["events"]
    assert [e["seat"] for e in events if e["kind"] == "timeout"] == ["Bob"]
    assert [seat["misses"] for seat in (await ann.get(game))["seats"]] == [0, 1]
    assert await club.time_left(game) == DAY


async def test_a_valid_draft_counts_at_the_deadline_and_an_unfinished_one_does_not(
    club, ann, bob, cat, toy
):
    game = await toy(TRIO, a_day("boot"))
    await ann.send(game, 1, "pass")
    await bob.send(game, 1, [{"type": "bid", "coins": 7}], commit=False)
    await cat.send(game, 1, [{"type": "bid", "coins": 0}], commit=False)
    await club.wait(days=1)
    assert statuses(await ann.get(game)) == ["joined", "joined", "booted"]
    assert await bids(bob, game, 1) == {"Bob": 7}
    assert "The server booted Cat." in await club.log(game)
    assert any("booted" in mail.text for mail in await club.mail("Cat"))


async def test_only_misses_in_a_row_add_up_to_a_boot(club, ann, bob, toy):
    game = await toy(clock=a_day("skip", misses=2))
    for step, players in enumerate([[ann], [ann, bob], [ann], [ann]], 1):
        assert (await ann.get(game))["status"] == "playing"
        for player in players:
            await player.send(game, step, "pass")
        if bob not in players:
            await club.wait(days=1)
    ended = await ann.get(game)
    assert (ended["winners"], statuses(ended)) == (["Ann"], ["joined", "booted"])


async def test_a_game_that_everyone_has_left_has_no_winner(club, ann, toy):
    game = await toy(clock=a_day("boot"))
    await club.wait(days=1)
    ended = await ann.get(game)
    assert (ended["winners"], ended["reason"]) == ([], "abandoned")


async def test_a_bot_stands_in_for_one_step_only(club, ann, bob, toy):
    game = await toy(clock=a_day("bot"))
    await ann.send(game, 1, "pass")
    await club.wait(days=1)
    assert (await bids(bob, game, 1))["Bob"] in {1, 2, 3}
    assert (await bob.get(game))["waiting_for"] == ["Ann", "Bob"]


async def test_a_clock_that_the_rules_cannot_honour_is_refused(ann, bob):
    seats = [{"name": "Ann", "me": True}, {"name": "Bob", "email": bob.email}]
    for rules, choice, code in [("relay", "bot", "no_bot"), ("battle", "skip", "cannot_skip")]:
        new = {"name": "G", "rules": rules, "seats": seats, "clock": a_day(choice)}
        assert (await ann.post("/games", new, 422))["errors"][0]["code"] == code


async def test_a_span_has_one_deadline_and_costs_one_miss(club, ann, bob, toy):
    game = await toy(clock=a_day("skip"), steps_a_turn=3)
    await club.wait(hours=10)
    await ann.send(game, 1, "pass")
    await bob.send(game, 1, "pass")
    assert await club.time_left(game) == timedelta(hours=14)
    await club.wait(hours=14)
    now = await ann.get(game)
    assert (now["step"], [seat["misses"] for seat in now["seats"]]) == (4, [1, 1])
    assert await club.time_left(game) == DAY


async def test_a_turn_that_was_never_begun_is_skipped_or_begun_by_the_bot(club, bob, toy):
    skipping = await toy(clock=a_day("skip"), gated=True)
    standing_in = await toy(clock=a_day("bot"), gated=True)
    await club.wait(days=1)
    assert (await bob.get(skipping))["waiting_for"] == ["Ann"]
    assert await club.step(standing_in) == 2
    assert (await bob.get(standing_in))["must_begin"] is False


async def test_a_schedule_never_resolves_early_and_follows_the_local_clock(club, ann, bob, toy):
    await club.wait(days=25, hours=-2)
    game = await toy(clock=EVENINGS)
    await bob.json("PATCH", "/me", {"quiet_hours": {"start": "17:00", "end": "23:00"}})
    await bob.post("/me/vacation", {"days": 9})
    shown = []
    for step in (1, 2, 3):
        shown.append((await ann.get(game))["deadline"])
        for player in (ann, bob) if step < 3 else (ann,):
            await player.send(game, step, "pass")
        await club.wait(seconds=(await club.time_left(game)).total_seconds() - 1)
        assert await club.step(game) == step
        await club.wait(seconds=1)
    assert await club.step(game) == 4
    assert shown == ["2030-03-29T19:00:00Z", "2030-03-30T19:00:00Z", "2030-03-31T18:00:00Z"]


async def test_quiet_hours_put_off_only_that_seat_and_only_once(club, ann, bob, toy):
    game = await toy(TRIO, a_day("boot"))
    tokyo = {"time_zone": "Asia/Tokyo", "quiet_hours": {"start": "20:00", "end": "06:00"}}
    await bob.json("PATCH", "/me", tokyo)
    await ann.send(game, 1, "pass")
    await club.wait(days=1)
    assert statuses(await ann.get(game)) == ["joined", "joined", "booted"]
    await club.wait(hours=9, minutes=59)
    assert (await ann.get(game))["waiting_for"] == ["Bob"]
    await bob.json("PATCH", "/me", {"quiet_hours": {"start": "06:00", "end": "16:00"}})
    await club.wait(minutes=1)
    assert (await ann.get(game))["winners"] == ["Ann"]


async def test_a_vacation_holds_the_timeout_off_where_the_game_honours_it(club, ann, bob, toy):
    kind, strict = await toy(clock=a_day("skip")), await toy(clock=a_day("boot", vacations=False))
    for game in (kind, strict):
        await ann.send(game, 1, "pass")
    await bob.post("/me/vacation", {"days": 10})
    await club.wait(days=3)
    assert (await ann.get(strict))["winners"] == ["Ann"]
    assert (await bob.json("DELETE", "/me/vacation"))["vacation_days_left"] == 18
    await club.wait(hours=23)
    assert await club.step(kind) == 1
    await club.wait(hours=1)
    assert await club.step(kind) == 2


async def test_vacation_days_run_out_and_come_back_after_a_year(club, bob):
    await bob.post("/me/vacation", {"days": 22}, 409)
    await bob.post("/me/vacation", {"days": 21})
    await club.wait(days=22)
    assert "0 of 21" in (await bob.post("/me/vacation", {"days": 1}, 409))["detail"]
    await club.wait(days=365)
    assert (await bob.get("/me"))["vacation_days_left"] == 21


async def test_taking_a_commit_back_gains_no_time(club, ann, bob, cat, toy):
    game = await toy(TRIO, a_day("skip"))
    await cat.post("/me/vacation", {"days": 1})
    await ann.send(game, 1, "pass")
    await bob.send(game, 1, "bid 4")
    await club.wait(days=1, minutes=1)
    await bob.json("DELETE", f"{game}/steps/1/commit")
    await cat.send(game, 1, "pass")
    await club.work()
    assert await bids(bob, game, 1) == {"Bob": 4}


async def test_a_file_cannot_be_taken_back_for_ever_to_restart_the_clock(club, ann):
    game = await club.game(rules="relay", clock=a_day("boot"))
    for status in (200, 200, 200, 409):
        path = f"{game}/steps/{await club.step(game)}"
        await ann.request("PUT", f"{path}/save?filename=a.sav", content=b"turn one")
        await ann.json("DELETE", f"{path}/commit", None, status)
    assert (await ann.get(game))["waiting_for"] == ["Bob"]


async def extension_mails(club):
    return [mail for mail in await club.mail("Bob") if "extended" in mail.subject]


async def test_an_extension_saved_before_the_timeout_keeps_the_step_open(club, ann, toy, hold):
    game = await toy(clock=a_day("skip"))
    await club.pass_time(days=1)
    timeout = await hold(deadlines.process_due_game(club.server), At.WRITE)
    await ann.post(f"{game}/extend", {"step": 1, "by": "P2D"})
    await timeout.finish()
    assert len(await extension_mails(club)) == 1
    assert (await club.step(game), await club.time_left(game)) == (1, 2 * DAY)
    assert [seat["misses"] for seat in (await ann.get(game))["seats"]] == [0, 0]


async def test_an_extension_that_the_timeout_overtakes_is_refused(club, ann, toy, hold):
    game = await toy(clock=a_day("skip"))
    extension = await hold(ann.post(f"{game}/extend", {"step": 1, "by": "P2D"}, 409), At.WRITE)
    await club.pass_time(days=1)
    assert await deadlines.process_due_game(club.server)
    await extension.finish()
    assert await extension_mails(club) == []
    assert (await club.step(game), await club.time_left(game)) == (2, DAY)


async def test_a_commit_saved_before_the_timeout_is_played_and_is_no_miss(
    club, ann, bob, toy, hold
):
    game = await toy(clock=a_day("boot"))
    await ann.send(game, 1, "pass")
    await club.pass_time(days=1)
    timeout = await hold(deadlines.process_due_game(club.server), At.WRITE)
    await bob.send(game, 1, "bid 7")
    await timeout.finish()
    await club.work()
    assert statuses(await ann.get(game)) == ["joined", "joined"]
    assert await bids(bob, game, 1) == {"Bob": 7}


async def test_a_commit_that_the_timeout_overtakes_is_refused(club, ann, bob, toy, hold):
    game = await toy(clock=a_day("skip"))
    await ann.send(game, 1, "pass")
    commit = await hold(bob.send(game, 1, "bid 7", 409), At.WRITE)
    await club.pass_time(days=1)
    assert await deadlines.process_due_game(club.server)
    await commit.finish()
    await club.work()
    assert await bids(bob, game, 1) == {}
    assert [seat["misses"] for seat in (await ann.get(game))["seats"]] == [0, 1]


async def test_a_draft_saved_before_the_timeout_is_played_and_is_no_miss(club, ann, bob, toy, hold):
    game = await toy(clock=a_day("boot"))
    await ann.send(game, 1, "pass")
    await club.pass_time(days=1)
    timeout = await hold(deadlines.process_due_game(club.server), At.WRITE)
    await bob.send(game, 1, [{"type": "bid", "coins": 7}], commit=False)
    await timeout.finish()
    await club.work()
    assert statuses(await ann.get(game)) == ["joined", "joined"]
    assert await bids(bob, game, 1) == {"Bob": 7}
