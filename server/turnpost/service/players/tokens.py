"""Tokens: for scripts, and behind a browser's cookie."""

from datetime import datetime, timedelta

from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.store import keys, tokens
from turnpost.store.database import Connection


class TokenSummary(ResponseModel):
    id: str
    name: str
    game_id: str | None
    """Set for a browser that a mailed link let into one game."""
    created_at: datetime
    expires_at: datetime | None
    current: bool = False


async def issue(
    server: Server, connection: Connection, grant: Caller, name: str, life: timedelta | None = None
) -> str:
    token, now = f"tp_{keys.new_secret(40)}", server.now()
    stored = tokens.Token(
        id=keys.new_id(),
        hash=keys.hashed(token),
        name=name,
        admin=grant.admin,
        player_id=grant.player_id,
        game_id=grant.only_game,
        created_at=now,
        expires_at=now + life if life else None,
    )
    await tokens.add(connection, stored)
    return token


async def issue_own(server: Server, caller: Caller, name: str) -> str:
    """An API token for somebody who is signed in. It never carries the admin's power."""
    async with server.db.write() as connection:
        return await issue(server, connection, Caller(caller.account()), name)


async def issue_admin(server: Server, *, revoke_others: bool = False) -> str:
    async with server.db.write() as connection:
        if revoke_others:
            await tokens.revoke_admin_tokens(connection)
        return await issue(server, connection, Caller(admin=True), "admin")


async def own(server: Server, caller: Caller, paging: Paging) -> Page[TokenSummary]:
    owner, most = _owner(caller), paging.limit + 1
    found = await tokens.of_owner(server.db, owner, caller.token_id, paging.cursor, most)
    return paging.page([TokenSummary.model_validate(one) for one in found], lambda one: one.id)


async def revoke(server: Server, caller: Caller, token_id: str) -> None:
    if token_id == caller.token_id:
        found = await tokens.revoke(server.db, token_id)
    else:
        found = await tokens.revoke_if_owned(server.db, token_id, _owner(caller))
    if not found:
        raise NotFound("you have no token with that id")


def _owner(caller: Caller) -> str | None:
    return None if caller.player_id is None else caller.account()
