"""Games and players as the admin names them by hand. A name that fits two is never a guess."""

from turnpost.engine import fold
from turnpost.engine.text import shorten
from turnpost.service.common import Caller, Conflict, NotFound, Server
from turnpost.store import game_lists, players

MAX_CANDIDATES = 5


async def game_id(server: Server, caller: Caller, typed: str) -> str:
    """By its id or its name or, if neither fits, by the start of one."""
    caller.require_admin()
    names = await game_lists.names(server.db)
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
    found = await players.id_for(server.db, wanted) if wanted.isprintable() else None
    if found is None:
        raise NotFound(f"no player has the address or id {shorten(typed)!r}")
    return found


async def addresses(server: Server, caller: Caller) -> dict[str | None, str]:
    """By the player's id, for lists that people read."""
    caller.require_admin()
    return {id: email or id for id, email in (await players.emails(server.db)).items()}
