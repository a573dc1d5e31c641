"""What puts off a player's timeouts: their vacations and their quiet hours."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import select

from turnpost.store import tables
from turnpost.store.database import Database

_players, _vacations = tables.players.c, tables.vacations.c


@dataclass(frozen=True)
class Absences:
    time_zone: str = "UTC"
    quiet_hours: dict[str, str] | None = None
    vacations: list[tuple[datetime, datetime]] = field(default_factory=list)
    """Each one's start and end."""


async def of_players(db: Database, player_ids: Collection[str | None]) -> dict[str, Absences]:
    found: dict[str, Absences] = {}
    query = select(
        _players.id,
        _players.time_zone,
        _players.quiet_hours,
        _vacations.starts_at,
        _vacations.ends_at,
    ).outerjoin_from(tables.players, tables.vacations)
    for row in await db.rows(query.where(_players.id.in_(player_ids))) if player_ids else ():
        theirs = found.setdefault(row.id, Absences(row.time_zone, row.quiet_hours))
        if row.starts_at:
            theirs.vacations.append((row.starts_at, row.ends_at))
    return found
