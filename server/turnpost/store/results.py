"""Finding finished and public games, and the names of those who played them."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select, union, update

from turnpost.store import games, players, tables
from turnpost.store.database import Connection, Database
from turnpost.store.game import GameStatus

_games, _seats, _players = tables.games.c, tables.seats.c, tables.players.c

IS_ERASED = _players.disabled & _players.email.is_(None)

NAMED = _players.id, players.SHOWN_NAME, _players.listed & ~_players.disabled
"""The columns of a `Named`."""

_NUMBERS = select(_games.id, _games.finish_number)


@dataclass(frozen=True)
class Named:
    player: str
    name: str
    listed: bool


async def next_number(connection: Connection) -> int:
    """The counter's row stays locked until the commit, so a league's cursor can skip no game."""
    counter = tables.server.c.games_finished
    counted = update(tables.server).values(games_finished=counter + 1).returning(counter)
    number: int = (await connection.execute(counted)).scalar_one()
    return number


async def after(db: Database, number: int, most: int) -> dict[str, int]:
    """The numbers of the results that came after that one, in order, by their games' ids."""
    query = _NUMBERS.where(_games.finish_number > number).order_by(_games.finish_number)
    return {row.id: row.finish_number for row in await db.rows(query.limit(most))}


async def public(
    db: Database, player_id: str | None, before: int | None, most: int
) -> dict[str, int]:
    """Like `after`, but of public games that were played, and the latest first."""
    query = _NUMBERS.where(
        _games.public, _games.status == GameStatus.FINISHED, _games.entry.is_not(None)
    )
    query = query.where(_games.finish_number < before) if before else query
    if player_id:
        held = select(_seats.game_id).where(_seats.player_id == player_id)
        query = query.where(_games.id.in_(union(held, games.once_held_by(player_id))))
    query = query.order_by(_games.finish_number.desc()).limit(most)
    return {row.id: row.finish_number for row in await db.rows(query)}


async def public_and_running(db: Database, before: str | None, most: int) -> list[str]:
    """Their ids, newest first."""
    running = _games.status.in_([GameStatus.PLAYING, GameStatus.PAUSED])
    query = select(_games.id).where(_games.public, running)
    query = query.where(_games.id < before) if before else query
    return [row.id for row in await db.rows(query.order_by(_games.id.desc()).limit(most))]


async def names(db: Database, player_ids: Collection[str]) -> dict[str, Named]:
    """Those who have been erased are left out."""
    query = select(*NAMED).where(_players.id.in_(player_ids), ~IS_ERASED)
    return {row.id: Named(*row) for row in await db.rows(query)}
