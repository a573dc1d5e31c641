"""Queuing the answer to a reply."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import select

from turnpost.engine.text import shorten
from turnpost.service.common import quotas
from turnpost.service.common.errors import TooOften
from turnpost.service.common.server import Server
from turnpost.service.games.transaction import Transaction
from turnpost.service.inbox.sender import SKEW, Reply
from turnpost.service.outbox.letters.builder import command_in
from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome
from turnpost.store import order_lists, outbox, tables
from turnpost.store.database import Connection
from turnpost.store.games import Seat
from turnpost.store.outbox import Notice

RECEIPTS = quotas.Quota(20, "receipts an hour to one address", quotas.HOUR)
RECEIPTS_A_DAY = quotas.Quota(100, "receipts a day to one address")
WRONG_SENDERS = quotas.Quota(5, "warnings a day to one seat of replies from another address")
MAX_IGNORED = 50
MAX_LINE = 200

_outbox = tables.outbox.c


async def queue(
    server: Server, connection: Connection, reply: Reply, receipt: ReplyOutcome
) -> None:
    """Past the cap it isn't sent, which ends any exchange with a robot that passed for a person."""
    kind = "receipt" if reply.from_its_player else "wrong_sender"
    notice = Notice(kind, reply.player.id, reply.game.id, receipt.step, receipt.to_json())
    try:
        if not reply.from_its_player:
            seat = f"{reply.player.id} {reply.game.id}"
            await quotas.charge(server, connection, WRONG_SENDERS, seat)
        elif not receipt.moves_the_game_on:
            # Counted apart, so that no run of mistakes silences the word that orders were taken.
            subject = f"{reply.player.id} {receipt.verdict == 'accepted'}"
            await quotas.charge(server, connection, RECEIPTS, subject)
            await quotas.charge(server, connection, RECEIPTS_A_DAY, subject)
    except TooOften as error:
        await outbox.withhold(connection, notice, server.now(), str(error))
    else:
        await outbox.enqueue(connection, [notice], server.now())


async def is_overtaken(tx: Transaction, seat: Seat, step: int, written_at: datetime | None) -> bool:
    """Whether the seat's committed list is newer than a mail that was slow on its way."""
    stored = await order_lists.of_seat(tx.connection, tx.game.id, step, seat.number)
    if written_at is None or stored is None or stored.committed_at is None:
        return False
    theirs = _outbox.game_id == tx.game.id, _outbox.player_id == seat.player_id
    earlier = select(_outbox.data).where(*theirs, _outbox.step == step, _outbox.kind == "receipt")
    for data in await tx.connection.scalars(earlier.order_by(_outbox.id.desc()).limit(100)):
        receipt = ReplyOutcome.from_json(data)
        if receipt.digest == stored.digest and receipt.written_at:
            return written_at < receipt.written_at
    return written_at < stored.committed_at - SKEW


def brief(ignored: Iterable[str]) -> list[str]:
    lines = [line for line in ignored if line and command_in(line) in {None, "pass"}]
    more = [f"(and {len(lines) - MAX_IGNORED} more lines)"] if lines[MAX_IGNORED:] else []
    return [shorten(line, MAX_LINE) for line in lines[:MAX_IGNORED]] + more
