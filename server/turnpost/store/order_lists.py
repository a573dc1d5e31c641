"""Each seat's list for each step: a draft, or a commit."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, literal_column, select

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database
from turnpost.store.game_writer import GameWriter


@dataclass(frozen=True)
class StoredList:
    seat: int
    orders: list[dict[str, Any]]
    digest: str
    committed_at: datetime | None
    save_as: str | None = None
    written_at: datetime | None = None
    """The date of the mail that it came in."""


_lists = tables.order_lists.c
_OF_STEP = _lists.game_id == bindparam("game"), _lists.step == bindparam("step")
_SELECT = select(*(_lists[name] for name in StoredList.__annotations__)).where(*_OF_STEP)
_ALL, _ONE = Prepared(_SELECT), Prepared(_SELECT.where(_lists.seat == bindparam("seat")))
_LAST_BEFORE = Prepared(
    select(_lists.step, _lists.committed_at, _lists.orders)
    .where(_lists.game_id == bindparam("game"), _lists.step < bindparam("step"))
    .where(_lists.seat == bindparam("seat"))
    .order_by(_lists.step.desc())
    .limit(literal_column("1"))
)


async def of_step(db: Database, game_id: str, step: int) -> dict[int, StoredList]:
    return {row[0]: StoredList(*row) for row in await db.fetch(_ALL, game=game_id, step=step)}


async def of_seat(db: Database, game_id: str, step: int, seat: int) -> StoredList | None:
    rows = await db.fetch(_ONE, game=game_id, step=step, seat=seat)
    return StoredList(*rows[0]) if rows else None


async def save_names(db: Database, game_id: str, before: int) -> list[str]:
    """Those that lists gave before that step."""
    named = _lists.game_id == game_id, _lists.step < before, _lists.save_as.is_not(None)
    return [row[0] for row in await db.rows(select(_lists.save_as).where(*named))]


async def last_step_if_draft(db: Database, game_id: str, before: int, seat: int) -> int | None:
    """The step of the seat's latest list before that one, if it is a draft with any orders."""
    rows = await db.fetch(_LAST_BEFORE, game=game_id, step=before, seat=seat)
    return next((step for step, committed_at, orders in rows if orders and not committed_at), None)


def put(writer: GameWriter, step: int, stored: StoredList) -> None:
    writer.add(tables.order_lists, {"game_id": writer.game.id, "step": step, **vars(stored)})


async def remove(writer: GameWriter, step: int, seat: int) -> None:
    theirs = delete(tables.order_lists).where(*_OF_STEP, _lists.seat == seat)
    await (await writer.connection()).execute(theirs, {"game": writer.game.id, "step": step})
