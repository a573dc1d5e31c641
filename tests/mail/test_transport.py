import asyncio
import mailbox
import stat

import pytest

from tests.harness.processes import free_port
from tests.mail.smtp_server import PROVIDERS_REFUSALS, SmtpServer
from turnpost.mail.smtp import SmtpTransport
from turnpost.mail.smtp_errors import (
    AddressRefused,
    FileRefused,
    MessageRefused,
    SendError,
    ServerFault,
    ServerFull,
)
from turnpost.mail.transport import open_transport
from turnpost.settings import MailServer, Settings

RAW = b"Subject: Turn 3\r\n\r\n.\r\n..dots\r\nend\r\n"
LOGIN = ("turns@club.example", "p@ss/word")
FROM, TO = "turns@club.example", "ann@example.org"


def settings_for(url):
    return Settings(smtp_url=url, mail_from=FROM, public_url="https://turns.club.example")


async def send(url, to=TO, raw=RAW):
    transport = open_transport(settings_for(url))
    try:
        await transport.send(FROM, to, raw)
    finally:
        await transport.close()


async def test_a_run_of_messages_arrives_unchanged_over_one_connection(smtp):
    transport = open_transport(settings_for(smtp.url))
    for _ in range(3):
        await transport.send(FROM, TO, RAW)
    await transport.close()
    envelopes = [message.envelope for message in smtp.wait_for(3)]
    assert [(e.sender, e.recipients, e.raw) for e in envelopes] == [(FROM, [TO], RAW)] * 3
    assert len({envelope.peer for envelope in envelopes}) == 1


async def test_sending_goes_on_when_the_server_is_back(smtp):
    transport = open_transport(settings_for(smtp.url))
    await transport.send(FROM, TO, RAW)
    smtp.stop()
    smtp.start()
    await transport.send(FROM, TO, RAW)
    smtp.stop()
    with pytest.raises(ServerFault, match="refuses connections"):
        await transport.send(FROM, TO, RAW)
    smtp.start()
    await transport.send(FROM, TO, RAW)
    await transport.close()
    assert len(smtp.messages) == 3


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
async def test_tls_is_verified_before_the_password_goes_out(tls, monkeypatch):
    large = RAW + (b"x" * 998 + b"\r\n") * 1000
    with SmtpServer(tls=tls, login=LOGIN) as smtp:
        with pytest.raises(ServerFault, match="certificate that can't be trusted"):
            await send(smtp.url)
        assert smtp.logins == []
        monkeypatch.setenv("SSL_CERT_FILE", smtp.ca_file)
        await send(smtp.url, raw=large)
    assert smtp.messages[0].envelope.tls
    assert smtp.messages[0].envelope.raw == large


async def test_off_loopback_only_smtp_plain_goes_without_tls(monkeypatch):
    monkeypatch.setattr(MailServer, "on_loopback", False)
    with SmtpServer(login=LOGIN) as smtp:
        with pytest.raises(ServerFault, match="offers no STARTTLS"):
            await send(smtp.url)
        assert smtp.logins == []
        await send(smtp.url.replace("smtp:", "smtp+plain:"))
    assert len(smtp.messages) == 1


async def test_a_wrong_password_is_the_servers_fault_and_is_not_repeated():
    with (
        SmtpServer(login=LOGIN) as smtp,
        pytest.raises(ServerFault, match="refused the login") as caught,
    ):
        await send(f"smtp://turns:hunter2@127.0.0.1:{smtp.port}")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("command", "answer", "kind"),
    [
        ("MAIL", "550 5.4.5 Daily user sending limit exceeded", ServerFault),
        ("MAIL", "553 5.7.1 Not yours", ServerFault),
        ("MAIL", "550 5.1.1 User unknown", ServerFault),
        *((*refusal, MessageRefused) for refusal in PROVIDERS_REFUSALS[:-1]),
        ("RCPT", "550 5.4.5 Daily user sending limit exceeded", MessageRefused),
        ("RCPT", "550 relay not permitted", MessageRefused),
        ("RCPT", "553 5.1.8 Sender address rejected: Domain not found", MessageRefused),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown", MessageRefused),
        ("RCPT", "550 <unknown.user@example.org> refused", MessageRefused),
        ("RCPT", "421 4.3.2 Shutting down", MessageRefused),
        ("MAIL", "421 Too many concurrent SMTP connections; please try again later", ServerFull),
        ("DATA", "432 4.3.2 Concurrent connections limit exceeded", ServerFull),
        ("RCPT", "451 4.4.0 Their server said: too many connections", MessageRefused),
        ("RCPT", "450 4.1.1 User unknown", MessageRefused),
        ("RCPT", "552 5.2.2 Quota exceeded", MessageRefused),
        ("DATA", "552 5.2.2 Quota exceeded", MessageRefused),
        ("DATA", "552 1 Requested mail action aborted, mailbox not found", AddressRefused),
        ("DATA", "554 5.7.1 Looks like spam", MessageRefused),
        ("RCPT", "550 5.1.1 User unknown in relay recipient table", AddressRefused),
        ("RCPT", "550 <sender@example.org>: No such user here", AddressRefused),
        ("DATA", "552 5.7.0 Blocked for its content", FileRefused),
        ("DATA", "550 5.7.1 This attachment is not allowed", FileRefused),
    ],
)
async def test_a_refusal_blames_the_right_party_and_spoils_no_later_send(
    smtp, command, answer, kind
):
    transport = open_transport(settings_for(smtp.url))
    smtp.answer(command, answer)
    with pytest.raises(SendError) as caught:
        await transport.send(FROM, TO, RAW)
    assert type(caught.value) is kind
    assert answer in str(caught.value)
    smtp.behave()
    await transport.send(FROM, "bob@example.org", RAW)
    await transport.close()
    assert [message.envelope.recipients for message in smtp.messages] == [["bob@example.org"]]


async def test_oversize_mail_is_too_large_though_it_is_the_sender_that_is_refused():
    with SmtpServer(data_size_limit=10) as smtp, pytest.raises(FileRefused):
        await send(smtp.url)


async def test_only_a_local_part_beyond_ascii_needs_smtputf8(smtp):
    await send(smtp.url, "zoë@example.org")
    assert smtp.to("zoë@example.org")
    with SmtpServer(enable_SMTPUTF8=False) as old:
        with pytest.raises(MessageRefused, match="ASCII"):
            await send(old.url, "zoë@example.org")
        await send(old.url, "zoe@straße.example")
    assert old.to("zoe@xn--strae-oqa.example")


async def test_an_address_cannot_carry_a_command(smtp):
    with pytest.raises(AddressRefused):
        await send(smtp.url, "ann@example.org>\r\nRCPT TO:<eve@example.org")
    assert smtp.messages == []


@pytest.mark.parametrize(("command", "kind"), [("MAIL", ServerFault), ("DATA", MessageRefused)])
async def test_a_stalled_server_times_out(smtp, command, kind):
    smtp.stall(command)
    with pytest.raises(kind, match="in time"):
        await SmtpTransport(settings_for(smtp.url).smtp, timeout=2).send(FROM, TO, RAW)


async def test_a_larger_message_is_given_longer(smtp, monkeypatch):
    allowed, reschedule = [], asyncio.Timeout.reschedule
    loop = asyncio.get_running_loop()

    def note(deadline, when):
        if when is not None and asyncio.get_running_loop() is loop:
            allowed.append(when - loop.time())
        reschedule(deadline, when)

    monkeypatch.setattr(asyncio.Timeout, "reschedule", note)
    monkeypatch.setattr("turnpost.mail.smtp.SLOWEST_UPLOAD", 0.001)
    await send(smtp.url)
    assert max(allowed) == pytest.approx(len(RAW) * 1000, rel=0.01)


async def test_a_closed_port_is_the_servers_fault():
    with pytest.raises(ServerFault, match="refuses connections"):
        await send(f"smtps://127.0.0.1:{free_port()}")


async def test_with_no_server_mail_goes_to_a_private_maildir(tmp_path):
    settings = Settings(data_dir=tmp_path / "data")
    await open_transport(settings).send(FROM, TO, RAW)
    assert [message["Subject"] for message in mailbox.Maildir(settings.maildir)] == ["Turn 3"]
    assert stat.S_IMODE((settings.maildir / "new").stat().st_mode) == 0o700


async def test_a_maildir_that_cannot_be_written_keeps_the_mail(tmp_path):
    (tmp_path / "mail").touch()
    with pytest.raises(ServerFault, match="can't write"):
        await open_transport(Settings(data_dir=tmp_path)).send(FROM, TO, RAW)
