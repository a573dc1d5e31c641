"""The admin's view of the inbox, and care of what was set aside."""

import asyncio
from datetime import datetime
from typing import Literal

from turnpost.mail.incoming import read_headers
from turnpost.service.common import Caller, NotFound, Server, alerts
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import transaction
from turnpost.service.inbox import process, receive
from turnpost.store import inbox
from turnpost.store.database import Connection

MessageState = Literal["queued", "done", "set_aside"]


class InboxItem(ResponseModel):
    id: int
    player_id: str | None
    """Whose reply address it was sent to."""
    state: MessageState
    outcome: str | None
    """What came of it, or why it was set aside."""
    size: int | None
    """Null once it is done, when the message itself is no longer kept."""
    received_at: datetime


_MISSING = "no message with that id is set aside"


async def items(
    server: Server, caller: Caller, paging: Paging, state: MessageState | None = None
) -> Page[InboxItem]:
    """Newest first."""
    caller.require_admin()
    found = await inbox.newest(server.db, state, paging.number, paging.limit + 1)
    return paging.page([InboxItem.model_validate(one) for one in found], lambda item: item.id)


async def download(server: Server, caller: Caller, message_id: int) -> bytes:
    """A reply may hold orders and quote a position, so its game's log tells of the look."""
    caller.require_admin()
    async with server.db.read() as connection:
        raw = await inbox.start_of_set_aside(connection, message_id)
        if raw is None:
            raise NotFound(_MISSING)
        headers = await asyncio.to_thread(read_headers, raw, receive.reply_address(server))
        code = await receive.code_of(connection, headers)
    if code and code.game_id:
        async with transaction(server, code.game_id) as tx:
            if tx.game.phase:
                audit_log.add(tx, caller, "inspect", step=tx.game.step)
    return await inbox.whole(server.db, message_id, raw)


async def retry(server: Server, caller: Caller, message_id: int) -> InboxItem:
    caller.require_admin()
    now = server.now()
    async with server.db.write() as connection:
        if not await inbox.queue_set_aside(connection, message_id, now):
            raise NotFound(_MISSING)
        queued = await inbox.summary(connection, message_id)
        await _clear_alert_if_empty(connection)
    server.wake(receive.LOOP)
    return InboxItem.model_validate(queued)


async def remove(server: Server, caller: Caller, message_id: int) -> None:
    caller.require_admin()
    async with server.db.write() as connection:
        if not await inbox.remove_set_aside(connection, message_id):
            raise NotFound(_MISSING)
        await _clear_alert_if_empty(connection)


async def _clear_alert_if_empty(connection: Connection) -> None:
    if not await inbox.any_set_aside(connection):
        await alerts.clear(connection, process.ALERT)
