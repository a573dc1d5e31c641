"""The admin's care of games."""

from typing import Annotated, Any, Literal

from fastapi import Query

from turnpost.api import acts
from turnpost.http.dependencies import PageQuery, PathId, TheAdmin, TheServer, routes
from turnpost.service.admin import manage_games
from turnpost.service.common.schemas import Page, Paging
from turnpost.service.games import results, summaries
from turnpost.service.games.results import GameResult
from turnpost.service.games.summaries import GameSummary

router = routes("Admin: games", "/admin")


class GamesQuery(Paging):
    status: Literal["lobby", "playing", "paused", "finished"] | None = None


@router.get("/games")
async def list_all_games(
    server: TheServer, admin: TheAdmin, asked: Annotated[GamesQuery, Query()]
) -> Page[GameSummary]:
    return await summaries.every(server, admin, asked, asked.status)


@router.get("/results")
async def list_results(server: TheServer, admin: TheAdmin, paging: PageQuery) -> Page[GameResult]:
    """Finished games, in the order in which they finished. Keep the last one's `cursor`."""
    return await results.finished(server, admin, paging)


@router.get("/games/{id}")
async def inspect_game(
    server: TheServer, admin: TheAdmin, id: PathId, hidden: bool = False
) -> dict[str, Any]:
    """With `hidden`, also its whole state and the pending orders; the game's log then says so."""
    return await manage_games.inspect(server, admin, id, hidden=hidden)


@router.delete("/games/{id}", status_code=204)
async def delete_game(server: TheServer, admin: TheAdmin, id: PathId) -> None:
    """Delete a game for good, with its files and its mail."""
    await manage_games.delete_game(server, admin, id)


for kind in acts.ACTS:
    acts.add_route(router, kind, TheAdmin, "admin_")
