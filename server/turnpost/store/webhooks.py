"""Webhooks. Those of the owner None are the admin's."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ARRAY, Text, any_, bindparam, delete, func, insert, select, update

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database

_hooks = tables.webhooks.c
_LIVE = select(_hooks.id, _hooks.player_id).where(_hooks.stopped_because.is_(None))
_OF_PLAYERS = Prepared(
    _LIVE.where(_hooks.player_id == any_(bindparam("players", type_=ARRAY(Text)))),
    on_sqlite=_LIVE.where(_hooks.player_id.in_(bindparam("players", expanding=True))),
)


@dataclass(frozen=True)
class StoredWebhook:
    id: str
    player_id: str | None
    url: str
    form: str
    secret: str
    created_at: datetime
    stopped_because: str | None
    wait_until: datetime | None


async def add(connection: Connection, owner: str | None, **row: Any) -> None:
    await connection.execute(insert(tables.webhooks), {**row, "player_id": owner})


async def count(connection: Connection, owner: str | None) -> int:
    return await connection.scalar(select(func.count()).where(_hooks.player_id == owner)) or 0


async def get(db: Database, id: str) -> StoredWebhook | None:
    rows = await db.rows(select(tables.webhooks).where(_hooks.id == id))
    return StoredWebhook(**rows[0]._asdict()) if rows else None


async def of_owner(db: Database, owner: str | None) -> list[StoredWebhook]:
    query = select(tables.webhooks).where(_hooks.player_id == owner).order_by(_hooks.id)
    return [StoredWebhook(**row._asdict()) for row in await db.rows(query)]


async def live_of_players(db: Database, player_ids: Collection[str]) -> dict[str, str | None]:
    """The owners of those that haven't stopped, by the webhooks' ids."""
    rows = await db.fetch(_OF_PLAYERS, players=list(player_ids)) if player_ids else ()
    return {row[0]: row[1] for row in rows}


async def live_of_admin(db: Database) -> dict[str, str | None]:
    """Like `live_of_players`."""
    return {row.id: row.player_id for row in await db.rows(_LIVE.where(_hooks.player_id.is_(None)))}


async def pause(connection: Connection, id: str, until: datetime) -> None:
    paused = update(tables.webhooks).where(_hooks.id == id).values(wait_until=until)
    await connection.execute(paused)


async def stop(connection: Connection, id: str, cause: str) -> bool:
    """False if it has stopped already."""
    live = update(tables.webhooks).where(_hooks.id == id, _hooks.stopped_because.is_(None))
    return (await connection.execute(live.values(stopped_because=cause))).rowcount > 0


async def remove(connection: Connection, id: str, owner: str | None) -> bool:
    """False if they have none with that id."""
    gone = delete(tables.webhooks).where(_hooks.id == id, _hooks.player_id == owner)
    return (await connection.execute(gone)).rowcount > 0
