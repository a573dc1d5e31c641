"""Queuing webhook calls, in the transaction that causes them."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import bindparam, or_, select

from turnpost.service.games.transaction import Change, Transaction
from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.games import Seat
from turnpost.store.outbox import Channel, Notice

_hooks, _seats = tables.webhooks.c, tables.seats.c
_OWN = _hooks.player_id.in_(bindparam("players", expanding=True))
_OF_PLAYERS = select(_hooks.id, _hooks.player_id).where(_OWN)
_WITH_THE_ADMINS = select(_hooks.id, _hooks.player_id).where(or_(_OWN, _hooks.player_id.is_(None)))
_OF_GAME = Prepared(
    select(_hooks.id, _hooks.player_id)
    .join(tables.seats, _seats.player_id == _hooks.player_id)
    .where(_seats.game_id == bindparam("game"))
)


async def your_turn(tx: Transaction, seats: Iterable[Seat]) -> None:
    await _queue(tx, "your_turn", seats, admins=False)


async def your_turn_unlocked(change: Change, seats: Iterable[Seat]) -> None:
    """For a change that gives no seat to another player."""
    if players := {seat.player_id for seat in seats}:
        found = await change.server.db.fetch(_OF_GAME, game=change.game.id)
        _call(change, "your_turn", [(hook, player) for hook, player in found if player in players])


async def game_over(tx: Transaction) -> None:
    await _queue(tx, "game_over", tx.seated, admins=True)


async def _queue(tx: Transaction, kind: str, seats: Iterable[Seat], *, admins: bool) -> None:
    players = [seat.player_id for seat in seats if seat.player_id]
    if players or admins:
        query = _WITH_THE_ADMINS if admins else _OF_PLAYERS
        _call(tx, kind, await tx.connection.execute(query, {"players": players}))


def _call(change: Change, kind: str, hooks: Iterable[Sequence[Any]]) -> None:
    change.notices += [
        Notice(kind, player, change.game.id, change.game.step, {"webhook": hook}, Channel.WEBHOOK)
        for hook, player in hooks
    ]
