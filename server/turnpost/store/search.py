"""Finding games and players by what somebody typed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, func, or_, select

from turnpost.store import paging, tables
from turnpost.store.database import Database
from turnpost.store.game import GameStatus
from turnpost.store.players import Player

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


@dataclass(frozen=True)
class GameSearch:
    """A game has to fit all that is given."""

    status: str | None = None
    text: str | None = None
    among: Collection[str] | None = None
    failed: bool = False
    due_by: datetime | None = None


async def oldest_players(
    db: Database,
    after: str | None,
    most: int,
    *,
    email: str | None,
    text: str | None,
    only: str | None,
) -> list[Player]:
    where = [_players.email_key == email.lower()] if email else []
    where += [_player_matches(db, text)] if text else []
    where += [_KINDS_OF_PLAYER[only]] if only else []
    query = paging.oldest_first(select(tables.players).where(*where), _players.id, after, most)
    return [Player(**row._asdict()) for row in await db.rows(query)]


def _player_matches(db: Database, text: str) -> Condition:
    return _holds(db, text, _players.name, _players.email)


def name_holds(db: Database, text: str) -> Condition:
    return _holds(db, text, _players.name)


def _game_matches(db: Database, text: str) -> Condition:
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
    db: Database, wanted: GameSearch, skip: int, limit: int
) -> dict[str, datetime | None]:
    """Since when each has waited, longest first. Finished games come last, newest first."""
    order = _WAITING_SINCE.nulls_last(), _games.id.desc()
    return await _games_where(db, _conditions(db, wanted), order, skip, limit)


async def newest_games(
    db: Database, wanted: GameSearch, before: str | None, limit: int
) -> dict[str, datetime | None]:
    older = [_games.id < before] if before else []
    return await _games_where(db, _conditions(db, wanted) + older, [_games.id.desc()], 0, limit)


def _conditions(db: Database, wanted: GameSearch) -> list[Condition]:
    where = [_games.status == wanted.status] if wanted.status else []
    if wanted.text:
        where.append(_game_matches(db, wanted.text))
    if wanted.among is not None:
        # They are spelled out, since there may be more than a query can have parameters.
        ids = list(wanted.among)
        where.append(_games.id.in_(bindparam(None, ids, expanding=True, literal_execute=True)))
    if wanted.failed:
        where.append(FAILED)
    if wanted.due_by:
        where.append(or_(_games.due_at <= wanted.due_by, _games.resolve_at <= wanted.due_by))
    return where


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
