"""Tokens: for scripts, and behind a browser's cookie."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, insert, select

from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.store import keys, tables
from turnpost.store.database import Connection

_tokens = tables.tokens.c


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
    row = {"player_id": grant.player_id, "admin": grant.admin, "game_id": grant.only_game}
    times = {"created_at": now, "expires_at": life and now + life}
    await connection.execute(
        insert(tables.tokens),
        {"id": keys.new_id(), "hash": keys.hashed(token), "name": name, **row, **times},
    )
    return token


async def issue_own(server: Server, caller: Caller, name: str) -> str:
    """An API token for somebody who is signed in. It never carries the admin's power."""
    async with server.db.write() as connection:
        return await issue(server, connection, Caller(caller.account()), name)


async def issue_admin(server: Server, *, revoke_others: bool = False) -> str:
    async with server.db.write() as connection:
        if revoke_others:
            await connection.execute(delete(tables.tokens).where(_tokens.admin))
        return await issue(server, connection, Caller(admin=True), "admin")


async def own(server: Server, caller: Caller, paging: Paging) -> Page[TokenSummary]:
    current = (_tokens.id == caller.token_id).label("current")
    query = select(tables.tokens, current).where(_owned_by(caller))
    summary = TokenSummary.model_validate
    return await paging.fetch(server.db, query, _tokens.id, summary, oldest_first=True)


async def revoke(server: Server, caller: Caller, token_id: str) -> None:
    gone = delete(tables.tokens).where(_tokens.id == token_id)
    if token_id != caller.token_id:
        gone = gone.where(_owned_by(caller))
    if not await server.db.execute(gone):
        raise NotFound("you have no token with that id")


def _owned_by(caller: Caller) -> ColumnElement[bool]:
    if caller.player_id is None:
        return _tokens.admin.is_(True)
    return _tokens.player_id == caller.account()
