"""Who on a ladder can be given a game, and whom they have met."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from turnpost.club.ladder import Climber
from turnpost.club.matches import Match
from turnpost.club.ratings import Rating
from turnpost.store import competitions, matches, ratings
from turnpost.store.competitions import Competition, Entrant, EntrantStatus
from turnpost.store.database import Connection

MEMORY = timedelta(days=90)
"""An opponent of longer ago isn't a recent one."""
PATIENCE = timedelta(days=1)
"""How long two who have just met wait for other opponents before they meet again."""


async def available(
    connection: Connection, ladder: Competition, entrants: Sequence[Entrant], now: datetime
) -> tuple[list[Climber], list[Match]]:
    """Whoever has waited longest comes first, so that it isn't always the same who is left over."""
    away = await competitions.on_vacation(connection, now)
    on_it = [one for one in entrants if one.status == EntrantStatus.ENTERED and not one.disabled]
    present = [one for one in on_it if one.player_id not in away]
    playing = [one.match for one in await matches.still_open(connection, ladder.id)]
    busy = Counter(player for match in playing for player in match.players)
    free = [one.player_id for one in present if busy[one.player_id] < one.games_at_once]
    if len(free) < 2:
        return [], []
    over = await matches.decided_since(connection, ladder.id, free, now - MEMORY)
    last_played = {player: one.decided_at for one in over for player in one.match.players}
    rated, newcomer = await ratings.in_pool(connection, ladder.pool), Rating()

    def waited(one: Entrant) -> timedelta:
        return now - (last_played.get(one.player_id) or now - MEMORY)

    climbers = [
        Climber(
            one.player_id,
            rated.get(one.player_id, newcomer).mu,
            one.games_at_once,
            is_patient=waited(one) < PATIENCE,
        )
        for one in sorted(present, key=waited, reverse=True)
    ]
    return climbers, [one.match for one in over] + playing
