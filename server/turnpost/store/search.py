"""Finding games and players by what somebody typed."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, func, or_, select

from turnpost.store import tables
from turnpost.store.database import Database
from turnpost.store.game import GameStatus

Condition = ColumnElement[bool]

_games, _seats, _players = tables.games.c, tables.seats.c, tables.players.c
_SINCE = func.coalesce(_games.clock_started_at, _games.created_at)
# It has no index, which every commit would have to keep up.
_WAITING_SINCE = case((_games.status != GameStatus.FINISHED, _SINCE))
_KINDS_OF_PLAYER: dict[str, Condition] = {
    "dead_address": _players.mail_problem.is_not(None),
    "disabled": _players.disabled,
}

FAILED = _games.failures > 0


def has_status(status: str) -> Condition:
    return _games.status == status


def is_among(ids: Collection[str]) -> Condition:
    # They are spelled out, since there may be more than a query can have parameters.
    return _games.id.in_(bindparam(None, list(ids), expanding=True, literal_execute=True))


def is_due(now: datetime) -> Condition:
    return or_(_games.due_at <= now, _games.resolve_at <= now)


def players_where(
    db: Database, email: str | None, text: str | None, only: str | None
) -> list[Condition]:
    where = [_players.email_key == email.lower()] if email else []
    where += [_player_matches(db, text)] if text else []
    return where + ([_KINDS_OF_PLAYER[only]] if only else [])


def _player_matches(db: Database, text: str) -> Condition:
    return _holds(db, text, _players.name, _players.email)


def name_holds(db: Database, text: str) -> Condition:
    return _holds(db, text, _players.name)


def game_matches(db: Database, text: str) -> Condition:
    """By its own names, a seat's, or the name or address of a player or its host."""
    players = select(_players.id).where(_player_matches(db, text))
    seated = select(_seats.game_id).where(
        _holds(db, text, _seats.name) | _seats.player_id.in_(players)
    )
    return or_(
        _holds(db, text, _games.name, _games.ref),
        _games.id == text.lower(),
        _games.rules == text.lower(),
        _games.id.in_(seated),
        _games.host_id.in_(players),
    )


async def games_by_wait(
    db: Database, where: list[Condition], skip: int, limit: int
) -> dict[str, datetime | None]:
    """Since when each has waited, longest first. Finished games come last, newest first."""
    order = _WAITING_SINCE.nulls_last(), _games.id.desc()
    return await _games_where(db, where, order, skip, limit)


async def newest_games(
    db: Database, where: list[Condition], before: str | None, limit: int
) -> dict[str, datetime | None]:
    older = [_games.id < before] if before else []
    return await _games_where(db, where + older, [_games.id.desc()], 0, limit)


async def _games_where(
    db: Database, where: list[Condition], order: Collection[Any], skip: int, limit: int
) -> dict[str, datetime | None]:
    query = select(_games.id, _WAITING_SINCE).where(*where).order_by(*order)
    return {row[0]: row[1] for row in await db.rows(query.offset(skip).limit(limit))}


def _holds(db: Database, text: str, *columns: ColumnElement[Any]) -> Condition:
    """In either case. The databases' own folding may know only ASCII, so both are spelled out."""
    letters = [_either_case(c) or (_for_glob(c) if db.path else re.escape(c)) for c in text]
    operator, pattern = ("GLOB", f"*{''.join(letters)}*") if db.path else ("~", "".join(letters))
    return or_(*(column.bool_op(operator)(pattern) for column in columns))


def _either_case(letter: str) -> str | None:
    forms = {form for form in (letter, letter.lower(), letter.upper()) if len(form) == 1}
    return f"[{''.join(sorted(forms))}]" if len(forms) > 1 else None


def _for_glob(letter: str) -> str:
    return f"[{letter}]" if letter in "*?[" else letter
