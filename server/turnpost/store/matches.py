"""A competition's matches. Each keeps its own outcome, so deleting a game changes no table."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, func, insert, select, text, update

from turnpost.club.matches import Match, Outcome
from turnpost.store import games, tables
from turnpost.store.database import Connection, Database
from turnpost.store.game import GameStatus

_matches, _games, _lists = tables.matches.c, tables.games.c, tables.order_lists.c
_IS_OPEN = _matches.decided_at.is_(None)
_ABOUT_TO_START = (_games.status == GameStatus.LOBBY) & (_games.failures == 0)
_NEEDS_GAME = text(tables.NEEDS_GAME)


@dataclass(frozen=True)
class StoredMatch:
    id: int
    competition_id: str
    match: Match
    game_id: str | None
    decided_at: datetime | None
    stuck_since: datetime | None
    """When its game's rules or judge were first seen to fail."""


async def add(connection: Connection, id: str, new: Sequence[Match], now: datetime) -> None:
    rows = [
        {
            "competition_id": id,
            "key": match.key,
            "round": match.round,
            "first_id": match.players[0],
            "second_id": match.opponent_of(match.players[0]),
            "outcome": match.outcome,
            "walkover": match.walkover,
            "decided_at": now if match.outcome else None,
        }
        for match in new
    ]
    if rows:
        await connection.execute(insert(tables.matches), rows)


async def every(connection: Connection, id: str) -> list[StoredMatch]:
    """Oldest first, like the other lists here."""
    return await _found(connection, _of(id))


async def still_open(connection: Connection, id: str) -> list[StoredMatch]:
    return await _found(connection, _of(id).where(_IS_OPEN))


async def open_for(connection: Connection, id: str, players: Collection[str]) -> list[StoredMatch]:
    return await _found(connection, _of(id).where(_IS_OPEN, _played_by(players)))


async def decided_since(
    connection: Connection, id: str, players: Collection[str], since: datetime
) -> list[StoredMatch]:
    """In the order in which they were decided."""
    query = _of(id).where(_matches.decided_at >= since, _played_by(players))
    return await _found(connection, query.order_by(_matches.decided_at))


async def last_decided(connection: Connection, id: str, most: int) -> list[StoredMatch]:
    query = _of(id).where(_matches.decided_at.is_not(None)).order_by(_matches.decided_at.desc())
    return (await _found(connection, query.limit(most)))[::-1]


async def held_up(connection: Connection, id: str) -> list[StoredMatch]:
    """Those whose game is paused or failing, or was failing at the last look."""
    trouble = (_games.status == GameStatus.PAUSED) | (_games.failures > 0)
    query = _of(id).join(tables.games, _games.id == _matches.game_id)
    return await _found(
        connection, query.where(_IS_OPEN, trouble | _matches.stuck_since.is_not(None))
    )


async def of_game(connection: Connection, game_id: str) -> StoredMatch | None:
    query = select(tables.matches).where(_matches.game_id == game_id)
    return next(iter(await _found(connection, query)), None)


async def with_key(connection: Connection, id: str, key: str) -> StoredMatch | None:
    return next(iter(await _found(connection, _of(id).where(_matches.key == key))), None)


async def without_game(db: Database, id: str | None = None) -> StoredMatch | None:
    """The one that has waited longest for its game: in that competition, or in any."""
    query = (_of(id) if id else select(tables.matches)).where(_NEEDS_GAME).limit(1)
    async with db.read() as connection:
        return next(iter(await _found(connection, query)), None)


async def any_about_to_start(db: Database, id: str) -> bool:
    query = _of(id).outerjoin(tables.games, _games.id == _matches.game_id)
    query = query.where(_IS_OPEN, _matches.game_id.is_(None) | _ABOUT_TO_START)
    return await db.value(query.limit(1)) is not None


async def count(connection: Connection, id: str) -> int:
    return await connection.scalar(select(func.count()).where(_matches.competition_id == id)) or 0


async def tallies(connection: Connection, id: str) -> defaultdict[str, Counter[float]]:
    """For each player, how many games they played for each number of points."""
    found: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for seat, column in enumerate((_matches.first_id, _matches.second_id)):
        query = select(column, _matches.outcome, func.count()).group_by(column, _matches.outcome)
        played = ~_IS_OPEN, _matches.outcome != Outcome.VOID, ~_matches.walkover
        query = query.where(_matches.competition_id == id, *played)
        for player, outcome, times in await connection.execute(query):
            found[player][Outcome(outcome).points[seat]] += times
    return found


async def game_statuses(connection: Connection, ids: Collection[str | None]) -> dict[str, str]:
    """Of those that exist, and aren't just about to start."""
    query = select(_games.id, _games.status).where(_games.id.in_(ids), ~_ABOUT_TO_START)
    return {row.id: row.status for row in await connection.execute(query)}


async def give_game(connection: Connection, stored: StoredMatch, game_id: str) -> bool:
    """False if it has one by now, or needs none. So each game is made once."""
    return await _change(connection, stored, _NEEDS_GAME, game_id=game_id)


async def walk_over(
    connection: Connection, stored: StoredMatch, outcome: Outcome | None, now: datetime
) -> bool:
    """False if it has been given a game, or another walkover, since it was read."""
    as_read = _matches.game_id == stored.game_id if stored.game_id else _NEEDS_GAME
    values = {"outcome": outcome, "walkover": True, "decided_at": now, "game_id": None}
    return await _change(connection, stored, as_read, **values)


async def change(connection: Connection, stored: StoredMatch, **values: Any) -> None:
    await _change(connection, stored, **values)


async def remove(connection: Connection, id: str, key: str) -> str | None:
    """Gives its game's id."""
    gone = delete(tables.matches).where(_matches.competition_id == id, _matches.key == key)
    game_id: str | None = await connection.scalar(gone.returning(_matches.game_id))
    return game_id


async def remove_unplayed_game(connection: Connection, game_id: str) -> bool:
    """False if anybody has moved in it, or it is being changed this instant."""
    untouched = select(_games.id).where(
        _games.id == game_id, func.coalesce(_games.entry, 0) == 0, _games.pending_inputs.is_(None)
    )
    # Waiting for its lock could deadlock with its own end, which takes the competition's.
    if not await connection.scalar(untouched.with_for_update(skip_locked=True)):
        return False
    committed = _lists.game_id == game_id, _lists.committed_at.is_not(None)
    if await connection.scalar(select(_lists.game_id).where(*committed).limit(1)):
        return False
    await games.remove(connection, game_id)
    return True


def _of(id: str) -> Select[*tuple[Any, ...]]:
    return select(tables.matches).where(_matches.competition_id == id)


def _played_by(players: Collection[str]) -> ColumnElement[bool]:
    return _matches.first_id.in_(players) | _matches.second_id.in_(players)


async def _change(connection: Connection, stored: StoredMatch, *only: Any, **values: Any) -> bool:
    changed = update(tables.matches).where(_matches.id == stored.id, *only).values(values)
    return (await connection.execute(changed)).rowcount > 0


async def _found(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[StoredMatch]:
    found = []
    for row in await connection.execute(query.order_by(_matches.id)):
        players = (row.first_id, row.second_id) if row.second_id else (row.first_id,)
        outcome = Outcome(row.outcome) if row.outcome else None
        match = Match(row.key, row.round, players, outcome, row.walkover)
        times = row.decided_at, row.stuck_since
        found.append(StoredMatch(row.id, row.competition_id, match, row.game_id, *times))
    return found
