"""Queuing webhook calls, in the transaction that causes them."""

from collections.abc import Iterable

from sqlalchemy import bindparam, or_, select

from turnpost.service.locking import Locked
from turnpost.store import tables
from turnpost.store.games import Seat
from turnpost.store.outbox import Channel, Notice

_hooks = tables.webhooks.c
_OWN = _hooks.player_id.in_(bindparam("players", expanding=True))
_OF_PLAYERS = select(_hooks.id, _hooks.player_id).where(_OWN)
_WITH_THE_ADMINS = select(_hooks.id, _hooks.player_id).where(or_(_OWN, _hooks.player_id.is_(None)))


async def your_turn(held: Locked, seats: Iterable[Seat]) -> None:
    await _queue(held, "your_turn", seats, admins=False)


async def game_over(held: Locked) -> None:
    await _queue(held, "game_over", held.seated, admins=True)


async def _queue(held: Locked, kind: str, seats: Iterable[Seat], *, admins: bool) -> None:
    players = [seat.player_id for seat in seats if seat.player_id]
    if players or admins:
        query = _WITH_THE_ADMINS if admins else _OF_PLAYERS
        held.notices += [
            Notice(kind, player, held.game.id, held.game.step, {"webhook": hook}, Channel.WEBHOOK)
            for hook, player in await held.connection.execute(query, {"players": players})
        ]
