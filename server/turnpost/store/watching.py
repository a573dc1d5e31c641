"""What event streams watch, read for many of them at once."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, func, or_, select

from turnpost.store import tables
from turnpost.store.database import Database

_games, _seats, _players = tables.games.c, tables.seats.c, tables.players.c
_messages, _tokens = tables.messages.c, tables.tokens.c
_vacations, _told = tables.vacations.c, tables.told.c
_IDS = bindparam("ids", expanding=True, type_=_games.id.type)

# A message that isn't to the table leaves the version as it is.
_NEWEST_MESSAGE = select(func.max(_messages.id)).where(_messages.game_id == _games.id)
_MARKS = select(_games.id, _games.version, _NEWEST_MESSAGE.scalar_subquery()).where(
    _games.id.in_(_IDS)
)
_GOOD_TOKENS = (
    select(_tokens.id)
    .outerjoin(tables.players)
    .where(_tokens.id.in_(_IDS), _players.disabled.is_not(True))
    .where(_tokens.expires_at.is_(None) | (_tokens.expires_at > bindparam("now")))
)
_SHOWN = _players.mail_problem, _players.quiet_hours, _vacations.starts_at, _vacations.ends_at
_OF_PLAYERS = (
    select(_seats.game_id, _seats.number, _players.time_zone, *_SHOWN)
    .join_from(tables.seats, tables.players)
    .outerjoin(tables.vacations)
    .where(_seats.game_id.in_(_IDS), or_(*(column.is_not(None) for column in _SHOWN)))
    .order_by(_seats.game_id, _seats.number, _vacations.starts_at)
)
_LEAST_LATE = func.min(_told.seconds_late)
_TOLD_LATE = (
    select(_told.game_id, _told.player_id, _LEAST_LATE)
    .join(tables.seats, (_seats.game_id == _told.game_id) & (_seats.player_id == _told.player_id))
    .where(_told.game_id.in_(_IDS), _seats.waiting, _told.step >= _seats.notice_step)
    .group_by(_told.game_id, _told.player_id)
    .having(bindparam("seconds") <= _LEAST_LATE)
)
_SECONDS_LOST = select(tables.server.c.seconds_lost)


async def marks(db: Database, game_ids: Collection[str]) -> dict[str, object]:
    """For each game, a value that changes with the game and with each message."""
    return {id: (version, last) for id, version, last in await db.rows(_MARKS, ids=list(game_ids))}


async def good_tokens(db: Database, token_ids: Collection[str], now: datetime) -> set[str]:
    return {row.id for row in await db.rows(_GOOD_TOKENS, ids=list(token_ids), now=now)}


async def of_players(db: Database, game_ids: Collection[str]) -> dict[str, list[tuple[Any, ...]]]:
    """By game: its players' dead addresses, quiet hours and vacations."""
    found = defaultdict(list)
    for row in await db.rows(_OF_PLAYERS, ids=list(game_ids)):
        found[row[0]].append(row[1:])
    return found


async def told_late(
    db: Database, game_ids: Collection[str], seconds: float
) -> dict[tuple[str, str], float]:
    """By game and player: how late an awaited seat was told, if by at least that much."""
    rows = await db.rows(_TOLD_LATE, ids=list(game_ids), seconds=seconds)
    return {(game_id, player_id): late for game_id, player_id, late in rows}


async def seconds_lost(db: Database) -> float:
    return float(await db.value(_SECONDS_LOST))
