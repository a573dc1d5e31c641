"""When players heard of their turns."""

from enum import StrEnum

from sqlalchemy import Insert, bindparam, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database
from turnpost.store.game import Game, Seat

_told = tables.told.c
_WAYS = Prepared(
    select(_told.way, _told.seconds_late)
    .where(_told.game_id == bindparam("game"), _told.player_id == bindparam("player"))
    .where(_told.step >= bindparam("since"))
)


def _adding(new: postgresql.Insert | sqlite.Insert) -> Insert:
    news = {name: new.excluded[name] for name in ("step", "seconds_late", "notice_id")}
    outdated = _told.step < bindparam("since")
    return new.on_conflict_do_update(
        index_elements=list(tables.told.primary_key), set_=news, where=outdated
    )


_ADD = {
    "postgresql": _adding(postgresql.insert(tables.told)),
    "sqlite": _adding(sqlite.insert(tables.told)),
}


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
        adding = _ADD[connection.dialect.name]
        await connection.execute(adding, {**key, **news, "since": seat.notice_step})


async def seconds_late(db: Database, game: Game, seat: Seat) -> dict[str, float]:
    """For each way in which the seat has been told of its turn."""
    rows = await db.fetch(_WAYS, game=game.id, player=seat.player_id, since=seat.notice_step)
    return {row[0]: row[1] for row in rows}


async def undo(connection: Connection, game_id: str | None, notice_id: int) -> None:
    """That mail came back."""
    await connection.execute(
        delete(tables.told).where(_told.game_id == game_id, _told.notice_id == notice_id)
    )
