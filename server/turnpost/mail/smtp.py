"""Sending through an SMTP server."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

import aiosmtplib

from turnpost.mail import headers
from turnpost.mail.connection_errors import explain, redact
from turnpost.mail.smtp_errors import (
    AddressRefused,
    MessageRefused,
    SendError,
    ServerFault,
    ServerFull,
    Stage,
    means_full,
    refusal,
)
from turnpost.settings import MailServer

TIMEOUT = 35.0
"""Seconds to get as far as the message, and again to hand it over. A large one gets longer."""
SLOWEST_UPLOAD = 32 * 1024
"""Bytes a second."""


class SmtpTransport:
    """Keeps one connection over a run of messages."""

    def __init__(self, server: MailServer, timeout: float = TIMEOUT) -> None:
        self._server = server
        self._timeout = timeout
        self._client: aiosmtplib.SMTP | None = None
        self._turn = asyncio.Lock()

    @property
    def is_open(self) -> bool:
        return self._client is not None

    async def send(self, envelope_from: str, to: str, raw: bytes) -> None:
        try:
            to = headers.address(to)
        except ValueError as error:
            raise AddressRefused(str(error)) from None
        async with self._turn:
            with self._faults():
                async with asyncio.timeout(self._timeout) as deadline:
                    client = await self._begin(headers.address(envelope_from), to, len(raw))
            with self._faults(MessageRefused):
                async with asyncio.timeout_at(deadline.when()) as deadline:
                    with self._stage("recipient"):
                        await client.rcpt(to, encoding="utf-8")
                    allowed = self._timeout + len(raw) / SLOWEST_UPLOAD
                    deadline.reschedule(asyncio.get_running_loop().time() + allowed)
                    with self._stage("message"):
                        await client.data(raw)

    async def try_envelope(self, envelope_from: str, to: str) -> None:
        """Goes as far as naming the recipient, and sends nothing."""
        with self._faults():
            async with asyncio.timeout(self._timeout):
                client = await self._begin(headers.address(envelope_from), to, 1)
                with self._stage("recipient"):
                    await client.rcpt(to)
                await client.rset()

    async def close(self) -> None:
        async with self._turn:
            if self._client:
                with suppress(aiosmtplib.SMTPException, OSError):
                    await self._client.quit(timeout=2)
            self._drop()

    async def _open(self) -> aiosmtplib.SMTP:
        self._drop()
        server = self._server
        # Left to itself, the library logs in unencrypted where STARTTLS isn't offered.
        start_tls = None if server.on_loopback else True
        self._client = aiosmtplib.SMTP(
            hostname=server.host,
            port=server.port,
            username=server.user or None,
            password=server.password,
            use_tls=server.scheme == "smtps",
            start_tls=start_tls if server.scheme == "smtp" else False,
            timeout=None,
        )
        await self._client.connect()
        if self._client.is_ehlo_or_helo_needed:
            await self._client.ehlo()
        return self._client

    async def _begin(self, sender: str, to: str, size: int) -> aiosmtplib.SMTP:
        if self._client:
            # A server may drop an idle connection, or limit the messages on one.
            with suppress(ServerFault, aiosmtplib.SMTPServerDisconnected):
                return await self._name_sender(self._client, sender, to, size)
        return await self._name_sender(await self._open(), sender, to, size)

    async def _name_sender(
        self, client: aiosmtplib.SMTP, sender: str, to: str, size: int
    ) -> aiosmtplib.SMTP:
        if not client.is_connected:
            raise aiosmtplib.SMTPServerDisconnected("the connection was closed")
        options = [f"SIZE={size}"] if client.supports_extension("size") else []
        if not (sender + to).isascii():
            if not client.supports_extension("smtputf8"):
                kind, culprit = (ServerFault, sender) if to.isascii() else (MessageRefused, to)
                raise kind(f"the mail server takes only ASCII before the @, unlike {culprit}")
            options.append("SMTPUTF8")
        with self._stage("sender"):
            await client.mail(sender, options=options, encoding="utf-8")
        return client

    @contextmanager
    def _stage(self, stage: Stage) -> Iterator[None]:
        try:
            yield
        except aiosmtplib.SMTPResponseException as error:
            raise refusal(stage, error.code, redact(error.message, self._server)) from None

    @contextmanager
    def _faults(self, kind: type[SendError] = ServerFault) -> Iterator[None]:
        """After any failure the connection's state is in doubt, so the next send starts anew."""
        try:
            yield
        except (aiosmtplib.SMTPException, OSError, ValueError) as error:
            self._drop()
            match error:
                case aiosmtplib.SMTPResponseException() if means_full(error.code, error.message):
                    kind = ServerFull
            raise kind(self._explain(error)) from None
        except (SendError, asyncio.CancelledError):
            self._drop()
            raise

    def _explain(self, error: Exception) -> str:
        if isinstance(error, aiosmtplib.SMTPResponseException):
            login = isinstance(error, aiosmtplib.SMTPAuthenticationError)
            return explain(self._server, f"{error.code} {error.message}", login=login)
        cause = error.__cause__
        return explain(self._server, cause if isinstance(cause, OSError) else error)

    def _drop(self) -> None:
        if self._client:
            # Closing alone would wait for a stalled server to take what is still buffered.
            if self._client.is_connected:
                cast(asyncio.WriteTransport, self._client.transport).abort()
            self._client.close()
            self._client = None
