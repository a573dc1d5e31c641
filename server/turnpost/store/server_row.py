"""The server's one row: its heartbeats, its lost time, and whether it is held."""

from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import select, update

from turnpost.store import tables
from turnpost.store.database import Connection, Database

_server = tables.server.c
_SELECT, _UPDATE = select(tables.server), update(tables.server)
_END_MAIL_OUTAGE = (
    _UPDATE.where(_server.mail_down_since.is_not(None))
    .values(mail_down_since=None)
    .returning(_server.id)
)


@dataclass(frozen=True)
class ServerState:
    alive_at: datetime | None
    serving_at: datetime | None
    seconds_lost: float
    mail_down_since: datetime | None
    restored_at: datetime | None


async def load(connection: Connection, *, lock: bool = False) -> ServerState:
    row = (await connection.execute(_SELECT.with_for_update() if lock else _SELECT)).one()
    return ServerState(*(getattr(row, one.name) for one in fields(ServerState)))


async def get(db: Database) -> ServerState:
    """Like `load`, for a caller that needs no connection."""
    async with db.read() as connection:
        return await load(connection)


async def beat(connection: Connection, now: datetime, seconds_lost: float) -> None:
    """`seconds_lost` is added to the total."""
    total = _server.seconds_lost + seconds_lost
    await connection.execute(_UPDATE.values(alive_at=now, seconds_lost=total))


async def note_serving(connection: Connection, now: datetime) -> None:
    await connection.execute(_UPDATE.values(serving_at=now))


async def begin_mail_outage(connection: Connection, now: datetime) -> None:
    """One that is going on keeps its start."""
    if_up = _UPDATE.where(_server.mail_down_since.is_(None))
    await connection.execute(if_up.values(mail_down_since=now))


async def end_mail_outage(connection: Connection) -> bool:
    """False if there was none."""
    return bool(await connection.scalar(_END_MAIL_OUTAGE))


async def held_since(connection: Connection) -> datetime | None:
    since: datetime | None = await connection.scalar(select(_server.restored_at))
    return since


async def hold(connection: Connection, now: datetime, *, skip_results: int) -> None:
    """So many of the numbers that results get are left unused."""
    unused = _server.games_finished + skip_results
    await connection.execute(_UPDATE.values(restored_at=now, games_finished=unused))


async def release(connection: Connection) -> None:
    await connection.execute(_UPDATE.values(restored_at=None))
