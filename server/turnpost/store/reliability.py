"""The deadlines that a player has missed, and the games that they have left."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select, union

from turnpost.store import games, tables
from turnpost.store.database import Connection, Database, upsert
from turnpost.store.game import Game, Seat, SeatStatus

_missed, _seats = tables.missed_deadlines.c, tables.seats.c


async def note_misses(connection: Connection, game: Game, seats: Sequence[Seat]) -> None:
    """The running deadline counts once, however many steps share it."""
    this = {"game_id": game.id, "clock_started_at": game.clock_started_at}
    adding = upsert(connection, tables.missed_deadlines).on_conflict_do_nothing()
    await connection.execute(adding, [{**this, "player_id": seat.player_id} for seat in seats])


async def forgive(connection: Connection, game: Game, seats: Sequence[Seat]) -> None:
    """The running deadline has moved, so they haven't missed it after all."""
    this = _missed.game_id == game.id, _missed.clock_started_at == game.clock_started_at
    theirs = _missed.player_id.in_([seat.player_id for seat in seats])
    await connection.execute(delete(tables.missed_deadlines).where(*this, theirs))


async def deadlines_missed(db: Database, player_id: str) -> int:
    return int(await db.value(select(func.count()).where(_missed.player_id == player_id)))


async def games_left(db: Database, player_id: str) -> int:
    """Those in which they surrendered, were booted, or no longer hold the seat."""
    gone = _seats.status.in_([SeatStatus.SURRENDERED, SeatStatus.BOOTED])
    left = union(
        select(_seats.game_id).where(_seats.player_id == player_id, gone),
        games.once_held_by(player_id),
    )
    return int(await db.value(select(func.count()).select_from(left.subquery())))
