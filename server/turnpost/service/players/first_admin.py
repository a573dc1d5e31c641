"""Letting the admin in to a new server."""

from dataclasses import dataclass

from sqlalchemy import exists, select

from turnpost.service.common import ADMIN, Server
from turnpost.service.players import authentication, tokens
from turnpost.store import tables


@dataclass(frozen=True)
class Welcome:
    token: str | None
    """None where the settings give one."""
    link: str


async def welcome(server: Server) -> Welcome | None:
    """None once somebody has been let in. Of processes that start together, one gets a token."""
    token = None
    async with server.db.write() as connection:
        await connection.execute(select(tables.server).with_for_update())
        if await connection.scalar(select(exists().select_from(tables.tokens))):
            return None
        if server.settings.admin_token is None:
            token = await tokens.issue(server, connection, ADMIN, "admin")
    return Welcome(token, await authentication.admin_link(server))
