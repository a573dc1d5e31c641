"""The browsers that links have let into seats, and whether the seats' players have been told."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Integer, bindparam, insert, select, update

from turnpost.store import keys, tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database


@dataclass(frozen=True)
class NewBrowser:
    id: str
    game_name: str
    at: datetime


_browsers = tables.new_browsers.c
_UNTOLD = Prepared(
    select(_browsers.id, tables.games.c.name, _browsers.at)
    .join(tables.games)
    .where(_browsers.player_id == bindparam("player"), _browsers.told_in.is_(None))
    .order_by(_browsers.at, _browsers.id)
    .limit(bindparam("most", type_=Integer))
)


async def add(connection: Connection, player_id: str, game_id: str, now: datetime) -> None:
    row = {"id": keys.new_id(), "player_id": player_id, "game_id": game_id, "at": now}
    await connection.execute(insert(tables.new_browsers), row)


async def untold(db: Database, player_id: str, most: int) -> list[NewBrowser]:
    """Oldest first."""
    return [NewBrowser(*row) for row in await db.fetch(_UNTOLD, player=player_id, most=most)]


async def mark_told(connection: Connection, ids: Sequence[str], notice_id: int) -> None:
    if ids:
        told = update(tables.new_browsers).where(_browsers.id.in_(ids))
        await connection.execute(told.values(told_in=notice_id))


async def tell_again(connection: Connection, notice_id: int) -> None:
    """The mail that told of them never arrived."""
    lost = update(tables.new_browsers).where(_browsers.told_in == notice_id)
    await connection.execute(lost.values(told_in=None))
