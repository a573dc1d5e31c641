"""The admin's view of the inbox, and care of what was set aside."""

import asyncio
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, delete, select, true, update

from turnpost.mail.incoming import read_headers
from turnpost.service.common import Caller, NotFound, Server, alerts
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import transaction
from turnpost.service.inbox import process, receive
from turnpost.store import inbox, tables
from turnpost.store.database import Connection
from turnpost.store.inbox import State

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


_inbox = tables.inbox.c
_SIZE = inbox.SIZE.label("size")
_ITEM = [_SIZE if name == "size" else _inbox[name] for name in InboxItem.model_fields]
_MISSING = "no message with that id is set aside"


async def items(
    server: Server, caller: Caller, paging: Paging, state: MessageState | None = None
) -> Page[InboxItem]:
    """Newest first."""
    caller.require_admin()
    query = select(*_ITEM).where(_inbox.state == state if state else true())
    return await paging.fetch(server.db, query, _inbox.id, InboxItem.model_validate)


async def download(server: Server, caller: Caller, message_id: int) -> bytes:
    """A reply may hold orders and quote a position, so its game's log tells of the look."""
    caller.require_admin()
    async with server.db.read() as connection:
        raw: bytes | None = await connection.scalar(select(_inbox.raw).where(_aside(message_id)))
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
    again = {"state": State.QUEUED, "outcome": None, "attempts": 0, "due_at": server.now()}
    queued = update(tables.inbox).where(_aside(message_id)).values(again).returning(_inbox.id)
    async with server.db.write() as connection:
        if await connection.scalar(queued) is None:
            raise NotFound(_MISSING)
        row = (await connection.execute(select(*_ITEM).where(_inbox.id == message_id))).one()
        await _clear_alert_if_empty(connection)
    server.wake(receive.LOOP)
    return InboxItem.model_validate(row)


async def remove(server: Server, caller: Caller, message_id: int) -> None:
    caller.require_admin()
    gone = delete(tables.inbox).where(_aside(message_id)).returning(_inbox.id)
    async with server.db.write() as connection:
        if await connection.scalar(gone) is None:
            raise NotFound(_MISSING)
        await _clear_alert_if_empty(connection)


def _aside(message_id: int) -> ColumnElement[bool]:
    return (_inbox.id == message_id) & (_inbox.state == State.SET_ASIDE)


async def _clear_alert_if_empty(connection: Connection) -> None:
    left = select(_inbox.id).where(_inbox.state == State.SET_ASIDE).limit(1)
    if await connection.scalar(left) is None:
        await alerts.clear(connection, process.ALERT)
