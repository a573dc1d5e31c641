"""The figures that show how the server is doing."""

from datetime import datetime
from typing import Any

from sqlalchemy import Boolean, ColumnElement, func, literal_column, select

from turnpost.store import inbox, search, tables
from turnpost.store.database import Connection
from turnpost.store.outbox import Channel

_games, _players = tables.games.c, tables.players.c
_inbox, _outbox = tables.inbox.c, tables.outbox.c
_STUCK = literal_column(tables.STUCK, Boolean)
_DUE = _games.due_at, _games.resolve_at
_FIRST_DUE = select(*(select(func.min(at)).where(at.is_not(None)).scalar_subquery() for at in _DUE))


async def games_by_status(connection: Connection) -> dict[str, int]:
    return await _tally(connection, _games.status)


async def failed_games(connection: Connection) -> int:
    return await _count(connection, search.FAILED)


async def first_game_due(connection: Connection) -> datetime | None:
    """The earliest time at which a game's clock or input is due for the worker."""
    return min(filter(None, (await connection.execute(_FIRST_DUE)).one()), default=None)


async def addresses(connection: Connection) -> int:
    return await _count(connection, _players.email.is_not(None))


async def dead_addresses(connection: Connection) -> int:
    return await _count(connection, _players.mail_problem.is_not(None))


async def open_messages(connection: Connection) -> dict[str, int]:
    """By state, those in the inbox that aren't done."""
    return await _tally(connection, _inbox.state, _inbox.state != inbox.State.DONE)


async def stuck_notices(connection: Connection, channel: Channel) -> dict[str, int]:
    """By state, those that are blocked or have failed."""
    return await _tally(connection, _outbox.state, _outbox.channel == channel, _STUCK)


async def queued_notices(connection: Connection, channel: Channel) -> tuple[int, datetime | None]:
    """How many there are, and when the oldest was made."""
    waiting = _outbox.channel == channel, _outbox.due_at.is_not(None)
    query = select(func.count(), func.min(_outbox.created_at)).where(*waiting)
    queued, oldest = (await connection.execute(query)).one()
    return queued, oldest


async def _tally(
    connection: Connection, column: ColumnElement[Any], *where: ColumnElement[bool]
) -> dict[str, int]:
    counted = await connection.execute(select(column, func.count()).where(*where).group_by(column))
    return {row[0]: row[1] for row in counted}


async def _count(connection: Connection, where: ColumnElement[bool]) -> int:
    return await connection.scalar(select(func.count()).where(where)) or 0
