"""What puts off a player's timeouts: their vacations and their quiet hours."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ARRAY, Text, any_, bindparam, select

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database

_players, _vacations = tables.players.c, tables.vacations.c
_SELECT = select(
    _players.id, _players.time_zone, _players.quiet_hours, _vacations.starts_at, _vacations.ends_at
).outerjoin_from(tables.players, tables.vacations)
_OF_PLAYERS = Prepared(
    _SELECT.where(_players.id == any_(bindparam("ids", type_=ARRAY(Text)))),
    on_sqlite=_SELECT.where(_players.id.in_(bindparam("ids", expanding=True))),
)


@dataclass(frozen=True)
class Absences:
    time_zone: str = "UTC"
    quiet_hours: dict[str, str] | None = None
    vacations: list[tuple[datetime, datetime]] = field(default_factory=list)
    """Each one's start and end."""


async def of_players(db: Database, player_ids: Collection[str | None]) -> dict[str, Absences]:
    found: dict[str, Absences] = {}
    ids = [one for one in player_ids if one]
    for id, zone, quiet_hours, start, end in await db.fetch(_OF_PLAYERS, ids=ids) if ids else ():
        theirs = found.setdefault(id, Absences(zone, quiet_hours))
        if start:
            theirs.vacations.append((start, end))
    return found
