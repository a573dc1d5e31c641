"""When clocks stood still: a game's for its pauses, and every game's for the server's outages."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import insert, select, update

from turnpost.store import tables
from turnpost.store.database import Connection, Database
from turnpost.store.game_writer import GameWriter

_standstills = tables.standstills.c
_IS_OUTAGE = _standstills.game_id.is_(None)


def add_pause(writer: GameWriter, start: datetime, end: datetime) -> None:
    writer.add(tables.standstills, {"game_id": writer.game.id, "starts_at": start, "ends_at": end})


async def add_outage(connection: Connection, start: datetime, end: datetime) -> None:
    """An outage is counted beat by beat, and all its beats share a row."""
    going_on = update(tables.standstills).where(_IS_OUTAGE, _standstills.ends_at == start)
    if not await connection.scalar(going_on.values(ends_at=end).returning(_standstills.id)):
        await connection.execute(insert(tables.standstills).values(starts_at=start, ends_at=end))


async def of_games(
    db: Database, game_ids: Collection[str], since: datetime
) -> dict[str, list[tuple[datetime, datetime]]]:
    """Each one's start and end. They may overlap."""
    theirs = _IS_OUTAGE | _standstills.game_id.in_(game_ids), _standstills.ends_at > since
    rows = await db.rows(select(tables.standstills).where(*theirs))
    return {
        id: [(row.starts_at, row.ends_at) for row in rows if row.game_id in {id, None}]
        for id in game_ids
    }
