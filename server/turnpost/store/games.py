"""Reading games, and saving what has changed in them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import (
    Column,
    Select,
    Text,
    bindparam,
    case,
    cast,
    delete,
    exists,
    insert,
    literal_column,
    select,
    update,
)

from turnpost.engine import registry
from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database
from turnpost.store.game import GAME_FIELDS, OUT, SEAT_FIELDS, Game, GameStatus, Seat

_games, _seats = tables.games.c, tables.seats.c
_SERVER_LOST = select(tables.server.c.seconds_lost).scalar_subquery()
_HAS_WEBHOOK = exists().where(tables.webhooks.c.player_id == _seats.player_id)

# A game is a row for each seat, and only the first row brings what is long.
_IS_FIRST = _seats.number == literal_column("0")
_ONCE = {name: case((_IS_FIRST, _games[name])) for name in ("options", "clock", "standing")}
COLUMNS = (
    *(_ONCE.get(name, _games[name]) for name in GAME_FIELDS),
    *(_seats[name] for name in SEAT_FIELDS),
    _SERVER_LOST,
    _HAS_WEBHOOK,
)
"""What `assemble` takes."""
_SELECT = select(*COLUMNS).join_from(tables.games, tables.seats)
_LOAD = _SELECT.where(_games.id == bindparam("game")).order_by(_seats.number)
_GET = Prepared(_LOAD)
_PERSON_IN_PLAY = ~_seats.bot & _seats.status.not_in(OUT)
_HAS_PEOPLE = exists().where(_seats.game_id == _games.id, _PERSON_IN_PLAY).correlate(tables.games)
_UPDATE_GAME = update(tables.games).where(_games.id == bindparam("game"))
_OF_GAME = _seats.game_id == bindparam("game")
_UPDATE_SEAT = update(tables.seats).where(_OF_GAME, _seats.number == bindparam("seat"))
_MARK_MAILED = {
    column.name: update(tables.seats)
    .where(_OF_GAME, _seats.player_id == bindparam("player"))
    .where(column.is_(None) | (column < bindparam("last")))
    .values({column: bindparam("last")})
    for column in (_seats.mailed_entry, _seats.mailed_terms)
}
_NAMES_FOR = Prepared(
    select(_games.id, _games.name).join(tables.seats).where(_seats.player_id == bindparam("player"))
)
_DELETE_SEATS = delete(tables.seats).where(_OF_GAME, _seats.number >= bindparam("kept"))


async def load(connection: Connection, game_id: str) -> Game | None:
    rows = (await connection.execute(_LOAD, {"game": game_id})).all()
    return assemble(rows) if rows else None


async def get(db: Database, game_id: str) -> Game | None:
    """Like `load`, for a caller that needs no connection."""
    rows = await db.fetch(_GET, game=game_id)
    return assemble(rows) if rows else None


async def get_many(db: Database, game_ids: Sequence[str]) -> list[Game]:
    rows = await db.rows(_SELECT.where(_games.id.in_(game_ids)).order_by(_games.id, _seats.number))
    found = {key: assemble(list(group)) for key, group in groupby(rows, lambda row: row[0])}
    return [found[game_id] for game_id in game_ids if game_id in found]


async def with_ref(db: Database, ref_key: str) -> Game | None:
    game_id = await db.value(select(_games.id).where(_games.ref_key == ref_key))
    return await get(db, game_id) if game_id else None


async def past_deadline(db: Database, now: datetime) -> tuple[list[str], list[str]]:
    """Running games: those where every seat's time is up, and those where some may have more."""
    lost = _SERVER_LOST - _games.seconds_lost
    query = select(_games.id, _games.deadline, _games.timeout_at, lost.label("lost")).where(
        _games.status == GameStatus.PLAYING, ~_games.closed, _games.deadline < now
    )
    # A stored deadline doesn't yet allow for the time lost since its game was last saved.
    late = [row for row in await db.rows(query) if (now - row.deadline).total_seconds() > row.lost]
    return [r.id for r in late if not r.timeout_at], [r.id for r in late if r.timeout_at]


def once_held_by(player_id: str) -> Select[Any]:
    """The ids of the games in which the player gave up a seat or lost it during play."""
    listed = cast(_seats.former_players, Text).contains(f'"{player_id}"', autoescape=True)
    return select(_seats.game_id).where(_seats.former_players.is_not(None), listed)


async def names_for(db: Database, player_id: str | None) -> list[tuple[str, str]]:
    """The id and name of each game in which the player has a seat."""
    return [(row[0], row[1]) for row in await db.fetch(_NAMES_FOR, player=player_id)]


async def save(connection: Connection, game: Game) -> None:
    if game.stored is None:
        game.stored = game_row, seats = game.rows()
        await connection.execute(insert(tables.games), game_row)
        await connection.execute(insert(tables.seats), [{**r, "game_id": game.id} for r in seats])
    if len(game.seats) < len(game.stored[1]):
        await connection.execute(_DELETE_SEATS, {"game": game.id, "kept": len(game.seats)})
    changed, seats = take_changes(game)
    if changed:
        await connection.execute(_UPDATE_GAME, {"game": game.id, **changed})
    if seats:
        rows = [{"game": game.id, "seat": row.pop("number"), **row} for row in seats]
        await connection.execute(_UPDATE_SEAT, rows)


async def remove(connection: Connection, game_id: str) -> None:
    await connection.execute(delete(tables.games).where(_games.id == game_id))


def take_changes(game: Game) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What there is to write of the game and of its seats. From here on it counts as stored."""
    assert game.stored is not None
    due = [at for at in (game.timeout_at, game.remind_at) if at]
    game.due_at = min(due) if due and game.clock_is_watched else None
    (old, old_seats), (new, new_seats) = game.stored, game.rows()
    if (new, new_seats) == game.stored:
        return {}, []
    game.version = new["version"] = game.version + 1
    game.stored = new, new_seats
    seats = [(was, row) for was, row in zip(old_seats, new_seats, strict=False) if row != was]
    # The same columns for every seat make it one statement.
    columns = sorted({"number"}.union(*(_changes(was, row) for was, row in seats)))
    return _changes(old, new), [{name: row[name] for name in columns} for _, row in seats]


def _first_due(column: Column[Any]) -> Select[Any]:
    playable = _games.rules.in_(bindparam("installed", expanding=True))
    # Unsorted, a plan for any `now` expects to meet such a game soon, and reads the whole table.
    return select(_games.id).where(column <= bindparam("now"), playable).order_by(column).limit(1)


# A clock's claim is part of the game, so that the next save replaces it. A lease outlasts saves.
_QUEUES = {
    "clocks": (_first_due(_games.due_at), "due_at", 1),
    "reviews": (_first_due(_games.review_at), "review_at", 0),
    "people": (_first_due(_games.resolve_at).where(_HAS_PEOPLE), "resolve_at", 0),
    "bots": (_first_due(_games.resolve_at).where(~_HAS_PEOPLE), "resolve_at", 0),
}


async def claim(db: Database, queue: str, now: datetime, until: datetime) -> Game | None:
    """A game whose clock or review is due, or with an input that people or only bots wait for.

    No other worker is given it before `until`.
    """
    (first, column, versions), values = _QUEUES[queue], {"now": now, "installed": registry.names()}
    # An idle worker looks without taking SQLite's one write lock.
    if await db.value(first, **values) is None:
        return None
    unclaimed = first.with_for_update(skip_locked=True, key_share=True, of=tables.games)
    taken = update(tables.games).where(_games.id == unclaimed.correlate(None).scalar_subquery())
    taken = taken.values({column: until, "version": _games.version + versions})
    async with db.write() as connection:
        game_id = await connection.scalar(taken.returning(_games.id), values)
        return await load(connection, game_id) if game_id else None


async def shorten_claim(db: Database, game_id: str, until: datetime) -> None:
    """Of its clock. Only the claim is changed, so the timeout keeps its time."""
    claimed = update(tables.games).where(_games.id == game_id, _games.due_at > until)
    await db.execute(claimed.values(due_at=until))


async def seconds_lost(connection: Connection) -> float:
    """What a new game starts with, so that no earlier outage moves its deadlines."""
    return await connection.scalar(select(_SERVER_LOST)) or 0


async def mark_seen(db: Database, game: Game, seat: Seat, now: datetime) -> None:
    """This is no change of the game, so its version stays."""
    await db.execute(_UPDATE_SEAT, {"game": game.id, "seat": seat.number, "seen_at": now})


async def mark_mailed(
    connection: Connection, game_id: str | None, player_id: str | None, column: str, last: int
) -> None:
    """Moves the seat's `mailed_entry` or `mailed_terms` on, and never back."""
    seat = {"game": game_id, "player": player_id, "last": last}
    await connection.execute(_MARK_MAILED[column], seat)


async def unmark_mailed(connection: Connection, game_id: str, player_id: str, last: int) -> None:
    """Moves the seat's `mailed_entry` back, and never on."""
    theirs = _seats.game_id == game_id, _seats.player_id == player_id
    ahead = update(tables.seats).where(*theirs, _seats.mailed_entry > last)
    await connection.execute(ahead.values(mailed_entry=last))


async def lock_seat(connection: Connection, game_id: str, player_id: str) -> None:
    theirs = select(_seats.number).where(_seats.game_id == game_id, _seats.player_id == player_id)
    await connection.execute(theirs.with_for_update(key_share=True))


async def renew_lease(connection: Connection, game: Game, until: datetime) -> None:
    same = _games.entry.is_not_distinct_from(game.entry), _games.resolve_at.is_not(None)
    await connection.execute(_UPDATE_GAME.where(*same), {"game": game.id, "resolve_at": until})


def assemble(rows: Sequence[Sequence[Any]]) -> Game:
    """From its seats' rows, in sequence. Columns after `COLUMNS` are the caller's own."""
    split, end = len(GAME_FIELDS), len(COLUMNS) - 2
    game = Game(*rows[0][:split])
    game.seats = [Seat(*row[split:end]) for row in rows]
    game.stored = game.rows()
    game.without_webhooks = frozenset(
        [seat.player_id for seat, row in zip(game.seats, rows, strict=True) if not row[end + 1]]
    )
    # An outage moves every deadline, but writes to no game: each catches up as it is read.
    lost = rows[0][end]
    if game.status == GameStatus.PLAYING and lost > game.seconds_lost:
        game.move_clock(timedelta(seconds=lost - game.seconds_lost))
    game.seconds_lost = lost
    return game


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in new.items() if value != old[name]}
