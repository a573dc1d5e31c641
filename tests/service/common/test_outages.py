from datetime import timedelta

from turnpost.mail.smtp_errors import ServerFault
from turnpost.service.common import outages
from turnpost.service.outbox import send_mail

BOOTING = {"limit": "P1D", "on_timeout": "boot"}


class DeadRelay:
    async def send(self, envelope_from, to, raw):
        raise ServerFault("the relay is away")


async def test_after_two_days_down_nobody_is_booted_and_nothing_stale_goes_out(club, ann, toy):
    game = await toy(clock=BOOTING)
    await ann.send(game, 1, "pass")
    await club.wait(hours=4)
    club.now += timedelta(days=2)
    assert await club.mail() == []
    assert await club.time_left(game) == timedelta(hours=20)
    await club.wait(hours=20)
    assert (await ann.get(game))["winners"] == ["Ann"]


async def test_a_pause_straight_after_an_outage_keeps_the_time_that_was_left(club, ann, toy):
    game = await toy(clock=BOOTING)
    club.now += timedelta(days=2)
    await ann.post(f"{game}/pause")
    await outages.heartbeat(club.server)
    await ann.post(f"{game}/resume")
    assert await club.time_left(game) == timedelta(days=1)


async def test_an_outage_during_a_pause_is_not_given_back_twice(club, ann, toy):
    game = await toy(clock=BOOTING)
    await ann.post(f"{game}/pause")
    club.now += timedelta(days=2)
    await ann.post(f"{game}/resume")
    await outages.heartbeat(club.server)
    assert await club.time_left(game) == timedelta(days=1)


async def test_while_mail_is_down_turns_resolve_and_clocks_stand_still(club, ann, bob, toy):
    game = await toy(clock=BOOTING)
    for step in (1, 2, 3):
        await ann.send(game, step, "pass")
        await bob.send(game, step, "pass")
    for _ in range(4):
        while await send_mail.send_next(club.server, DeadRelay()):
            pass
        club.now += timedelta(seconds=4)
        await outages.heartbeat(club.server)
    assert await club.time_left(game) == timedelta(days=1)
    club.now += timedelta(days=2)
    sent = await club.mail()
    assert [mail.subject for mail in sent] == ["[Test] Your move: turn 4 (bidding)"] * 2
    assert await club.time_left(game) == timedelta(days=1)
    await club.wait(days=1)
    assert (await ann.get(game))["status"] == "finished"


async def test_clocks_stand_still_while_only_the_worker_is_up(club, ann, toy):
    game = await toy(clock=BOOTING)
    await ann.send(game, 1, "pass")
    await outages.note_serving(club.server)
    for _ in range(6):
        club.now += timedelta(seconds=5)
        await outages.heartbeat(club.server)
    assert await club.time_left(game) == timedelta(days=1)
    await club.wait(days=2)
    assert (await ann.get(game))["status"] == "playing"
