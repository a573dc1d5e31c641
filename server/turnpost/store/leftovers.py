"""The rows that nothing needs any more."""

from datetime import datetime

from sqlalchemy import ColumnElement, Table, delete, select

from turnpost.store import inbox, outbox, tables
from turnpost.store.codes import Purpose
from turnpost.store.database import Database


async def remove(
    db: Database, now: datetime, *, mail_before: datetime, uploads_before: datetime, most: int
) -> bool:
    """At most so many of each table, in a transaction for each. Says whether there may be more."""
    more = False
    for table, condition in _useless(now, mail_before, uploads_before).items():
        [key] = table.primary_key
        if rows := await db.rows(select(key).where(condition).limit(most)):
            found = key.in_([row[0] for row in rows])
            await db.execute(delete(table).where(found, condition))
        more = more or len(rows) == most
    return more


def _useless(
    now: datetime, old: datetime, uploads_before: datetime
) -> dict[Table, ColumnElement[bool]]:
    sent, received, codes, files = tables.outbox.c, tables.inbox.c, tables.codes.c, tables.files.c
    browsers = tables.new_browsers.c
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
        tables.files: (files.state == "uploading") & (files.created_at < uploads_before),
        tables.outbox: (sent.created_at < old) & done,
        tables.inbox: (received.received_at < old) & (received.state == inbox.State.DONE),
        tables.new_browsers: (browsers.at < old) & browsers.told_in.is_not(None),
        tables.codes: (spent & ~needs_its_row) | (replies & codes.game_id.in_(long_over)),
    }
