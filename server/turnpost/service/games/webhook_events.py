"""Queuing webhook calls, in the transaction that causes them."""

from collections.abc import Iterable

from sqlalchemy import ARRAY, Text, any_, bindparam, select

from turnpost.service.games.transaction import Transaction
from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.game import Seat
from turnpost.store.outbox import Channel, Notice

_hooks = tables.webhooks.c
_SELECT = select(_hooks.id, _hooks.player_id).where(_hooks.stopped_because.is_(None))
_OF_PLAYERS = Prepared(
    _SELECT.where(_hooks.player_id == any_(bindparam("players", type_=ARRAY(Text)))),
    on_sqlite=_SELECT.where(_hooks.player_id.in_(bindparam("players", expanding=True))),
)


async def queue(tx: Transaction, kind: str, seats: Iterable[Seat]) -> None:
    """`your_turn` or `game_over`. The admin's webhooks hear of the second."""
    players = {seat.player_id for seat in seats if seat.player_id} - tx.game.without_webhooks
    hooks = [*await tx.db.fetch(_OF_PLAYERS, players=list(players))] if players else []
    if kind == "game_over":
        hooks += await tx.db.rows(_SELECT.where(_hooks.player_id.is_(None)))
    tx.notices += [
        Notice(kind, player, tx.game.id, tx.game.step, {"webhook": hook}, Channel.WEBHOOK)
        for hook, player in hooks
    ]
