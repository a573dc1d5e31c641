"""Deleting the rows that nothing needs any more."""

from datetime import timedelta

from turnpost.service.common import Server
from turnpost.store import leftovers

KEEP_MAIL = timedelta(days=90)
"""Far longer than a bounce takes, or a mail server tries to deliver a reply."""
UPLOAD_TIME = timedelta(hours=6)
BATCH = 1000
"""Rows in one transaction, which on SQLite holds up every other."""


async def prune(server: Server) -> bool:
    """Says whether there may be more."""
    now = server.now()
    return await leftovers.remove(
        server.db, now, mail_before=now - KEEP_MAIL, uploads_before=now - UPLOAD_TIME, most=BATCH
    )
