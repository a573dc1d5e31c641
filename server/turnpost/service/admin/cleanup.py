"""Deleting the rows that nothing needs any more."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Table, delete, select

from turnpost.service.common import Server
from turnpost.service.players.mailed_codes import Purpose
from turnpost.store import inbox, outbox, tables

KEEP_MAIL = timedelta(days=90)
"""Far longer than a bounce takes, or a mail server tries to deliver a reply."""
UPLOAD_TIME = timedelta(hours=6)
BATCH = 1000
"""Rows in one transaction, which on SQLite holds up every other."""


async def prune(server: Server) -> bool:
    """Says whether there may be more."""
    more = False
    for table, condition in _useless(server.now()).items():
        [key] = table.primary_key
        if rows := await server.db.rows(select(key).where(condition).limit(BATCH)):
            found = key.in_([row[0] for row in rows])
            await server.db.execute(delete(table).where(found, condition))
        more = more or len(rows) == BATCH
    return more


def _useless(now: datetime) -> dict[Table, ColumnElement[bool]]:
    sent, received, codes, files = tables.outbox.c, tables.inbox.c, tables.codes.c, tables.files.c
    browsers, old = tables.new_browsers.c, now - KEEP_MAIL
    long_over = select(tables.games.c.id).where(tables.games.c.finished_at < old)
    # Blocked mail about a game goes out once its address works again.
    given_up = (sent.state != outbox.State.BLOCKED) | sent.game_id.is_(None)
    done = (sent.state != outbox.State.QUEUED) & (given_up | sent.game_id.in_(long_over))
    replies = codes.purpose.in_([Purpose.REPLY, Purpose.SURRENDER])
    # A link with no step is one of 0.1.0's, which only its row ties to a seat.
    needs_its_row = replies | ((codes.purpose == Purpose.LINK) & codes.step.is_(None))
    spent = codes.used_at.is_not(None) | (codes.expires_at < now)
    return {
        tables.quotas: tables.quotas.c.resets_at < now,
        tables.tokens: tables.tokens.c.expires_at < now,
        tables.files: (files.state == "uploading") & (files.created_at < now - UPLOAD_TIME),
        tables.outbox: (sent.created_at < old) & done,
        tables.inbox: (received.received_at < old) & (received.state == inbox.State.DONE),
        tables.new_browsers: (browsers.at < old) & browsers.told_in.is_not(None),
        tables.codes: (spent & ~needs_its_row) | (replies & codes.game_id.in_(long_over)),
    }
