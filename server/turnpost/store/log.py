"""A game's log."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select, update

from turnpost.store import paging, tables
from turnpost.store.database import Connection, Database
from turnpost.store.game_writer import GameWriter

_log = tables.log.c


@dataclass(frozen=True)
class StoredLine:
    id: int
    game_id: str
    at: datetime
    actor: str
    seat: int | None
    act: str
    data: dict[str, Any]


def add(writer: GameWriter, line: dict[str, Any], now: datetime) -> None:
    writer.add(tables.log, {**line, "game_id": writer.game.id, "at": now})


async def of_game(connection: Connection, game_id: str) -> list[StoredLine]:
    rows = await connection.execute(select(tables.log).where(_log.game_id == game_id))
    return [StoredLine(**row._asdict()) for row in rows]


async def newest(db: Database, game_id: str, before: int | None, most: int) -> list[StoredLine]:
    query = select(tables.log).where(_log.game_id == game_id)
    rows = await db.rows(paging.newest_first(query, _log.id, before, most))
    return [StoredLine(**row._asdict()) for row in rows]


async def change(connection: Connection, id: int, seat: int | None, data: dict[str, Any]) -> None:
    await connection.execute(update(tables.log).where(_log.id == id).values(seat=seat, data=data))


async def remove(connection: Connection, id: int) -> None:
    await connection.execute(delete(tables.log).where(_log.id == id))
