import socket

import pytest
from imapclient import IMAPClient

from tests.mail.dovecot import Dovecot, needs_dovecot
from turnpost.mail.incoming import Location, Mailbox, MailboxError, TooLarge, mime
from turnpost.settings import MailServer, Settings

pytestmark = needs_dovecot

ADDRESS = "turns@club.example"
REPLY = b"From: ann@example.org\r\nTo: Turns+Abc@club.example\r\n\r\ndeploy 5 Alaska\r\n"
PRIVATE = b"From: mum@example.org\r\nTo: turns@club.example\r\n\r\nDinner on Sunday?\r\n"
BOUNCE = b"From: MAILER-DAEMON@example.org\r\nTo: turns@club.example\r\n\r\nFailed:\r\n\r\n"
DONE = {r"\Seen", "TurnpostDone"}


@pytest.fixture(scope="module")
def running():
    with Dovecot(tls=True, password='a "b" \\c') as server:
        yield server


@pytest.fixture
def dovecot(running):
    with running.session() as imap:
        imap.uid("STORE", "1:*", "+FLAGS", r"(\Deleted)")
        imap.expunge()
    return running


@pytest.fixture
def mailbox_at():
    opened = []

    def open_mailbox(url):
        server = Settings(imap_url=url, reply_address=ADDRESS).imap
        opened.append(Mailbox(server, ADDRESS))
        return opened[-1]

    yield open_mailbox
    for mailbox in opened:
        mailbox.close()


def test_a_reply_waits_until_it_is_done_and_other_mail_stays_as_it_was(dovecot, mailbox_at):
    dovecot.deliver(PRIVATE)
    dovecot.deliver(REPLY)
    killed = mailbox_at(dovecot.url)
    [uid] = killed.waiting()
    assert killed.fetch(uid) == REPLY
    assert dovecot.flags() == [set(), set()]

    mailbox = mailbox_at(dovecot.url)
    assert mailbox.waiting() == [uid]
    mailbox.done(uid)
    assert mailbox.waiting() == mailbox_at(dovecot.url).waiting() == []
    assert dovecot.flags() == [set(), DONE]


def test_a_reply_that_a_person_opened_first_is_still_collected(dovecot, mailbox_at):
    mailbox = mailbox_at(dovecot.url)
    assert mailbox.waiting() == []
    dovecot.deliver(REPLY, seen=True)
    assert [mailbox.fetch(uid) for uid in mailbox.waiting()] == [REPLY]


@pytest.mark.parametrize("spam", ["Bulk", "Spam"], ids=["marked as such", "known by its name"])
def test_replies_in_the_spam_folder_are_collected_once_and_in_their_turn(mailbox_at, spam):
    first, second, third = (REPLY + b"%d\r\n" % number for number in range(3))
    arrivals = [(first, "INBOX"), (second, spam), (PRIVATE, spam), (third, "INBOX")]
    with Dovecot() as dovecot:
        mailbox, collected = mailbox_at(dovecot.url), []
        assert mailbox.waiting() == []
        for minute, (raw, folder) in enumerate(arrivals):
            dovecot.deliver(raw, folder=folder, at=f'"04-Mar-2020 12:0{minute}:00 +0000"')
        for location in mailbox.waiting():
            collected.append(mailbox.fetch(location))
            mailbox.done(location)
        assert collected == [first, second, third]
        assert mailbox.waiting() == []


def test_a_spam_folder_that_cannot_be_opened_holds_up_no_reply(dovecot, mailbox_at, monkeypatch):
    monkeypatch.setattr(IMAPClient, "find_special_folder", lambda *_: "Gone")
    dovecot.deliver(REPLY)
    mailbox = mailbox_at(dovecot.url)
    assert [mailbox.fetch(one) for one in mailbox.waiting()] == [REPLY]


def test_other_mail_is_looked_at_once(dovecot, mailbox_at, monkeypatch):
    dovecot.deliver(PRIVATE)
    mailbox = mailbox_at(dovecot.url)
    fetched, fetch = [], IMAPClient.fetch
    monkeypatch.setattr(
        IMAPClient, "fetch", lambda imap, *asked: fetched.append(asked) or fetch(imap, *asked)
    )
    for _ in range(3):
        mailbox.waiting()
        mailbox.close()
    assert len(fetched) == 1


def test_a_bounce_with_no_token_is_ours_only_if_it_returns_our_mail(dovecot, mailbox_at):
    ours = BOUNCE + b"Reply-To: turns+abc@club.example\r\n"
    dovecot.deliver(BOUNCE + PRIVATE)
    dovecot.deliver(ours)
    mailbox = mailbox_at(dovecot.url)
    assert [mailbox.fetch(uid) for uid in mailbox.waiting()] == [ours]


def test_a_message_over_the_limit_is_reported_with_its_headers(dovecot, mailbox_at, monkeypatch):
    dovecot.deliver(REPLY + b"0123456789\r\n" * 30_000)
    monkeypatch.setattr(mime, "MAX_BYTES", 200_000)
    mailbox = mailbox_at(dovecot.url)
    with pytest.raises(TooLarge) as caught:
        mailbox.fetch(*mailbox.waiting())
    assert caught.value.head.startswith(REPLY)
    assert len(caught.value.head) < 200_000


def test_a_message_that_someone_removed_is_none(dovecot, mailbox_at):
    mailbox = mailbox_at(dovecot.url)
    mailbox.waiting()
    assert mailbox.fetch(Location("INBOX", 9999)) is None


def test_where_keywords_are_not_kept_a_flag_stands_in(dovecot, mailbox_at, monkeypatch):
    dovecot.deliver(REPLY, seen=True)
    select, fixed = IMAPClient.select_folder, {b"PERMANENTFLAGS": (rb"\Seen", rb"\Flagged")}
    monkeypatch.setattr(IMAPClient, "select_folder", lambda *asked: select(*asked) | fixed)
    mailbox = mailbox_at(dovecot.url)
    mailbox.done(*mailbox.waiting())
    assert mailbox.waiting() == []
    assert dovecot.flags() == [{r"\Seen", r"\Flagged"}]


@pytest.mark.parametrize("url", ["url", "tls_url"])
def test_off_loopback_the_certificate_is_verified(dovecot, mailbox_at, monkeypatch, url):
    monkeypatch.setattr(MailServer, "on_loopback", False)
    mailbox = mailbox_at(getattr(dovecot, url))
    with pytest.raises(MailboxError, match="certificate that can't be trusted"):
        mailbox.waiting()
    monkeypatch.setenv("SSL_CERT_FILE", dovecot.ca_file)
    assert mailbox.waiting() == []


def test_polling_survives_a_restart_and_demands_starttls_off_loopback(mailbox_at, monkeypatch):
    with Dovecot(password="Käse") as dovecot:
        mailbox = mailbox_at(dovecot.url)
        dovecot.deliver(REPLY)
        [uid] = mailbox.waiting()
        mailbox.close()
        dovecot.stop()
        with pytest.raises(MailboxError, match="refuses connections"):
            mailbox.waiting()
        dovecot.start()
        assert mailbox.waiting() == [uid]
        mailbox.close()
        monkeypatch.setattr(MailServer, "on_loopback", False)
        with pytest.raises(MailboxError, match="offers no STARTTLS"):
            mailbox.waiting()


def test_a_wrong_password_or_folder_is_named(dovecot, mailbox_at):
    with pytest.raises(MailboxError, match=r"refused the login \(\[AUTHENTICATIONFAILED") as caught:
        mailbox_at(f"imap://ann:hunter2@127.0.0.1:{dovecot.port}").waiting()
    assert "hunter2" not in str(caught.value)
    with pytest.raises(MailboxError, match="no folder 'Züge & Co'"):
        mailbox_at(dovecot.url + "/Züge & Co").waiting()
    with dovecot.session() as imap:
        imap.create('"Z&APw-ge &- Co"')
    assert mailbox_at(dovecot.url + "/Züge & Co").waiting() == []


def test_a_user_that_needs_quoting_reaches_the_server_whole(dovecot, mailbox_at):
    # Dovecot takes this user for a stranger. An unquoted LOGIN would be a syntax error instead.
    with pytest.raises(MailboxError, match="AUTHENTICATIONFAILED"):
        mailbox_at(f"imap://club%22%20turns:x@127.0.0.1:{dovecot.port}").waiting()


def test_a_connection_that_was_dropped_between_polls_is_made_again(dovecot, mailbox_at):
    mailbox = mailbox_at(dovecot.url)
    assert mailbox.waiting() == []
    mailbox._imap.socket().shutdown(socket.SHUT_RDWR)
    dovecot.deliver(REPLY)
    assert [mailbox.fetch(uid) for uid in mailbox.waiting()] == [REPLY]


def test_polling_erases_nothing_that_a_person_marked_as_deleted(dovecot, mailbox_at):
    dovecot.deliver(PRIVATE)
    with dovecot.session() as imap:
        imap.uid("STORE", "1:*", "+FLAGS", r"(\Deleted)")
    mailbox = mailbox_at(dovecot.url)
    assert mailbox.waiting() == mailbox.waiting() == []
    mailbox.close()
    assert dovecot.flags() == [{r"\Deleted"}]


def test_a_silent_server_times_out(mailbox_at, monkeypatch):
    monkeypatch.setattr("turnpost.mail.incoming.imap.TIMEOUT", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        mailbox = mailbox_at(f"imap://a:b@127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(MailboxError, match="in time"):
            mailbox.waiting()
