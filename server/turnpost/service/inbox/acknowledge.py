"""Queuing the answer to a reply."""

from collections.abc import Iterable

from turnpost.engine.text import shorten
from turnpost.service.common import Server, TooOften, quotas
from turnpost.service.inbox.sender import Reply
from turnpost.service.outbox.letters.command_words import command_in
from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome
from turnpost.store import outbox
from turnpost.store.database import Connection
from turnpost.store.outbox import Notice

RECEIPTS = quotas.Quota(20, "receipts an hour to one address", quotas.HOUR)
RECEIPTS_A_DAY = quotas.Quota(100, "receipts a day to one address")
WRONG_SENDERS = quotas.Quota(5, "warnings a day to one seat of replies from another address")
MAX_HELPS = 3
"""In a row, each in answer to a reply to the last. A robot would go on for ever."""
MAX_IGNORED = 50
MAX_LINE = 200

# No run of mistakes or of talk is to silence the word that orders were taken, or refused.
_COUNTED_APART = {"accepted", "commands"}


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
        elif receipt.helps > MAX_HELPS:
            raise TooOften(f"the help has been answered {MAX_HELPS} times in a row", 0)
        elif not receipt.moves_the_game_on:
            subject = (
                f"{reply.player.id} {receipt.verdict if receipt.verdict in _COUNTED_APART else ''}"
            )
            await quotas.charge(server, connection, RECEIPTS, subject)
            await quotas.charge(server, connection, RECEIPTS_A_DAY, subject)
    except TooOften as error:
        await outbox.withhold(connection, notice, server.now(), str(error))
    else:
        await outbox.enqueue(connection, [notice], server.now())


async def queue_for_no_game(server: Server, connection: Connection, player_id: str) -> None:
    if await quotas.allows(server, connection, RECEIPTS, f"{player_id} no_game"):
        await outbox.enqueue(connection, [Notice("no_game", player_id)], server.now())


def brief(ignored: Iterable[str]) -> list[str]:
    lines = [line for line in ignored if line and command_in(line) in {None, "pass"}]
    more = [f"(and {len(lines) - MAX_IGNORED} more lines)"] if lines[MAX_IGNORED:] else []
    return [shorten(line, MAX_LINE) for line in lines[:MAX_IGNORED]] + more
