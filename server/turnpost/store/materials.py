"""Maps and scenarios, as JSON. They never change, since each one's id comes from its content."""

from datetime import datetime

from sqlalchemy import select

from turnpost.store import tables
from turnpost.store.database import Connection, Database, upsert

_materials = tables.materials.c


async def has(connection: Connection, id: str) -> bool:
    return bool(await connection.scalar(select(_materials.id).where(_materials.id == id)))


async def add(
    connection: Connection, id: str, rules: str, name: str, text: str, now: datetime
) -> None:
    """Unless it is stored already."""
    row = {"id": id, "rules": rules, "name": name, "data": text, "created_at": now}
    await connection.execute(upsert(connection, tables.materials).on_conflict_do_nothing(), row)


async def get(db: Database, id: str) -> tuple[str, str] | None:
    """Its rule set's name, and its text."""
    rows = await db.rows(select(_materials.rules, _materials.data).where(_materials.id == id))
    return next(((row.rules, row.data) for row in rows), None)
