"""Replies that go through Postfix to a Dovecot mailbox, which can't always be read."""

import os
from datetime import datetime, timedelta

import pytest

from tests.harness.club import FACE_OFF, HOLD, open_club
from tests.harness.post import (
    ADDRESS,
    act,
    alerts,
    bounce_of,
    committed,
    outcomes,
    reply_to,
    turn_mails,
)
from tests.harness.postfix import Postfix, needs_postfix
from tests.mail.dovecot import needs_dovecot
from turnpost.service.inbox import imap_poller
from turnpost.service.inbox.imap_poller import Poller
from turnpost.store import keys

pytestmark = [needs_dovecot, needs_postfix]

ATTACK = [HOLD["Ann"], "move 1 Alaska to Kamchatka"]


@pytest.fixture
def postfix(dovecot):
    with Postfix(maildirs={ADDRESS: dovecot.maildir}) as running:
        yield running


@pytest.fixture
async def club(tmp_path, database_url, dovecot):
    settings = {"imap_url": dovecot.url, "reply_address": ADDRESS}
    async with open_club(tmp_path, database_url, **settings) as opened:
        yield opened


@pytest.fixture
async def poller(club):
    made = Poller(club.server, club.server.settings.imap)
    await made.poll_if_due()
    yield made
    await made.close()


@pytest.fixture
def send(club, dovecot, postfix):
    def deliver(mail, text, arrival=None, **more):
        before = set(dovecot.maildir.glob("new/*"))
        postfix.send(mail.to, mail.message["Reply-To"], reply_to(mail, text, **more))
        postfix.settle()
        # Dovecot takes a file's time for its arrival, and the club has a clock of its own.
        [path] = set(dovecot.maildir.glob("new/*")) - before
        os.utime(path, ((arrival or club.now).timestamp(),) * 2)

    return deliver


@pytest.fixture
async def down(club, dovecot, poller, mails):
    """The mailbox can't be read from the turn's first minute on."""
    dovecot.stop()
    await club.wait(minutes=1)
    await poller.poll_if_due()


async def come_back(club, dovecot, poller):
    """The clocks get their look after each batch, and before any reply is acted on."""
    dovecot.start()
    await club.wait(minutes=1)
    while await poller.poll_if_due():
        await club.wait(minutes=2)
    await club.wait(minutes=2)
    await act(club)
    await club.wait(minutes=1)


async def test_a_reply_that_lay_in_the_mailbox_counts_and_a_silent_seat_then_times_out(
    club, dovecot, poller, send, ann, bob, game, mails, down
):
    send(mails["Ann"], HOLD["Ann"])
    await club.wait(days=2)
    assert await club.step(game) == 1
    assert "each deadline is held" in (await alerts(club))["imap"]

    await come_back(club, dovecot, poller)
    assert await outcomes(club) == ["accepted"]
    assert await club.step(game) == 2
    assert (await ann.get(f"{game}/steps/1/orders"))["committed"]
    assert not (await bob.get(f"{game}/steps/1/orders"))["committed"]
    assert await alerts(club) == {}


async def test_the_hold_lasts_until_the_whole_backlog_is_acted_on(
    club, dovecot, poller, send, ann, game, mails, down, monkeypatch
):
    monkeypatch.setattr(imap_poller, "BATCH", 1)
    for orders in ([HOLD["Ann"]], [HOLD["Ann"]], ATTACK):
        send(mails["Ann"], "\n".join(orders))
        await club.wait(minutes=1)
    await club.wait(hours=2)
    await come_back(club, dovecot, poller)
    assert await outcomes(club) == ["accepted"] * 3
    assert await club.step(game) == 2


async def test_a_list_that_replaces_a_committed_one_is_waited_for_too(
    club, dovecot, poller, send, ann, game, mails, down
):
    await ann.send(game, 1, HOLD["Ann"])
    await club.wait(minutes=10)
    send(mails["Ann"], "\n".join(ATTACK))
    await club.wait(hours=2)
    await come_back(club, dovecot, poller)
    assert len((await ann.get(f"{game}/steps/1/orders"))["orders"]) == 2


async def test_while_a_deadline_is_held_a_reply_counts_as_a_list_from_the_page_does(
    club, dovecot, poller, send, game, mails, down
):
    await club.wait(hours=2)
    send(mails["Ann"], HOLD["Ann"])
    await come_back(club, dovecot, poller)
    assert await outcomes(club) == ["accepted"]
    assert await club.step(game) == 2


async def test_a_bounce_that_lay_in_the_mailbox_is_read_before_anybody_times_out(
    club, dovecot, poller, game, mails, down
):
    await club.wait(hours=2)
    dovecot.start()
    dovecot.deliver(bounce_of(mails["Ann"]))
    await poller.poll_if_due()
    await club.wait(minutes=2)
    assert await club.step(game) == 1
    await act(club)
    await club.wait(minutes=1)
    assert await club.step(game) == 2


async def test_nobody_is_voted_out_as_overdue_while_the_deadline_is_held(
    club, send, ann, game, mails, down
):
    send(mails["Bob"], HOLD["Bob"])
    await club.wait(days=2)
    proposal = await ann.post(f"{game}/proposals", {"act": "boot", "seat": "Bob"})
    assert proposal["waiting_for"] == ["Bob"]


async def test_a_deadline_is_held_for_seven_days_at_most(club, game, down):
    await club.wait(days=7, minutes=58)
    assert await club.step(game) == 1
    await club.wait(minutes=1)
    assert await club.step(game) == 2


async def test_mail_that_keeps_coming_holds_no_deadline(
    club, poller, send, game, mails, monkeypatch
):
    monkeypatch.setattr(imap_poller, "BATCH", 1)
    await club.wait(hours=1, seconds=1)
    for _ in range(3):
        send(mails["Ann"], "Wait for me")
        send(mails["Ann"], "Wait for me")
        await poller.poll_if_due()
        await club.wait(seconds=30)
    assert await club.step(game) == 2


async def test_an_old_reply_replaces_no_list_that_was_given_since(
    club, dovecot, poller, send, ann, game, mails, down
):
    send(mails["Ann"], HOLD["Ann"], date=club.now + timedelta(minutes=30))
    await club.wait(minutes=25)
    await ann.send(game, 1, "\n".join(ATTACK))
    await come_back(club, dovecot, poller)
    assert await outcomes(club) == ["overtaken"]
    assert await committed(ann, game) == ATTACK


async def test_a_no_luck_time_ends_when_the_reply_reached_the_mailbox(
    club, dovecot, poller, send, ann, bob
):
    game = await club.game(options={**FACE_OFF, "move_order": "no_luck_cycle"})
    mails = await turn_mails(club)
    for player in (ann, bob):
        await player.post(f"{game}/begin")
    dovecot.stop()
    await club.wait(minutes=1)
    await poller.poll_if_due()
    send(mails["Ann"], HOLD["Ann"])
    await club.wait(minutes=9)
    await bob.send(game, 1, HOLD["Bob"])
    await come_back(club, dovecot, poller)
    assert [seat["seconds"] for seat in (await ann.get(game))["seats"]] == [60, 600]


async def test_a_mailbox_whose_clock_is_ahead_makes_no_reply_late(club, poller, send, game, mails):
    await club.wait(minutes=59)
    send(mails["Ann"], HOLD["Ann"], arrival=datetime.fromisoformat("2031-01-01T00:00Z"))
    await poller.poll_if_due()
    await club.wait(minutes=1)
    await poller.poll_if_due()
    await club.wait(minutes=2)
    await act(club)
    assert await outcomes(club) == ["accepted"]


async def test_replies_and_bounces_to_an_earlier_reply_address_are_acted_on(
    club, dovecot, postfix, send, ann, bob, game, mails
):
    club.server.settings.reply_address = "games@new.test"
    send(mails["Ann"], HOLD["Ann"])
    key = mails["Bob"].message["Message-ID"].strip("<>").partition("@")[0]
    postfix.send(f"turns+{key}@club.test", bob.email, mails["Bob"].raw)
    postfix.settle()
    another_servers = f"To: league+{keys.new_secret()}@club.test\r\n\r\npass\r\n"
    dovecot.deliver(another_servers.encode())

    poller = Poller(club.server, club.server.settings.imap)
    await poller.poll_if_due()
    await poller.close()
    await act(club)
    assert sorted(outcome.split()[0] for outcome in await outcomes(club)) == ["accepted", "bounce"]
    assert await committed(ann, game) == [HOLD["Ann"]]
    assert dovecot.flags()[-1] == set()
