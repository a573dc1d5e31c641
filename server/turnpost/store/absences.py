"""What puts off a player's timeouts: their vacations and their quiet hours."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ARRAY, Text, any_, bindparam, insert, select, update

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database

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


async def vacations_since(
    connection: Connection, player_id: str, since: datetime
) -> list[tuple[datetime, datetime]]:
    """The start and end of each that ends after that time."""
    theirs = _vacations.player_id == player_id, _vacations.ends_at > since
    rows = await connection.execute(select(tables.vacations).where(*theirs))
    return [(row.starts_at, row.ends_at) for row in rows]


async def add_vacation(
    connection: Connection, player_id: str, start: datetime, end: datetime
) -> None:
    row = {"player_id": player_id, "starts_at": start, "ends_at": end}
    await connection.execute(insert(tables.vacations), row)


async def end_vacation(connection: Connection, player_id: str, now: datetime) -> None:
    running = _vacations.player_id == player_id, _vacations.ends_at > now
    await connection.execute(update(tables.vacations).where(*running).values(ends_at=now))
