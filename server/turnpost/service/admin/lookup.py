"""Games and players as the admin names them by hand. A name that fits two is never a guess."""

from sqlalchemy import or_, select

from turnpost.engine import fold
from turnpost.engine.text import shorten
from turnpost.service.common import Caller, Conflict, NotFound, Server
from turnpost.store import tables

MAX_CANDIDATES = 5

_games, _players = tables.games.c, tables.players.c


async def game_id(server: Server, caller: Caller, typed: str) -> str:
    """By its id or its name or, if neither fits, by the start of one."""
    caller.require_admin()
    rows = await server.db.rows(select(_games.id, _games.name).order_by(_games.id.desc()))
    names: dict[str, str] = {row.id: row.name for row in rows}
    wanted = fold(typed)
    if wanted in names:
        return wanted
    fits = [id for id, name in names.items() if fold(name) == wanted] or [
        id for id, name in names.items() if id.startswith(wanted) or fold(name).startswith(wanted)
    ]
    if not (wanted and fits):
        raise NotFound(f"no game's id or name starts with {shorten(typed)!r}")
    if len(fits) > 1:
        some = ", ".join(f"{names[id]} ({id})" for id in fits[:MAX_CANDIDATES])
        more = ", …" * (len(fits) > MAX_CANDIDATES)
        raise Conflict(f"{shorten(typed)!r} fits {len(fits)} games: {some}{more}")
    return fits[0]


async def player_id(server: Server, caller: Caller, typed: str) -> str:
    """By their address or their id."""
    caller.require_admin()
    wanted = typed.strip().lower()
    query = select(_players.id).where(or_(_players.id == wanted, _players.email_key == wanted))
    found: str | None = await server.db.value(query) if wanted.isprintable() else None
    if found is None:
        raise NotFound(f"no player has the address or id {shorten(typed)!r}")
    return found


async def addresses(server: Server, caller: Caller) -> dict[str | None, str]:
    """By the player's id, for lists that people read."""
    caller.require_admin()
    rows = await server.db.rows(select(_players.id, _players.email))
    return {row.id: row.email or row.id for row in rows}
