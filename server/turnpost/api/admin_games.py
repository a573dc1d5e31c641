"""The admin's care of games."""

from typing import Annotated, Any

from fastapi import Query

from turnpost.api import acts
from turnpost.http.dependencies import PageQuery, PathId, TheAdmin, TheServer, routes
from turnpost.service.admin import game_list, manage_games, send_back
from turnpost.service.admin.game_list import GameFilter, ListedGame
from turnpost.service.common.schemas import Page, Paging
from turnpost.service.games import summaries
from turnpost.service.results import corrections, listing
from turnpost.service.results.listing import GameResult

router = routes("Admin: games", "/admin")


class GamesQuery(GameFilter, Paging):
    pass


@router.get("/games")
async def list_all_games(
    server: TheServer, admin: TheAdmin, asked: Annotated[GamesQuery, Query()]
) -> Page[ListedGame]:
    """With `order=waiting`, the games that are stuck come first."""
    return await game_list.listed(server, admin, asked, asked)


@router.get("/results")
async def list_results(server: TheServer, admin: TheAdmin, paging: PageQuery) -> Page[GameResult]:
    """Finished games, in the order in which they finished. Keep the last one's `cursor`."""
    return await listing.finished(server, admin, paging)


@router.post("/games/{id}/result")
async def correct_result(
    server: TheServer, admin: TheAdmin, id: PathId, body: corrections.Correction
) -> GameResult:
    """Correct or void a finished game. The seats are told, and it is listed as a new result."""
    return await corrections.correct(server, admin, id, body)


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


@router.post("/games/{id}/send-back")
async def send_orders_back(
    server: TheServer, admin: TheAdmin, id: PathId, body: send_back.SendBack
) -> summaries.GameSummary:
    """Return a seat's orders at which the judge fails. `force` then runs the turn without them."""
    game = await send_back.send_back(server, admin, id, body.seat)
    return await summaries.one(server, admin, game)


for kind in acts.ACTS:
    acts.add_route(router, kind, TheAdmin, "admin_")
