"""What seats say to each other, and how much of it each player has been mailed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, insert, or_, select

from turnpost.store import paging, tables
from turnpost.store.database import Connection, Database, upsert
from turnpost.store.game import Seat

_messages, _mailed = tables.messages.c, tables.mailed_messages.c
_TO_THE_TABLE = _messages.team.is_(None) & _messages.readers.is_(None)


@dataclass(frozen=True)
class StoredMessage:
    """With neither a team nor readers, it is for the whole table."""

    id: int
    game_id: str
    player_id: str
    seat: int
    text: str
    at: datetime
    team: str | None
    readers: str | None
    """A private message's players, its writer too, so that no substitute comes to read it."""
    to_seats: list[int] | None
    """The seats that a private message went to."""
    key: str | None

    @property
    def conversation(self) -> str:
        """The same for all of a game's messages that have the same readers."""
        return self.readers or self.team or ""


def readers_of(seats: Sequence[Seat]) -> str:
    return " ".join(sorted(seat.player_id or "" for seat in seats))


async def add(connection: Connection, **row: Any) -> StoredMessage:
    added = await connection.execute(insert(tables.messages).values(row).returning(*_messages))
    return StoredMessage(**added.one()._asdict())


async def find(connection: Connection, **row: Any) -> StoredMessage | None:
    found = (await connection.execute(select(tables.messages).filter_by(**row))).first()
    return StoredMessage(**found._asdict()) if found else None


async def get(db: Database, message_id: int) -> StoredMessage | None:
    rows = await db.rows(select(tables.messages).where(_messages.id == message_id))
    return StoredMessage(**rows[0]._asdict()) if rows else None


async def readable(
    db: Database, game_id: str, seat: Seat, held_from: Sequence[int], before: int | None, most: int
) -> dict[int, StoredMessage]:
    """By number, newest first. Of the seats in `held_from`, only what they said to the table.

    A number counts only the reader's own messages. A gap in the ids would show that others are
    talking.
    """
    numbered = select(_messages.id, func.row_number().over(order_by=_messages.id).label("number"))
    theirs = numbered.where(*_for(game_id, seat)).subquery()
    query = select(tables.messages, theirs.c.number).join(theirs, theirs.c.id == _messages.id)
    query = query.where(_TO_THE_TABLE | _messages.seat.not_in(held_from))
    rows = await db.rows(paging.newest_first(query, theirs.c.number, before, most))
    return {
        number: StoredMessage(**dict(zip(_messages.keys(), row, strict=True)))
        for *row, number in rows
    }


async def number_for(connection: Connection, message: StoredMessage, seat: Seat) -> int:
    so_far = select(func.count()).where(*_for(message.game_id, seat), _messages.id <= message.id)
    return await connection.scalar(so_far) or 0


async def latest_like(
    db: Database, like: StoredMessage, limit: int, *, after: int = 0, by: str | None = None
) -> list[StoredMessage]:
    """The last of that conversation, oldest first."""
    same = (
        _messages.game_id == like.game_id,
        _messages.team.is_not_distinct_from(like.team),
        _messages.readers.is_not_distinct_from(like.readers),
    )
    query = select(tables.messages).where(*same, _messages.id > after)
    query = query.where(_messages.player_id == by) if by else query
    rows = await db.rows(query.order_by(_messages.id.desc()).limit(limit))
    return [StoredMessage(**row._asdict()) for row in reversed(rows)]


async def last_mailed(db: Database, player_id: str | None, like: StoredMessage) -> int:
    """The id of the last message of that conversation that the player was mailed, or 0."""
    query = select(_mailed.message_id).filter_by(**_key(player_id, like))
    return await db.value(query) or 0


async def mark_mailed(connection: Connection, player_id: str | None, last: StoredMessage) -> None:
    key, news = _key(player_id, last), {"message_id": last.id}
    new = upsert(connection, tables.mailed_messages).values(key | news)
    behind = _mailed.message_id < last.id
    await connection.execute(
        new.on_conflict_do_update(index_elements=list(key), set_=news, where=behind)
    )


def _key(player_id: str | None, like: StoredMessage) -> dict[str, Any]:
    return {"game_id": like.game_id, "player_id": player_id, "conversation": like.conversation}


def _for(game_id: str, seat: Seat) -> tuple[ColumnElement[bool], ...]:
    private = (" " + _messages.readers + " ").contains(f" {seat.player_id} ")
    teams = [_messages.team == seat.team] if seat.team else []
    return _messages.game_id == game_id, or_(_TO_THE_TABLE, private, *teams)
