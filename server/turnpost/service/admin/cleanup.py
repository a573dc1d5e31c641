"""Clearing away what has run out."""

from sqlalchemy import delete

from turnpost.service.common import quotas
from turnpost.service.common.server import Server
from turnpost.service.turns import uploads
from turnpost.store import tables


async def sweep(server: Server) -> bool:
    async with server.db.write() as connection:
        await quotas.forget_lapsed(server, connection)
        await uploads.forget_abandoned(server, connection)
        expired = tables.tokens.c.expires_at < server.now()
        await connection.execute(delete(tables.tokens).where(expired))
    return False
