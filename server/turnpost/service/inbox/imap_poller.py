"""Collecting messages from the IMAP mailbox."""

import asyncio
from collections import deque
from collections.abc import Sequence
from datetime import datetime, timedelta

from turnpost.mail.incoming import Location, Mailbox, MailboxError, TooLarge
from turnpost.service.common import Server, alerts, outages
from turnpost.service.inbox import receive
from turnpost.service.turns.unread_replies import LATEST_LOOK, MAX_HOLD, SOONEST_LOOK
from turnpost.settings import MailServer
from turnpost.store import game_lists, mailbox

ALERT = "imap"
BATCH = 20
"""Messages fetched in one go, which is what a shutdown has to wait for."""


class Poller:
    def __init__(self, server: Server, imap: MailServer) -> None:
        self._server = server
        self._mailbox = Mailbox(imap, receive.reply_address(server))
        self._polled_at: datetime | None = None
        self._backlog: deque[Location] = deque()
        """What is left of that poll. Later mail waits for the next, so a flood can't prolong it."""
        self._works = False

    async def poll_if_due(self) -> bool:
        """Says whether more messages wait."""
        if not await self._is_due():
            return False
        try:
            await self._collect()
        except MailboxError as error:
            self._backlog.clear()
            await self._report(error)
        return bool(self._backlog)

    async def close(self) -> None:
        await asyncio.to_thread(self._mailbox.close)

    async def _is_due(self) -> bool:
        now, settings = self._server.now(), self._server.settings
        since = abs(now - self._polled_at) if self._polled_at else timedelta.max
        async with self._server.db.read() as connection:
            # A restored copy must not take the mail that the live server is waiting for.
            if await outages.is_held(connection):
                return False
            if self._backlog or since.total_seconds() >= settings.imap_poll_seconds:
                return True
            if not self._works or since < SOONEST_LOOK:
                return False
            # A timeout is waiting for a look at the mailbox.
            return await game_lists.any_timed_out(connection, now, due_by=now + LATEST_LOOK)

    async def _collect(self) -> None:
        db = self._server.db
        if not (self._backlog and self._polled_at):
            self._polled_at = self._server.now()
            self._backlog.extend(await self._waiting())
        for _ in range(min(BATCH, len(self._backlog))):
            await self._store(self._backlog[0], self._polled_at)
            await asyncio.to_thread(self._mailbox.done, self._backlog[0])
            self._backlog.popleft()
        if not self._backlog:
            await mailbox.note_read(db, self._polled_at, after_a_break=not self._works)
            await self._report(None)

    async def _waiting(self) -> list[Location]:
        loop = asyncio.get_running_loop()

        def issued(tokens: Sequence[str]) -> bool:
            asked = receive.any_issued(self._server, tokens)
            return asyncio.run_coroutine_threadsafe(asked, loop).result()

        return await asyncio.to_thread(self._mailbox.waiting, issued)

    async def _store(self, location: Location, polled_at: datetime) -> None:
        # Whatever the IMAP server's clock says, it came between the last poll and this one.
        arrival = await asyncio.to_thread(self._mailbox.arrival, location) or polled_at
        arrival = min(max(arrival, await mailbox.read_at(self._server.db) or arrival), polled_at)
        try:
            if raw := await asyncio.to_thread(self._mailbox.fetch, location):
                await receive.store_message(self._server, raw, arrived_at=arrival)
        except TooLarge as error:
            await receive.store_message(self._server, error.head, whole=False, arrived_at=arrival)

    async def _report(self, error: MailboxError | None) -> None:
        if error is None and self._works:
            return
        async with self._server.db.write() as connection:
            if error is None:
                await alerts.clear(connection, ALERT)
            else:
                text = (
                    f"Replies can't be collected: {error}. They wait in the mailbox, and each "
                    f"deadline is held until it can be read, for at most {MAX_HOLD.days} days."
                )
                await alerts.raise_once(self._server, connection, ALERT, text)
        self._works = error is None
