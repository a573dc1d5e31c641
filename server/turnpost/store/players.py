"""Players."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Text, bindparam, case, func, or_, select, update

from turnpost.engine import fold
from turnpost.store import keys, tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Connection, Database, upsert

_players = tables.players.c
_GET = Prepared(select(tables.players).where(_players.id == bindparam("player")))

SHOWN_NAME = case(
    (_players.named, _players.name),
    else_="Member " + func.substr(_players.id, func.length(_players.id) - 3, type_=Text),
)
"""`Player.shown_name`, for a query."""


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
    listed: bool = True
    seat_offers: bool = False

    @property
    def shown_name(self) -> str:
        """What other members see. Until they are `named`, `name` gives away their address."""
        return self.name if self.named else f"Member {self.id[-4:]}"

    @property
    def is_erased(self) -> bool:
        return self.disabled and self.email is None

    @property
    def gets_mail(self) -> bool:
        return bool(self.email) and not (self.disabled or self.unsubscribed or self.mail_problem)


def address(email: str | None) -> dict[str, Any]:
    """The columns that hold an address."""
    return {"email": email, "email_key": email and email.lower()}


def _is_name(text: str) -> bool:
    """An address isn't one, or it would show in the directory."""
    return not re.search(r".@.+\..", fold(text))


async def active(connection: Connection) -> list[Player]:
    return await _where(connection, ~_players.disabled)


async def by_id(connection: Connection, player_id: str) -> Player | None:
    return next(iter(await _where(connection, _players.id == player_id)), None)


async def get(db: Database, player_id: str | None) -> Player | None:
    """In one round trip. A caller that has a connection, as in a transaction, uses `by_id`."""
    for row in await db.fetch(_GET, player=player_id):
        return Player(**dict(zip(_players.keys(), row, strict=True)))
    return None


async def by_email(connection: Connection, email: str) -> Player | None:
    return next(iter(await _where(connection, _players.email_key == email.lower())), None)


async def by_ids(connection: Connection, player_ids: Collection[str]) -> list[Player]:
    return await _where(connection, _players.id.in_(player_ids))


async def by_email_keys(connection: Connection, email_keys: Collection[str]) -> list[Player]:
    return await _where(connection, _players.email_key.in_(email_keys))


async def of_game(connection: Connection, game_id: str) -> list[Player]:
    seated = select(tables.seats.c.player_id).where(tables.seats.c.game_id == game_id)
    return await _where(connection, _players.id.in_(seated))


async def wanting_seat_offers(connection: Connection) -> list[Player]:
    return await _where(connection, _players.seat_offers.is_(True))


async def id_for(db: Database, id_or_email_key: str) -> str | None:
    either = or_(_players.id == id_or_email_key, _players.email_key == id_or_email_key)
    found: str | None = await db.value(select(_players.id).where(either))
    return found


async def emails(db: Database) -> dict[str, str | None]:
    """Everyone's, by id."""
    return {row.id: row.email for row in await db.rows(select(_players.id, _players.email))}


async def with_dead_address(db: Database, among: Collection[str | None]) -> set[str]:
    """Their ids."""
    dead = select(_players.id).where(_players.id.in_(among), _players.mail_problem.is_not(None))
    return {row.id for row in await db.rows(dead)}


async def add(
    connection: Connection, email: str | None, name: str | None, now: datetime, **more: Any
) -> Player | None:
    """None if there is a player with that address already."""
    return next(iter(await add_all(connection, [new(email, name, now, **more)])), None)


async def add_all(connection: Connection, wanted: Sequence[Player]) -> list[Player]:
    """Gives those whose address was no player's yet."""
    # By address, so that two imports take their locks in the same order.
    rows = [vars(one) for one in sorted(wanted, key=lambda one: one.email_key or "")]
    adding = upsert(connection, tables.players).on_conflict_do_nothing().returning(_players.id)
    added = set(await connection.scalars(adding, rows))
    return [one for one in wanted if one.id in added]


def new(email: str | None, name: str | None, now: datetime, **more: Any) -> Player:
    """With no name, the start of their address stands in until they give one."""
    return Player(
        **{"id": keys.new_id(), "mail_key": keys.new_secret(), **address(email), **more},
        name=name or (email or "").partition("@")[0][:100],
        named=name is not None and _is_name(name),
        created_at=now,
    )


async def change(connection: Connection, player_id: str, **values: Any) -> None:
    if "name" in values:
        values["named"] = _is_name(values["name"])
    if values:
        await connection.execute(update(tables.players).where(_players.id == player_id), values)


async def note_refusal(connection: Connection, player_id: str, now: datetime) -> None:
    """While several players' mail fails, none of them is taken to be the cause."""
    await change(connection, player_id, refused_at=now, refused_alone_at=now)
    failing = await _where(connection, _players.refused_at > now - timedelta(days=1))
    if len(failing) > 1:
        # Skipping a locked row avoids a deadlock, and its own next refusal makes up for it.
        theirs = select(_players.id).where(_players.id.in_([one.id for one in failing]))
        free = theirs.with_for_update(key_share=True, skip_locked=True)
        await connection.execute(
            update(tables.players).where(_players.id.in_(free)), {"refused_alone_at": None}
        )


async def note_reminder(
    connection: Connection, player_id: str, now: datetime, unless_since: datetime
) -> bool:
    """False if they have been reminded since then."""
    not_lately = or_(_players.reminded_at.is_(None), _players.reminded_at <= unless_since)
    due = update(tables.players).where(_players.id == player_id, not_lately)
    return bool(await connection.scalar(due.values(reminded_at=now).returning(_players.id)))


async def lock(connection: Connection, player_id: str) -> None:
    query = select(_players.id).where(_players.id == player_id)
    await connection.execute(query.with_for_update(key_share=True))


async def _where(connection: Connection, condition: ColumnElement[bool]) -> list[Player]:
    rows = await connection.execute(select(tables.players).where(condition).order_by(_players.id))
    return [Player(**row._asdict()) for row in rows]
