"""Asking those who were invited by their address what they are called."""

import re

from turnpost.engine import Model, Name, fold
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_seat, visible
from turnpost.service.games.transaction import transaction
from turnpost.store import players
from turnpost.store.game import GameStatus


class OwnName(Model):
    name: Name


def has_default_name(seat_name: str) -> bool:
    return re.fullmatch(r"Player \d+", seat_name) is not None


async def is_unnamed(server: Server, caller: Caller) -> bool:
    player = await players.get(server.db, caller.player_id)
    return player is not None and not player.named


async def introduce(server: Server, caller: Caller, game_id: str, own: OwnName) -> None:
    """A mailed link may do this, but only once. A lobby's seat with no real name takes it too."""
    if not await is_unnamed(server, caller):
        return
    async with transaction(server, game_id) as tx:
        seat = my_seat(caller, visible(caller, tx.game))
        await players.change(await tx.connection(), seat.player_id or "", name=own.name)
        is_free = fold(own.name) not in map(fold, tx.game.names)
        if tx.game.status == GameStatus.LOBBY and has_default_name(seat.name) and is_free:
            seat.name = own.name
