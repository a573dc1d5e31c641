"""Several connections to one SMTP server, and fewer when it objects."""

import asyncio
import time
from collections.abc import Callable

from turnpost.mail.smtp import SmtpTransport
from turnpost.mail.smtp_errors import ServerFault

TRY_MORE_AFTER = 60.0
"""Seconds for which a server's objection is heeded."""


class SmtpPool:
    """A server that turns one connection away while it serves another is full, and not down.

    That holds however it words the refusal. The message then waits for a connection that works.
    """

    def __init__(self, connect: Callable[[], SmtpTransport], most: int) -> None:
        self._connect, self._most = connect, most
        self._idle: list[SmtpTransport] = []
        self._busy = 0
        self._served = 0
        """How many messages have got as far as their recipient."""
        self._allowed, self._allowed_until = most, 0.0
        self._freed = asyncio.Event()

    @property
    def at_once(self) -> int:
        return self._allowed if time.monotonic() < self._allowed_until else self._most

    async def send(self, envelope_from: str, to: str, raw: bytes) -> None:
        while True:
            await self._until(lambda: self._busy < self.at_once)
            served_before = self._served
            try:
                return await self._send(envelope_from, to, raw)
            except ServerFault:
                self._allowed = max(1, min(self.at_once, self._busy + len(self._idle)))
                self._allowed_until = time.monotonic() + TRY_MORE_AFTER
                if not await self._another_gets_through(served_before):
                    self._allowed_until = 0  # It wasn't their number that the server objected to.
                    raise

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    async def _send(self, envelope_from: str, to: str, raw: bytes) -> None:
        connection = self._idle.pop() if self._idle else self._connect()
        self._busy += 1
        served = True
        try:
            await connection.send(envelope_from, to, raw)
        except ServerFault:
            served = False
            raise
        finally:
            self._served += served
            self._idle += [connection] * connection.is_open
            self._busy -= 1
            self._freed.set()

    async def _another_gets_through(self, served_before: int) -> bool:
        await self._until(lambda: self._served > served_before or not self._busy)
        return self._served > served_before

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._freed.clear()
            await self._freed.wait()
