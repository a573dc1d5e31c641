"""Collecting replies from a real IMAP server."""

from dataclasses import replace

import pytest

from tests.harness.club import HOLD, open_club
from tests.harness.post import ADDRESS, act, alerts, committed, on_one_database, outcomes, reply_to
from tests.mail.dovecot import needs_dovecot
from turnpost.mail.incoming import Mailbox
from turnpost.service.inbox import receive
from turnpost.service.inbox.imap_poller import Poller
from turnpost.store.database import Unavailable

pytestmark = needs_dovecot


@pytest.fixture
async def club(tmp_path, database_url, dovecot):
    settings = {"imap_url": dovecot.url, "reply_address": ADDRESS}
    async with open_club(tmp_path, database_url, **settings) as opened:
        yield opened


async def poll(club, imap=None):
    """As a process that has just started."""
    poller = Poller(club.server, imap or club.server.settings.imap)
    try:
        await poller.poll_if_due()
    finally:
        await poller.close()


@on_one_database
async def test_dying_at_any_point_of_collecting_loses_nothing(
    club, dovecot, ann, game, mails, monkeypatch
):
    def die(*arguments, **named):
        raise Unavailable

    dovecot.deliver(b"From: aunt@far.test\r\nTo: turns@club.test\r\n\r\nHello\r\n")
    dovecot.deliver(reply_to(mails["Ann"], HOLD["Ann"]))
    for owner, stage in ((receive, "store_message"), (Mailbox, "done")):
        with monkeypatch.context() as patch, pytest.raises(Unavailable):
            patch.setattr(owner, stage, die)
            await poll(club)
        assert dovecot.flags() == [set(), set()]
    await poll(club)
    assert dovecot.flags() == [set(), {r"\Seen", "TurnpostDone"}]
    await act(club)
    assert await outcomes(club) == ["accepted"]
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_a_timeout_waits_for_an_extra_look_at_the_mailbox(club, dovecot, game, mails):
    poller = Poller(club.server, club.server.settings.imap)
    await club.wait(minutes=59, seconds=40)
    await poller.poll_if_due()
    dovecot.deliver(reply_to(mails["Ann"], HOLD["Ann"]))
    for seconds, stored in ((19, 0), (1, 1)):
        await club.wait(seconds=seconds)
        await poller.poll_if_due()
        assert len(await outcomes(club)) == stored
    await poller.close()
    await act(club)
    await club.wait(seconds=1)
    assert (await outcomes(club), await club.step(game)) == (["accepted"], 2)


@on_one_database
async def test_a_reply_that_was_filed_as_spam_is_played(club, dovecot, ann, game, mails):
    dovecot.deliver(reply_to(mails["Ann"], HOLD["Ann"]), folder="Junk")
    await poll(club)
    await act(club)
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_a_failing_login_alerts_the_admin_until_it_works(club):
    await poll(club, replace(club.server.settings.imap, password="outdated"))
    assert "refused the login" in (await alerts(club))["imap"]
    await poll(club)
    assert await alerts(club) == {}
