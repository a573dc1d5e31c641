"""The admin's list of games, which shows those that are stuck."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from turnpost.engine import Model, Name
from turnpost.service.common import Caller, Server
from turnpost.service.common.schemas import Page, Paging
from turnpost.service.games import seat_deadlines, summaries
from turnpost.service.games.summaries import GameSummary
from turnpost.store import games, search

Order = Literal["newest", "waiting"]
Trouble = Literal["overdue", "failed", "due"]


class GameFilter(Model):
    status: Literal["lobby", "playing", "paused", "finished"] | None = None
    trouble: Trouble | None = Field(
        None, description="A seat is overdue, the rules have failed, or the worker is due."
    )
    search: Name | None = None
    """Part of a game's name or ref, a seat's name, or a player's name or address. Or the whole of
    a game's id or its rule set's name."""
    order: Order = "newest"
    """With `waiting`, the longest wait comes first, and finished games last."""


class ListedGame(GameSummary):
    waiting_since: datetime | None
    """When its lobby opened, or its step's clock last started. Null once it is over."""


async def listed(
    server: Server, caller: Caller, paging: Paging, wanted: GameFilter
) -> Page[ListedGame]:
    caller.require_admin()
    db, sought, skip = server.db, await _search_for(server, wanted), None
    if wanted.order == "waiting":
        # A game's wait changes as it is played, so the cursor counts rows.
        skip = paging.number or 0
        waits = await search.games_by_wait(db, sought, skip, paging.limit + 1)
    else:
        waits = await search.newest_games(db, sought, paging.cursor, paging.limit + 1)
    found = await summaries.many(server, caller, await games.get_many(db, list(waits)))
    items = [ListedGame(**dict(game), waiting_since=waits[game.id]) for game in found]
    return paging.page(items, lambda last: last.id if skip is None else skip + paging.limit)


async def _search_for(server: Server, wanted: GameFilter) -> search.GameSearch:
    return search.GameSearch(
        status=wanted.status,
        text=wanted.search,
        among=await seat_deadlines.overdue_games(server) if wanted.trouble == "overdue" else None,
        failed=wanted.trouble == "failed",
        due_by=server.now() if wanted.trouble == "due" else None,
    )
