"""Tokens: for scripts, and behind a browser's cookie."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, exists, insert, select

from turnpost.service.common.access import Caller
from turnpost.service.common.errors import NotFound
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.common.server import Server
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


async def is_first_start(server: Server) -> bool:
    """Whether nobody has ever been let in."""
    async with server.db.read() as connection:
        return not await connection.scalar(select(exists().select_from(tables.tokens)))


async def own(server: Server, caller: Caller, paging: Paging) -> Page[TokenSummary]:
    query = select(tables.tokens).where(_owned_by(caller), _tokens.id > (paging.cursor or ""))
    async with server.db.read() as connection:
        rows = await connection.execute(query.order_by(_tokens.id).limit(paging.limit + 1))
    found = [
        TokenSummary.model_validate({**r._asdict(), "current": r.id == caller.token_id})
        for r in rows
    ]
    return paging.page(found, lambda token: token.id)


async def revoke(server: Server, caller: Caller, token_id: str) -> None:
    gone = delete(tables.tokens).where(_tokens.id == token_id)
    if token_id != caller.token_id:
        gone = gone.where(_owned_by(caller))
    async with server.db.write() as connection:
        if not await connection.scalar(gone.returning(_tokens.id)):
            raise NotFound("you have no token with that id")


def _owned_by(caller: Caller) -> ColumnElement[bool]:
    if caller.player_id is None:
        return _tokens.admin.is_(True)
    return _tokens.player_id == caller.account()
