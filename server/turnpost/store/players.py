"""Players."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select, update

from turnpost.store import keys, tables
from turnpost.store.database import Connection, upsert

_players = tables.players.c


@dataclass(frozen=True)
class Player:
    id: str
    email: str | None
    """None once erased, and for an admin who plays without having given one."""
    email_key: str | None
    name: str
    created_at: datetime
    may_invite: bool = False
    disabled: bool = False
    time_zone: str = "UTC"
    quiet_hours: dict[str, str] | None = None
    mail_problem: str | None = None
    unsubscribed: bool = False
    reminded_at: datetime | None = None
    mail_key: str | None = None


def address(email: str | None) -> dict[str, Any]:
    """The columns that hold an address."""
    return {"email": email, "email_key": email and email.lower()}


async def where(connection: Connection, condition: ColumnElement[bool]) -> list[Player]:
    rows = await connection.execute(select(tables.players).where(condition).order_by(_players.id))
    return [Player(**row._asdict()) for row in rows]


async def by_id(connection: Connection, player_id: str) -> Player | None:
    return next(iter(await where(connection, _players.id == player_id)), None)


async def by_email(connection: Connection, email: str) -> Player | None:
    return next(iter(await where(connection, _players.email_key == email.lower())), None)


async def add(
    connection: Connection, email: str | None, name: str, now: datetime, **more: Any
) -> Player | None:
    """None if there is a player with that address already."""
    player = Player(
        **{"id": keys.new_id(), "mail_key": keys.new_secret(), **address(email), **more},
        name=name,
        created_at=now,
    )
    statement = upsert(connection, tables.players).values(vars(player)).on_conflict_do_nothing()
    return player if await connection.scalar(statement.returning(_players.id)) else None


async def change(connection: Connection, player_id: str, **values: Any) -> None:
    if values:
        await connection.execute(update(tables.players).where(_players.id == player_id), values)


async def lock(connection: Connection, player_id: str) -> None:
    query = select(_players.id).where(_players.id == player_id)
    await connection.execute(query.with_for_update(key_share=True))
