"""Looking into the outbox, and sending something again."""

from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Select, func, select, update

from turnpost.service.common import Caller, Conflict, NotFound, Server, quotas
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.outbox import send_mail
from turnpost.service.outbox.failures import Blocked
from turnpost.service.outbox.letters.builder import Obsolete, RetryLater, Unwanted
from turnpost.store import keys, tables
from turnpost.store.outbox import Channel, Claimed, State

NoticeState = Literal["queued", "sent", "dropped", "blocked", "failed"]

_outbox = tables.outbox.c
_OWN_ID = func.coalesce(_outbox.own_id, _outbox.id)


class OutboxItem(ResponseModel):
    id: int
    """A player's ids are in no order, and aren't those that the admin sees."""
    channel: str
    kind: str
    player_id: str | None
    game_id: str | None
    step: int | None
    state: NoticeState
    attempts: int
    last_error: str | None
    created_at: datetime
    due_at: datetime | None
    sent_at: datetime | None


async def items(
    server: Server,
    player_id: str | None,
    paging: Paging,
    state: NoticeState | None = None,
    channel: Channel | None = None,
) -> Page[OutboxItem]:
    """For the admin, newest first: one player's or, for None, everyone's."""
    query = select(tables.outbox)
    if player_id:
        query = query.where(_outbox.player_id == player_id)
    if state:
        query = query.where(_outbox.state == state)
    if channel:
        query = query.where(_outbox.channel == channel)
    return await paging.fetch(server.db, query, _outbox.id, OutboxItem.model_validate)


async def mine(
    server: Server, caller: Caller, paging: Paging, state: NoticeState | None = None
) -> Page[OutboxItem]:
    """Newest first, under the ids that their player knows."""
    query = select(*(one for one in _outbox if one is not _outbox.id), _OWN_ID.label("id"))
    query = query.where(_outbox.player_id == caller.account())
    if state:
        query = query.where(_outbox.state == state)
    if paging.number is not None:
        last = _id_of(caller, paging.number).correlate(None).scalar_subquery()
        query = query.where(_outbox.id < last)
    rows = await server.db.rows(query.order_by(_outbox.id.desc()).limit(paging.limit + 1))
    return paging.page([OutboxItem.model_validate(row) for row in rows], lambda item: item.id)


async def resend_mine(server: Server, caller: Caller, own_id: int) -> OutboxItem:
    item = await _resend(server, caller, await server.db.value(_id_of(caller, own_id)))
    return item.model_copy(update={"id": own_id})


async def resend(server: Server, caller: Caller, item_id: int) -> OutboxItem:
    caller.require_admin()
    return await _resend(server, caller, item_id)


def _id_of(caller: Caller, own_id: int) -> Select[Any]:
    theirs = _outbox.player_id == caller.account()
    return select(func.max(_outbox.id)).where(theirs, _OWN_ID.in_([own_id]))


async def _resend(server: Server, caller: Caller, item_id: int | None) -> OutboxItem:
    """It is queued only if it can go. Otherwise the caller is told why not."""
    rows = await server.db.rows(select(tables.outbox).where(_outbox.id == item_id))
    if not rows:
        raise NotFound("there is no such message")
    row = rows[0]
    if "to" in row.data:
        raise Conflict("mail about a change of address isn't sent twice; ask for a new one")
    if not caller.admin:
        async with server.db.write() as connection:
            await quotas.charge(server, connection, quotas.RESENDS, caller.account())
    data = {**row.data, "resent": True, "asked_for": row.player_id == caller.player_id}
    if row.channel == Channel.MAIL:
        fields = {name: getattr(row, name) for name in Claimed.__dataclass_fields__}
        await _require_sendable(server, Claimed(**{**fields, "data": data}))
    again = {"state": State.QUEUED, "due_at": server.now(), "attempts": 0, "data": data}
    if data["asked_for"]:
        again["urgent"] = True
    if row.state != State.QUEUED:
        # Mail programs hide a second message with the same Message-ID.
        again["key"] = keys.new_secret()
    queued = update(tables.outbox).where(_outbox.id == item_id).values(again)
    async with server.db.write() as connection:
        stored = (await connection.execute(queued.returning(tables.outbox))).first()
    if stored is None:
        raise NotFound("there is no such message")
    server.wake(row.channel)
    return OutboxItem.model_validate(stored)


async def _require_sendable(server: Server, notice: Claimed) -> None:
    try:
        with suppress(RetryLater):
            await send_mail.compose(server, notice)
    except Blocked as blocked:
        raise Conflict(f"this player gets only mail that they ask for: {blocked}") from None
    except Unwanted as unwanted:
        raise Conflict(str(unwanted)) from None
    except Obsolete:
        raise Conflict("this mail is out of date, or its reader has left") from None
