"""How far the IMAP mailbox has been read, by any worker."""

from datetime import datetime

from sqlalchemy import exists, select, update

from turnpost.store import tables
from turnpost.store.database import Database
from turnpost.store.game import Game

_server, _inbox = tables.server.c, tables.inbox.c


async def read_at(db: Database) -> datetime | None:
    """All that reached the mailbox before this time is stored."""
    found: datetime | None = await db.value(select(_server.mailbox_read_at))
    return found


async def note_read(db: Database, at: datetime, *, after_a_break: bool) -> None:
    times = {"mailbox_read_at": at} | ({"mailbox_back_at": at} if after_a_break else {})
    await db.execute(update(tables.server).values(times))


async def has_queued(db: Database, game: Game, until: datetime) -> bool:
    """Whether mail that came by then, or during a break, still waits and may bear on the game."""
    back_at = select(_server.mailbox_back_at).scalar_subquery()
    theirs = _inbox.player_id.in_([seat.player_id for seat in game.seats if seat.player_id])
    queued = exists().where(
        _inbox.due_at.is_not(None),
        # A bounce is nobody's until it has been read.
        theirs | _inbox.player_id.is_(None),
        (_inbox.arrived_at <= until) | (_inbox.arrived_at <= back_at),
    )
    return bool(await db.value(select(queued)))
