"""How much mail one person can cause another, under the default limits."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.bad_input.games import faction
from tests.harness.post import ADDRESS, bounce_of, hand_in, on_one_database, reply_to
from turnpost.service.common import quotas
from turnpost.service.common.errors import TooOften
from turnpost.service.inbox import acknowledge
from turnpost.service.outbox.letters.turn import QUIET_STEPS
from turnpost.service.players import authentication

DEFAULTS = {"rate_limit": 1200, "reply_address": ADDRESS, "admin_email": "admin@club.test"}
HOURLY = quotas.UNANSWERED_MAILS.limit
WALLS = [{"name": "Walls", "offense": 0, "defense": 99, "ht": 9999}]
SIEGE = {"factions": [faction("A", WALLS), faction("B", WALLS)]}

pytestmark = pytest.mark.settings(**DEFAULTS)


def spellings(count):
    return [f"{'v.ic' if n % 2 else 'Vic'}+{n}@far.test" for n in range(count)]


async def attempt(caller, path, body=None):
    """Whether it was taken, or refused for a limit."""
    headers = {"Authorization": f"Bearer {caller.token}"}
    answer = await caller.http.post(f"/api/v1{path}", json=body, headers=headers)
    assert answer.is_success or answer.status_code == 429, answer.text
    return answer.is_success


async def test_games_and_replacements_share_one_cap_for_all_spellings_of_a_mailbox(club, ann, toy):
    lobby = await club.lobby(["Ann", {"name": "Guest", "open": True}], "toy")
    for number, email in enumerate(spellings(30)):
        seats = [{"name": "Ann", "me": True}, {"name": "Guest", "email": email}]
        if number % 2:
            await attempt(ann, "/games", {"name": "G", "rules": "toy", "seats": seats})
        else:
            await attempt(ann, f"{lobby}/replace", {"seat": "Guest", "email": email})
        assert len(await club.mail()) == (number < quotas.INVITATIONS_BETWEEN.limit)


async def test_a_seat_that_has_not_joined_hears_nothing_after_its_invitation(club, ann, cat, toy):
    cancelled, started = [await club.lobby(("Ann", "Bob", "Cat"), "toy") for _ in range(2)]
    assert len(await club.mail("Bob")) == 2
    await ann.post(f"{cancelled}/cancel")
    await cat.post(f"{started}/join")
    await ann.post(f"{started}/start")
    await ann.post(f"{started}/messages", {"text": "Hello"})
    await ann.post(f"{started}/pause")
    await club.wait(days=10)
    assert await club.mail("Bob") == []


@pytest.mark.settings(**DEFAULTS, open_sign_up=True)
async def test_open_sign_up_and_changes_of_address_share_one_cap_for_a_mailbox(club, ann):
    sent = []
    for number, email in enumerate(spellings(40)):
        await attempt(ann, "/me/address", {"email": email})
        with suppress(TooOften):
            await authentication.ask_for_code(club.server, email, f"stranger {number}")
        sent += await club.mail()
    assert len(sent) == quotas.SIGN_INS_RECEIVED.limit
    assert sum("new address" in mail.subject for mail in sent) == quotas.ADDRESS_CHANGES.limit


async def test_joining_and_declining_over_and_over_stops_mailing_the_host(club, bob, toy):
    lobby, sent = await club.lobby(("Ann", "Bob", "Cat"), "toy"), []
    for _ in range(quotas.DECLINES.limit + 3):
        await bob.post(f"{lobby}/join")
        await bob.post(f"{lobby}/decline")
        await club.wait(minutes=10)
        sent += await club.mail("Ann")
    assert len(sent) == quotas.DECLINES.limit


async def test_sending_again_is_capped_and_only_for_ones_own_mail(club, ann, bob, toy):
    await toy()
    resend = f"/me/outbox/{(await bob.get('/me/outbox'))['items'][0]['id']}/resend"
    await ann.post(resend, status=404)
    taken = [await attempt(bob, resend) for _ in range(quotas.RESENDS.limit + 1)]
    assert taken.count(False) == 1


async def pester(club, ann, game, times, **gap):
    """Messages, acts, proposals and calls for a substitute, and what Bob gets of them."""
    ways = [
        ("messages", {"text": "Hello"}),
        ("pause", None),
        ("resume", None),
        ("proposals", {"act": "end"}),
        ("substitute", None),
    ]
    sent = []
    for number in range(times):
        way, body = ways[number % len(ways)]
        await ann.json("DELETE", f"{game}/substitute")
        await attempt(ann, f"{game}/{way}", body)
        await club.wait(**gap)
        sent += await club.mail("Bob")
    return sent


async def test_all_talk_at_a_table_shares_one_cap_an_hour(club, ann, toy):
    assert len(await pester(club, ann, await toy(), HOURLY + 10, seconds=1)) == HOURLY


@on_one_database
async def test_talk_that_goes_on_all_day_is_capped_too(club, ann, toy):
    sent = await pester(club, ann, await toy(), 80, minutes=5)
    assert len(sent) == quotas.UNANSWERED_A_DAY.limit


@on_one_database
async def test_no_talk_holds_up_the_mail_that_asks_for_a_move(club, ann):
    names = ["Ann", *(f"Seat{n}" for n in range(QUIET_STEPS)), "Bob"]
    game = await club.game(names, "relay")
    await club.mail()
    for _ in range(HOURLY):
        await ann.post(f"{game}/messages", {"text": "Hello"})
        await club.mail()
    for step, name in enumerate(names[:-1], 1):
        path = f"{game}/steps/{step}/save?filename=a.sav"
        await club.players[name].request("PUT", path, content=name)
    assert any("Your move" in mail.subject for mail in await club.mail("Bob"))


@on_one_database
@pytest.mark.parametrize("on_timeout", ["skip", "bot"])
async def test_a_clock_of_one_second_mails_an_absent_seat_at_a_capped_rate(
    club, bob, toy, on_timeout
):
    clock = {"limit": "PT1S", "on_timeout": on_timeout}
    game, sent = await club.game(rules="toy", clock=clock, options={"turns": 99}), []
    for _ in range(HOURLY + QUIET_STEPS + 5):
        await club.wait(seconds=1)
        sent += await club.mail("Bob")
    assert HOURLY <= len(sent) <= HOURLY + QUIET_STEPS + 1
    await bob.send(game, await club.step(game), "pass")
    await club.wait(seconds=1)
    assert ["Your move" in mail.subject for mail in await club.mail("Bob")] == [True]


@on_one_database
async def test_a_battles_watcher_is_mailed_at_a_capped_rate_and_told_of_the_end(club, ann):
    game, sent = await club.game(rules="battle", options=SIEGE), []
    await ann.send(game, 1, "place A left\nplace B right\nstart")
    for step in range(2, HOURLY + QUIET_STEPS + 8):
        await ann.send(game, step, "fight\nnext")
        sent += await club.mail("Bob")
    assert HOURLY <= len(sent) <= HOURLY + QUIET_STEPS + 1
    await club.admin.post(f"/admin{game}/end")
    assert ["Game over" in mail.subject for mail in await club.mail("Bob")] == [True]


@on_one_database
async def test_reminders_are_capped_for_a_day(club, toy, monkeypatch):
    monkeypatch.setattr(quotas, "REMINDERS", replace(quotas.REMINDERS, limit=4))
    await toy(clock={"limit": "PT20M", "on_timeout": "skip"})
    sent = []
    for _ in range(quotas.REMINDERS.limit + 2):
        await club.wait(minutes=15)
        sent += await club.mail("Bob")
        await club.wait(minutes=5)
    subjects = Counter(mail.subject.partition(":")[0] for mail in sent)
    assert subjects["Reminder"] == quotas.REMINDERS.limit


async def test_replies_to_a_leaked_mail_cause_few_warnings(club, toy):
    await club.game(rules="toy")
    leaked = (await club.mail("Bob"))[-1]
    forged = [reply_to(leaked, "pass", sender=f"{n}@far.test") for n in range(8)]
    assert len(await hand_in(club, *forged)) == acknowledge.WRONG_SENDERS.limit


@on_one_database
async def test_replies_with_a_forged_sender_cause_few_receipts_a_day(club, toy, monkeypatch):
    monkeypatch.setattr(acknowledge, "RECEIPTS_A_DAY", replace(acknowledge.RECEIPTS_A_DAY, limit=5))
    await club.game(rules="toy")
    leaked, sent = (await club.mail("Bob"))[-1], []
    for _ in range(7):
        sent += await hand_in(club, reply_to(leaked, "Hello"))
        await club.wait(hours=1)
    assert len(sent) == acknowledge.RECEIPTS_A_DAY.limit
    assert len(await hand_in(club, reply_to(leaked, "pass"))) == 1


async def test_bouncing_ones_own_mail_over_and_over_stops_mailing_the_admin(club, toy):
    await club.game(rules="toy")
    first = latest = (await club.mail("Bob"))[-1]
    alerts = []
    for _ in range(quotas.ALERTS.limit + 3):
        alerts += await hand_in(club, bounce_of(latest))
        latest = (await hand_in(club, reply_to(first, "Hello")))[0]
    assert [mail.to for mail in alerts] == ["admin@club.test"] * quotas.ALERTS.limit
