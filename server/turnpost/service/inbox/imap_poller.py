"""Collecting messages from the IMAP mailbox."""

import asyncio
from datetime import datetime, timedelta

from sqlalchemy import select

from turnpost.mail.incoming import Mailbox, MailboxError, TooLarge
from turnpost.service.common import Server, alerts, outages
from turnpost.service.inbox import receive
from turnpost.settings import MailServer
from turnpost.store import tables

ALERT = "imap"
LAST_CALL = timedelta(seconds=3)
"""The mailbox gets an extra look this long before any deadline."""
BATCH = 20
"""Messages fetched in one go, which is what a shutdown has to wait for."""

_games = tables.games.c


class Poller:
    def __init__(self, server: Server, imap: MailServer) -> None:
        self._server = server
        self._mailbox = Mailbox(imap, receive.reply_address(server))
        self._polled_at: datetime | None = None
        self._works: bool | None = None

    async def poll_if_due(self) -> bool:
        """Says whether more messages wait."""
        if not await self._is_due():
            return False
        self._polled_at = self._server.now()
        try:
            more = await self._collect()
        except MailboxError as error:
            await self._report(error)
            return False
        await self._report(None)
        if more:
            self._polled_at = None
        return more

    async def close(self) -> None:
        await asyncio.to_thread(self._mailbox.close)

    async def _is_due(self) -> bool:
        now, settings = self._server.now(), self._server.settings
        since = now - self._polled_at if self._polled_at else timedelta.max
        async with self._server.db.read() as connection:
            # A restored copy must not take the mail that the live server is waiting for.
            if await outages.is_held(connection):
                return False
            if since.total_seconds() >= settings.imap_poll_seconds:
                return True
            if not self._works or since < LAST_CALL / 2:
                return False
            soon = _games.due_at.between(now, now + LAST_CALL), _games.due_at == _games.timeout_at
            return await connection.scalar(select(_games.id).where(*soon).limit(1)) is not None

    async def _collect(self) -> bool:
        waiting = await asyncio.to_thread(self._mailbox.waiting)
        for uid in waiting[:BATCH]:
            try:
                if raw := await asyncio.to_thread(self._mailbox.fetch, uid):
                    await receive.store_message(self._server, raw)
            except TooLarge as error:
                await receive.store_message(self._server, error.head, whole=False)
            await asyncio.to_thread(self._mailbox.done, uid)
        return len(waiting) > BATCH

    async def _report(self, error: MailboxError | None) -> None:
        if error is None and self._works:
            return
        async with self._server.db.write() as connection:
            if error is None:
                await alerts.clear(connection, ALERT)
            else:
                text = f"Replies can't be collected: {error}. They wait in the mailbox."
                await alerts.raise_once(self._server, connection, ALERT, text)
        self._works = error is None
