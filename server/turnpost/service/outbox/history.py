"""Looking into the outbox, and sending something again."""

from datetime import datetime
from typing import Literal

from sqlalchemy import select, update

from turnpost.service.common import Caller, Conflict, NotFound, Server, quotas
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.store import keys, tables
from turnpost.store.outbox import State

NoticeState = Literal["queued", "sent", "dropped", "blocked", "failed"]

_outbox = tables.outbox.c


class OutboxItem(ResponseModel):
    id: int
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
    server: Server, player_id: str | None, paging: Paging, state: NoticeState | None = None
) -> Page[OutboxItem]:
    """Newest first: one player's or, for None, everyone's."""
    query = select(tables.outbox)
    if player_id:
        query = query.where(_outbox.player_id == player_id)
    if state:
        query = query.where(_outbox.state == state)
    return await paging.fetch(server.db, query, _outbox.id, OutboxItem.model_validate)


async def resend(server: Server, caller: Caller, item_id: int) -> OutboxItem:
    query = select(tables.outbox).where(_outbox.id == item_id).with_for_update()
    async with server.db.write() as connection:
        if not caller.admin:
            query = query.where(_outbox.player_id == caller.account())
            await quotas.charge(server, connection, quotas.RESENDS, caller.account())
        row = (await connection.execute(query)).first()
        if row is None:
            raise NotFound("there is no such message")
        if "to" in row.data:
            raise Conflict("mail about a change of address isn't sent twice; ask for a new one")
        again = {"state": State.QUEUED, "due_at": server.now(), "attempts": 0}
        if row.state != State.QUEUED:
            # Mail programs hide a second message with the same Message-ID.
            again |= {"key": keys.new_secret(), "data": {**row.data, "resent": True}}
        queued = update(tables.outbox).where(_outbox.id == item_id).values(again)
        item = OutboxItem.model_validate(
            (await connection.execute(queued.returning(tables.outbox))).one()
        )
    server.wake(item.channel)
    return item
