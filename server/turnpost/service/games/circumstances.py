"""All that can change a game's summary while its version stays the same."""

from collections.abc import Collection

from turnpost.service.common import Server
from turnpost.service.games import extra_time
from turnpost.store import games, players, watching

Reader = tuple[str, str | None]
"""The ids of a game and of a player."""


async def of(server: Server, readers: Collection[Reader]) -> dict[Reader, object]:
    """For each, a value to compare with an earlier one. More readers take no more queries."""
    game_ids = {game_id for game_id, _ in readers}
    lost = await watching.seconds_lost(server.db)
    of_players = await watching.of_players(server.db, game_ids)
    extra = await _extra_times(server, game_ids)
    return {reader: (lost, of_players.get(reader[0]), extra.get(reader)) for reader in readers}


async def _extra_times(server: Server, game_ids: set[str]) -> dict[Reader, object]:
    late = await watching.told_late(server.db, game_ids, extra_time.WORTH_SAYING)
    if not late:
        return {}
    async with server.db.read() as connection:
        theirs = await players.by_ids(connection, {player_id for _, player_id in late})
    found = {player.id: player for player in theirs}
    now = server.now()
    return {
        (game.id, player.id): extra_time.given(game, seat, player, [seconds], now)
        for game in await games.get_many(server.db, list({game_id for game_id, _ in late}))
        for seat in game.seats
        if (player := found.get(seat.player_id or ""))
        and (seconds := late.get((game.id, player.id)))
    }
