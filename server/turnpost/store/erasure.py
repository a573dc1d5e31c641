"""Deleting what the tables hold about a player who is erased."""

from sqlalchemy import delete

from turnpost.store import tables
from turnpost.store.database import Connection

_WAYS_IN = tables.tokens, tables.codes, tables.new_browsers
_MAIL = tables.outbox, tables.inbox, tables.messages
_THE_REST = tables.webhooks, tables.vacations, tables.missed_deadlines


async def remove_own_rows(connection: Connection, player_id: str) -> None:
    for table in (*_WAYS_IN, *_MAIL, *_THE_REST):
        await connection.execute(delete(table).where(table.c.player_id == player_id))


async def remove_alerts_saying(connection: Connection, words: str) -> None:
    """With the mail that told of them."""
    for table, text in (
        (tables.alerts, tables.alerts.c.text),
        (tables.outbox, tables.outbox.c.data["text"].as_string()),
    ):
        await connection.execute(delete(table).where(text.contains(words)))
