"""A real SMTP server on a free loopback port, for any test that sends mail.

    with SmtpServer() as smtp:
        settings = Settings(smtp_url=smtp.url, mail_from="turns@club.example")
        ...
        [message] = smtp.wait_for(1)

It runs in a thread of its own. In an async test, `wait_for` belongs in `asyncio.to_thread`.
"""

import asyncio
import email
import math
import ssl
import tempfile
import threading
import time
from dataclasses import dataclass, field
from email import policy
from pathlib import Path
from urllib.parse import quote

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult

from tests.harness.processes import free_port

PROVIDERS_REFUSALS = [
    ("RCPT", "554 5.7.1 Relay access denied"),
    ("RCPT", "550 Domain has exceeded the max emails per hour"),
    ("RCPT", "450 Mail send limit exceeded"),
    ("DATA", "554 5.7.0 Too many messages sent today"),
    ("DATA", "451 4.7.1 Ratelimit exceeded"),
    ("DATA", "554 5.2.0 OutboundSpamException"),
    ("DATA", "552 5.7.0 This message was blocked for the type of a file"),
]
"""None of them is the recipient's fault."""


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipients: list[str]
    raw: bytes
    tls: bool
    peer: tuple
    """The same for messages that came over one connection."""
    at: float = field(default_factory=time.time)


class _Session(SMTP):
    async def _handle_client(self):
        owner = self.event_handler
        if owner.sessions >= owner.most_connections:
            owner.turned_away += 1
            await self.push(owner.when_full)
            self.transport.close()
            return
        owner.sessions += 1
        try:
            await super()._handle_client()
        finally:
            owner.sessions -= 1


class _Controller(Controller):
    def factory(self):
        return _Session(self.handler, **self.SMTP_kwargs)


class SmtpServer:
    """`tls` is None, "starttls" or "implicit"; set SSL_CERT_FILE to `ca_file` to trust it.

    `login` is a user and a password. Other options go to aiosmtpd, such as `data_size_limit`.
    A connection past `most_connections` gets `when_full` for a greeting.
    """

    most_connections = math.inf
    when_full = "421 4.7.0 mail.test Error: too many connections from 127.0.0.1"

    def __init__(self, *, tls=None, login=None, **options):
        self.port = free_port()
        self.messages = []
        """Each has an `envelope`."""
        self.logins = []
        """Every user and password that was tried."""
        self.sessions, self.turned_away = 0, 0
        self._tls, self._login, self._options = tls, login, options
        self._refused, self._answers, self._stalled = {}, {}, set()
        self._arrival = threading.Condition()
        self._controller = None
        self._connections = set()
        self._behaved = None
        if tls:
            self._secure()
        if login:
            options.update(authenticator=self._log_in, auth_require_tls=tls == "starttls")

    @property
    def url(self):
        scheme = "smtps" if self._tls == "implicit" else "smtp"
        login = ":".join(quote(part, safe="") for part in self._login) + "@" if self._login else ""
        return f"{scheme}://{login}127.0.0.1:{self.port}"

    def start(self):
        self._behaved = asyncio.Event()
        self._controller = _Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="mail.test",
            ready_timeout=30,
            **self._options,
        )
        self._controller.start()
        return self

    def stop(self):
        """Drops open connections too, as a server that goes down does."""
        if self._controller:
            asyncio.run_coroutine_threadsafe(self._hang_up(), self._controller.loop).result()
            self._controller.stop()
            self._controller = None

    __enter__ = start

    def __exit__(self, *_):
        self.stop()

    def wait_for(self, wanted, timeout=60):
        """All messages once there are `wanted` of them, or the first that `wanted` accepts."""

        def found():
            if callable(wanted):
                return [message for message in self.messages if wanted(message)]
            return list(self.messages) if len(self.messages) >= wanted else []

        with self._arrival:
            messages = self._arrival.wait_for(found, timeout)
        assert messages, f"the mail didn't come; got {[m['Subject'] for m in self.messages]}"
        return messages[0] if callable(wanted) else messages

    def to(self, address):
        return [message for message in self.messages if address in message.envelope.recipients]

    def refuse(self, address, answer="550 5.1.1 No such user"):
        self._refused[address] = answer

    def answer(self, command, answer):
        """Gives this answer to every MAIL, RCPT or DATA."""
        self._answers[command] = answer

    def stall(self, command="DATA"):
        """Holds back the answer to MAIL, RCPT or DATA. A stalled DATA has kept its message."""
        self._stalled.add(command)

    def behave(self):
        """Undoes `refuse`, `answer` and `stall`."""
        for orders in (self._refused, self._answers, self._stalled):
            orders.clear()
        if self._controller:
            self._controller.loop.call_soon_threadsafe(self._behaved.set)

    async def handle_MAIL(self, server, session, envelope, address, options):
        self._connections.add(server)
        if self._login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if "MAIL" not in self._answers:
            envelope.mail_from = address
        return await self._reply("MAIL")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self._refused:
            return self._refused[address]
        envelope.rcpt_tos.append(address)
        return await self._reply("RCPT")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" not in self._answers:
            raw = envelope.original_content
            message = email.message_from_bytes(raw, policy=policy.default)
            tls = server.transport.get_extra_info("ssl_object") is not None
            message.envelope = Envelope(
                envelope.mail_from, envelope.rcpt_tos, raw, tls, session.peer
            )
            with self._arrival:
                self.messages.append(message)
                self._arrival.notify_all()
        return await self._reply("DATA")

    async def _reply(self, command):
        while command in self._stalled:
            self._behaved.clear()
            await self._behaved.wait()
        return self._answers.get(command, "250 OK")

    async def _hang_up(self):
        while self._connections:
            if transport := self._connections.pop().transport:
                transport.abort()
        # An aborted transport closes its socket in the loop's next pass.
        await asyncio.sleep(0)

    def _log_in(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.logins[-1] == tuple(self._login), handled=False)

    def _secure(self):
        authority = trustme.CA()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
        self._scratch = tempfile.TemporaryDirectory()
        self.ca_file = str(Path(self._scratch.name) / "ca.pem")
        authority.cert_pem.write_to_path(self.ca_file)
        if self._tls == "implicit":
            self._options.update(ssl_context=context)
        else:
            self._options.update(tls_context=context, require_starttls=True)
