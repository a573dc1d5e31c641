"""Which games there are of some kind. Most of these give ids, for `games` to read."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import select

from turnpost.store import paging, tables
from turnpost.store.database import Connection, Database
from turnpost.store.game import GameStatus

_games, _seats = tables.games.c, tables.seats.c
_IDS, _BY_SEAT = select(_games.id), select(_seats.game_id)


async def names(db: Database) -> dict[str, str]:
    """Of every game, by id, newest first."""
    rows = await db.rows(select(_games.id, _games.name).order_by(_games.id.desc()))
    return {row.id: row.name for row in rows}


async def unfinished_names(connection: Connection, player_id: str, most: int) -> list[str]:
    """Of those in which the player has a seat, oldest first."""
    theirs = select(_games.name).join(tables.seats).where(_seats.player_id == player_id)
    unfinished = theirs.where(_games.status != GameStatus.FINISHED).order_by(_games.id)
    return list(await connection.scalars(unfinished.limit(most)))


async def in_play(db: Database) -> list[str]:
    return await _ids(db, _IDS.where(_games.status.in_([GameStatus.PLAYING, GameStatus.PAUSED])))


async def of_player(db: Database, player_id: str) -> list[str]:
    return await _ids(db, _BY_SEAT.where(_seats.player_id == player_id))


async def waiting_for(db: Database, player_id: str | None) -> list[str]:
    return await _ids(db, _BY_SEAT.where(_seats.player_id == player_id, _seats.waiting))


async def with_rules_gone_or_back(db: Database, installed: Collection[str]) -> list[str]:
    """Those that run without their rule set, and those that were paused for one that is back."""
    playable = _games.rules.in_(installed)
    gone = ~playable & (_games.status == GameStatus.PLAYING)
    back = playable & (_games.paused_by == "server")
    return await _ids(db, _IDS.where(gone | back))


async def any_timed_out(connection: Connection, now: datetime, due_by: datetime) -> bool:
    """Whether a game's timeout has come, and the worker is to look at it by then."""
    waits = _games.due_at <= due_by, _games.timeout_at <= now
    return await connection.scalar(_IDS.where(*waits).limit(1)) is not None


async def newest(db: Database, before: str | None, most: int) -> list[str]:
    return await _newest(db, _IDS, before, most)


async def newest_of_player(
    db: Database, player_id: str, before: str | None, most: int, *, waiting: bool
) -> list[str]:
    """With `waiting`, only those that wait for them."""
    seated = _BY_SEAT.where(_seats.player_id == player_id)
    return await _newest(db, seated.where(_seats.waiting) if waiting else seated, before, most)


async def newest_of_host(db: Database, host_id: str, before: str | None, most: int) -> list[str]:
    return await _newest(db, _IDS.where(_games.host_id == host_id), before, most)


async def newest_with_vacancy(db: Database, before: str | None, most: int) -> list[str]:
    return await _newest(db, _BY_SEAT.where(_seats.vacant).distinct(), before, most)


async def _newest(db: Database, query: paging.Query, before: str | None, most: int) -> list[str]:
    return await _ids(db, paging.newest_first(query, query.selected_columns[0], before, most))


async def _ids(db: Database, query: paging.Query) -> list[str]:
    return [row[0] for row in await db.rows(query)]
