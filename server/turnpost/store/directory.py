"""The members whom others can find by name."""

from sqlalchemy import func, select

from turnpost.store import search, tables
from turnpost.store.database import Database

_players = tables.players.c


async def listed(
    db: Database, text: str | None = None, skip: int = 0, limit: int | None = None
) -> list[tuple[str, str]]:
    """Their ids and names, in the order of the names."""
    query = select(_players.id, _players.name)
    query = query.where(_players.listed, _players.named, ~_players.disabled)
    if text:
        query = query.where(search.name_holds(db, text))
    query = query.order_by(func.lower(_players.name), _players.id).offset(skip).limit(limit)
    return [(row.id, row.name) for row in await db.rows(query)]
