"""Each seat's list for each step: a draft, or a commit."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select, text

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database


@dataclass(frozen=True)
class StoredList:
    seat: int
    orders: list[dict[str, Any]]
    digest: str
    committed_at: datetime | None
    save_as: str | None = None


_lists = tables.order_lists.c
_OF_STEP = _lists.game_id == bindparam("of_game"), _lists.step == bindparam("of_step")
_ALL = select(*(_lists[name] for name in StoredList.__annotations__)).where(*_OF_STEP)
_PEEK = Prepared(_ALL)
_ONE = _ALL.where(_lists.seat == bindparam("of_seat"))
# Written out, since both databases take it as it is.
_PUT = text("""
    INSERT INTO order_lists (game_id, step, seat, orders, digest, committed_at, save_as)
    VALUES (:game_id, :step, :seat, :orders, :digest, :committed_at, :save_as)
    ON CONFLICT (game_id, step, seat) DO UPDATE SET
        orders = excluded.orders, digest = excluded.digest, committed_at = excluded.committed_at,
        save_as = excluded.save_as
""").bindparams(*(bindparam(column.name, type_=column.type) for column in _lists))


async def of_step(connection: Connection, game_id: str, step: int) -> dict[int, StoredList]:
    rows = await connection.execute(_ALL, {"of_game": game_id, "of_step": step})
    return {row.seat: StoredList(*row) for row in rows}


async def peek(db: Database, game_id: str, step: int) -> dict[int, StoredList]:
    """Like `of_step`, for a caller that needs no connection."""
    return {
        row[0]: StoredList(*row) for row in await db.fetch(_PEEK, of_game=game_id, of_step=step)
    }


async def of_seat(connection: Connection, game_id: str, step: int, seat: int) -> StoredList | None:
    where = {"of_game": game_id, "of_step": step, "of_seat": seat}
    row = (await connection.execute(_ONE, where)).first()
    return None if row is None else StoredList(*row)


async def put(connection: Connection, game_id: str, step: int, stored: StoredList) -> None:
    await connection.execute(_PUT, row_of(game_id, step, stored))


def row_of(game_id: str, step: int, stored: StoredList) -> dict[str, Any]:
    return {"game_id": game_id, "step": step, **vars(stored)}
