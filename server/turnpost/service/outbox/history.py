"""Looking into the outbox, and sending something again."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from turnpost.service.common import Caller, Conflict, NotFound, Server, quotas
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.outbox import send_mail
from turnpost.service.outbox.failures import Blocked
from turnpost.service.outbox.letters.builder import Obsolete, RetryLater, Unwanted
from turnpost.store import keys, outbox_history
from turnpost.store.outbox import Channel, Claimed, State

NoticeState = Literal["queued", "sent", "dropped", "blocked", "failed"]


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
    found = await outbox_history.newest(
        server.db,
        paging.number,
        paging.limit + 1,
        player_id=player_id,
        state=state,
        channel=channel,
    )
    return paging.page([OutboxItem.model_validate(one) for one in found], lambda item: item.id)


async def mine(
    server: Server, caller: Caller, paging: Paging, state: NoticeState | None = None
) -> Page[OutboxItem]:
    """Newest first, under the ids that their player knows."""
    found = await outbox_history.newest_own(
        server.db, caller.account(), paging.number, paging.limit + 1, state=state
    )
    return paging.page([OutboxItem.model_validate(one) for one in found], lambda item: item.id)


async def resend_mine(server: Server, caller: Caller, own_id: int) -> OutboxItem:
    item_id = await outbox_history.id_of(server.db, caller.account(), own_id)
    item = await _resend(server, caller, item_id)
    return item.model_copy(update={"id": own_id})


async def resend(server: Server, caller: Caller, item_id: int) -> OutboxItem:
    caller.require_admin()
    return await _resend(server, caller, item_id)


async def _resend(server: Server, caller: Caller, item_id: int | None) -> OutboxItem:
    """It is queued only if it can go. Otherwise the caller is told why not."""
    notice = await outbox_history.get(server.db, item_id)
    if notice is None:
        raise NotFound("there is no such message")
    if "to" in notice.data:
        raise Conflict("mail about a change of address isn't sent twice; ask for a new one")
    if not caller.admin:
        async with server.db.write() as connection:
            await quotas.charge(server, connection, quotas.RESENDS, caller.account())
    data = {**notice.data, "resent": True, "asked_for": notice.player_id == caller.player_id}
    if notice.channel == Channel.MAIL:
        await _require_sendable(server, replace(notice, data=data))
    again: dict[str, Any] = {"data": data}
    if data["asked_for"]:
        again["urgent"] = True
    if notice.state != State.QUEUED:
        # Mail programs hide a second message with the same Message-ID.
        again["key"] = keys.new_secret()
    stored = await outbox_history.queue_again(server.db, notice.id, server.now(), **again)
    if stored is None:
        raise NotFound("there is no such message")
    server.wake(notice.channel)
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
