"""When players heard of their turns."""

from enum import StrEnum

from sqlalchemy import delete, select

from turnpost.store import tables
from turnpost.store.database import Connection, Database, upsert
from turnpost.store.games import Game, Seat

_told = tables.told.c


class Way(StrEnum):
    MAILED = "mailed"
    FETCHED = "fetched"
    """They fetched the step's view or save."""
    WAIVED = "waived"
    """They get no mail."""


async def add(
    connection: Connection,
    game: Game,
    seat: Seat,
    way: Way,
    seconds_late: float,
    notice_id: int | None = None,
) -> None:
    """Only the first time counts."""
    if seat.notice_step is not None:
        key = {"game_id": game.id, "player_id": seat.player_id, "way": way}
        news = {"step": game.step, "seconds_late": seconds_late, "notice_id": notice_id}
        new = upsert(connection, tables.told).values(key | news)
        outdated = _told.step < seat.notice_step
        await connection.execute(
            new.on_conflict_do_update(index_elements=list(key), set_=news, where=outdated)
        )


async def seconds_late(db: Database, game: Game, seat: Seat) -> dict[str, float]:
    """For each way in which the seat has been told of its turn."""
    theirs = _told.game_id == game.id, _told.player_id == seat.player_id
    query = select(_told.way, _told.seconds_late).where(*theirs, _told.step >= seat.notice_step)
    return {row.way: row.seconds_late for row in await db.rows(query)}


async def undo(connection: Connection, game_id: str | None, notice_id: int) -> None:
    """That mail came back."""
    await connection.execute(
        delete(tables.told).where(_told.game_id == game_id, _told.notice_id == notice_id)
    )
