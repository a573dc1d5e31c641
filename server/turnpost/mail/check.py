"""Trying the mail settings, for whoever runs the server."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape

from turnpost.mail import own_addresses
from turnpost.mail.incoming import Mailbox, MailboxError
from turnpost.mail.letter import Letter, serialise
from turnpost.mail.smtp import SmtpTransport
from turnpost.mail.smtp_errors import REFUSED, AddressRefused, SendError
from turnpost.mail.transport import open_transport
from turnpost.settings import PREFIX, Settings

OUTSIDER = "postmaster@example.com"
"""It is named as a recipient to see whether the server relays, and is sent nothing."""

_TEST_TEXT = (
    "This is a test from Turnpost. If it went to your spam folder, "
    "check the SPF and DKIM records of the sender's domain."
)


@dataclass(frozen=True)
class Finding:
    topic: str
    ok: bool
    text: str


async def check_mail(settings: Settings, to: str | None = None) -> list[Finding]:
    """Sends nothing unless `to` is given, and changes nothing in the mailbox."""
    sending, receiving = await asyncio.gather(
        _sending(settings), asyncio.to_thread(_receiving, settings)
    )
    if to is not None and sending.ok:
        return [sending, await _test_message(settings, to), receiving]
    return [sending, receiving]


async def _sending(settings: Settings) -> Finding:
    server = settings.smtp
    if server is None:
        text = f"{PREFIX}SMTP_URL is unset, so mail is only written to {settings.maildir}"
        return Finding("Sending", True, text)
    transport = SmtpTransport(server)
    try:
        # A server that won't relay says so before it looks at whether the address exists.
        with suppress(AddressRefused):
            await transport.try_envelope(_envelope_sender(settings), OUTSIDER)
    except SendError as error:
        return Finding("Sending", False, _with_advice(error, settings))
    finally:
        await transport.close()
    login = f"as {server.user}" if server.user else "with no login"
    text = f"{server.host}:{server.port} takes mail from {_envelope_sender(settings)}, {login}"
    return Finding("Sending", True, text)


async def _test_message(settings: Settings, to: str) -> Finding:
    letter = Letter(
        to=to,
        subject="Turnpost test message",
        text=_TEST_TEXT,
        html=f"<p>{escape(_TEST_TEXT)}</p>",
        message_id=own_addresses.message_id(settings, secrets.token_hex(16)),
        date=datetime.now(UTC),
    )
    transport = open_transport(settings)
    try:
        await transport.send(_envelope_sender(settings), to, serialise(letter, settings.sender))
    except (SendError, ValueError) as error:
        return Finding("Test message", False, _with_advice(error, settings))
    finally:
        await transport.close()
    if settings.smtp is None:
        return Finding("Test message", True, f"written to {settings.maildir}, and not sent")
    return Finding("Test message", True, f"handed over for {to}; look in the spam folder too")


def _receiving(settings: Settings) -> Finding:
    server, address = settings.imap, settings.reply_address
    if address is None:
        return Finding("Receiving", True, f"{PREFIX}REPLY_ADDRESS is unset, so replies aren't read")
    if server is None:
        text = f"{PREFIX}IMAP_URL is unset, so replies must be piped to `turnpost mail receive`"
        return Finding("Receiving", True, text)
    mailbox = Mailbox(server, address)
    try:
        waiting = len(mailbox.waiting())
    except MailboxError as error:
        return Finding("Receiving", False, str(error))
    finally:
        mailbox.close()
    text = f"{server.folder} on {server.host}:{server.port} opens; replies waiting: {waiting}"
    return Finding("Receiving", True, text)


def _envelope_sender(settings: Settings) -> str:
    """Real mail has a token in its sender, so that bounces find their way; some servers mind."""
    return own_addresses.for_answers(settings, "check")


def _with_advice(error: Exception, settings: Settings) -> str:
    if not isinstance(error, AddressRefused) and str(error).startswith(REFUSED):
        return (
            f"{error}. Check that {PREFIX}SMTP_URL has a user and password, that this account may "
            f"send as {_envelope_sender(settings)} to other domains, and that its quota allows it"
        )
    return str(error)
