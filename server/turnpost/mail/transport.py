"""Where outgoing mail goes: an SMTP server, or a Maildir when none is set."""

import asyncio
import mailbox
from functools import partial
from pathlib import Path
from typing import Protocol

from turnpost.mail.smtp import SmtpTransport
from turnpost.mail.smtp_errors import ServerFault
from turnpost.mail.smtp_pool import SmtpPool
from turnpost.settings import Settings


class Transport(Protocol):
    @property
    def at_once(self) -> int:
        """How many messages it takes side by side."""

    async def send(self, envelope_from: str, to: str, raw: bytes) -> None:
        """Returns once the message is taken, or raises a `SendError`. Addresses are bare."""

    async def close(self) -> None:
        """Ends a run of messages. A later `send` starts another."""


def open_transport(settings: Settings) -> Transport:
    server = settings.smtp
    if server is None:
        return MaildirTransport(settings.maildir)
    return SmtpPool(partial(SmtpTransport, server), settings.smtp_connections)


class MaildirTransport:
    at_once = 1

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turn = asyncio.Lock()

    async def send(self, envelope_from: str, to: str, raw: bytes) -> None:
        try:
            # The library's file names are unique only among calls made one at a time.
            async with self._turn:
                await asyncio.to_thread(self._store, raw)
        except OSError as error:
            raise ServerFault(f"can't write mail to {self._folder}: {error.strerror}") from None

    async def close(self) -> None:
        """Nothing stays open."""

    def _store(self, raw: bytes) -> None:
        # The mail holds sign-in links, so only the server's own user may read it.
        for name in ("", "tmp", "new", "cur"):
            (self._folder / name).mkdir(mode=0o700, parents=True, exist_ok=True)
        mailbox.Maildir(self._folder, create=False).add(raw.replace(b"\r\n", b"\n"))
