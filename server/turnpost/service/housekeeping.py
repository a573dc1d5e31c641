"""Clearing away what has run out."""

from sqlalchemy import delete

from turnpost.service import files, quotas
from turnpost.service.server import Server
from turnpost.store import tables


async def sweep(server: Server) -> bool:
    async with server.db.write() as connection:
        await quotas.forget_lapsed(server, connection)
        await files.forget_abandoned(server, connection)
        expired = tables.tokens.c.expires_at < server.now()
        await connection.execute(delete(tables.tokens).where(expired))
    return False
