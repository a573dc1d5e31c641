"""Looking into a game, and deleting one."""

import json

from turnpost.engine.codec import Json
from turnpost.service.common import Caller, Server, alerts
from turnpost.service.common.access import my_game
from turnpost.service.games import audit_log, competing, positions, summaries
from turnpost.service.games.transaction import transaction
from turnpost.store import games, order_lists


async def inspect(server: Server, caller: Caller, game_id: str, *, hidden: bool) -> Json:
    """A game with its players and its health. A look at what is `hidden` goes in its log."""
    caller.require_admin()
    game = await my_game(server, caller, game_id)
    secrets: Json = {}
    if hidden and game.entry is not None:
        async with transaction(server, game_id) as tx:
            game = tx.game
            audit_log.add(tx, caller, "inspect", step=game.step)
            lists = await order_lists.of_step(tx.db, game.id, game.step)
        secrets["state"] = json.loads((await positions.latest(server, game)).entry.state)
        secrets["orders"] = {
            game.names[seat]: {"orders": one.orders, "committed": one.committed_at is not None}
            for seat, one in lists.items()
        }
    return {
        **(await summaries.one(server, caller, game)).model_dump(mode="json"),
        "players": {seat.name: seat.player_id for seat in game.seats},
        "host": game.host_id,
        "closed": game.closed,
        "failures": game.failures,
        **secrets,
    }


async def delete_game(server: Server, caller: Caller, game_id: str) -> None:
    caller.require_admin()
    async with transaction(server, game_id) as tx:
        await alerts.clear(await tx.connection(), alerts.about_game(tx.game))
        await competing.note_result(tx)
        await games.remove(await tx.connection(), game_id)
