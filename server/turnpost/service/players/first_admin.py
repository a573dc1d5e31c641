"""Letting the admin in to a new server."""

from dataclasses import dataclass

from turnpost.service.common import ADMIN, Server
from turnpost.service.players import authentication, tokens
from turnpost.store import server_row
from turnpost.store.tokens import has_tokens


@dataclass(frozen=True)
class Welcome:
    token: str | None
    """None where the settings give one."""
    link: str


async def welcome(server: Server) -> Welcome | None:
    """None once somebody has been let in. Of processes that start together, one gets a token."""
    token = None
    async with server.db.write() as connection:
        await server_row.load(connection, lock=True)
        if await has_tokens(connection):
            return None
        if server.settings.admin_token is None:
            token = await tokens.issue(server, connection, ADMIN, "admin")
    return Welcome(token, await authentication.admin_link(server))
