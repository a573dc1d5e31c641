"""Tokens, by their hashes. Those of the owner None are the admin's. `holders` looks one up."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, exists, insert, select

from turnpost.store import paging, tables
from turnpost.store.database import Connection, Database

_tokens = tables.tokens.c
_DELETE = delete(tables.tokens)


@dataclass(frozen=True)
class Token:
    id: str
    hash: str
    name: str
    admin: bool
    player_id: str | None
    game_id: str | None
    created_at: datetime
    expires_at: datetime | None


@dataclass(frozen=True)
class Listed(Token):
    current: bool
    """It is the one with which the list was asked for."""


async def add(connection: Connection, token: Token) -> None:
    await connection.execute(insert(tables.tokens), vars(token))


async def has_tokens(connection: Connection) -> bool:
    return bool(await connection.scalar(select(exists().select_from(tables.tokens))))


async def of_owner(
    db: Database, owner: str | None, current_id: str | None, after: str | None, most: int
) -> list[Listed]:
    """Oldest first."""
    current = (_tokens.id == current_id).label("current")
    query = select(tables.tokens, current).where(_owned_by(owner))
    rows = await db.rows(paging.oldest_first(query, _tokens.id, after, most))
    return [Listed(**row._asdict()) for row in rows]


async def revoke(db: Database, token_id: str) -> bool:
    """False if there is none with that id."""
    return await db.execute(_DELETE.where(_tokens.id == token_id)) > 0


async def revoke_if_owned(db: Database, token_id: str, owner: str | None) -> bool:
    return await db.execute(_DELETE.where(_tokens.id == token_id, _owned_by(owner))) > 0


async def revoke_admin_tokens(connection: Connection) -> None:
    await connection.execute(_DELETE.where(_tokens.admin))


async def revoke_player_tokens(connection: Connection, player_id: str) -> None:
    await connection.execute(_DELETE.where(_tokens.player_id == player_id))


async def revoke_seat_tokens(connection: Connection, game_id: str, player_id: str) -> None:
    theirs = _tokens.game_id == game_id, _tokens.player_id == player_id
    await connection.execute(_DELETE.where(*theirs))


def _owned_by(owner: str | None) -> ColumnElement[bool]:
    return _tokens.admin.is_(True) if owner is None else _tokens.player_id == owner
