"""Players."""

from dataclasses import dataclass
from datetime import datetime, timedelta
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
    named: bool = True
    may_invite: bool = False
    disabled: bool = False
    time_zone: str = "UTC"
    quiet_hours: dict[str, str] | None = None
    mail_problem: str | None = None
    unsubscribed: bool = False
    reminded_at: datetime | None = None
    mail_key: str | None = None
    refused_at: datetime | None = None
    refused_alone_at: datetime | None = None

    @property
    def gets_mail(self) -> bool:
        return bool(self.email) and not (self.disabled or self.unsubscribed or self.mail_problem)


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


async def add_unnamed(connection: Connection, email: str, now: datetime) -> Player | None:
    """The start of their address stands in for a name until they give one."""
    return await add(connection, email, email.partition("@")[0][:100], now, named=False)


async def change(connection: Connection, player_id: str, **values: Any) -> None:
    if "name" in values:
        values["named"] = True
    if values:
        await connection.execute(update(tables.players).where(_players.id == player_id), values)


async def note_refusal(connection: Connection, player_id: str, now: datetime) -> None:
    """While several players' mail fails, none of them is taken to be the cause."""
    await change(connection, player_id, refused_at=now, refused_alone_at=now)
    failing = await where(connection, _players.refused_at > now - timedelta(days=1))
    if len(failing) > 1:
        # Skipping a locked row avoids a deadlock, and its own next refusal makes up for it.
        theirs = select(_players.id).where(_players.id.in_([one.id for one in failing]))
        free = theirs.with_for_update(key_share=True, skip_locked=True)
        await connection.execute(
            update(tables.players).where(_players.id.in_(free)), {"refused_alone_at": None}
        )


async def lock(connection: Connection, player_id: str) -> None:
    query = select(_players.id).where(_players.id == player_id)
    await connection.execute(query.with_for_update(key_share=True))
