"""The club's public games, a game's result, and its replay."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from turnpost.engine import Name
from turnpost.http.dependencies import PathId, PathNumber, TheServer
from turnpost.service.common import Caller, Server
from turnpost.service.games import summaries
from turnpost.service.results import corrections, listing, replay
from turnpost.service.results.corrections import Correction
from turnpost.web import pages, svg
from turnpost.web.visitors import AdminPoster, PageCursor, Posted, Visitor

router = APIRouter()

SeenBy = Annotated[Name | None, Query()]


@router.get("/results")
async def list_results(
    request: Request, server: TheServer, caller: Visitor, paging: PageCursor
) -> Response:
    page = await listing.public(server, caller, paging)
    return await pages.render(request, "results/finished.html", page=page)


@router.get("/results/running")
async def list_running(
    request: Request, server: TheServer, caller: Visitor, paging: PageCursor
) -> Response:
    page = await summaries.public(server, caller, paging)
    return await pages.render(request, "results/running.html", page=page)


async def for_onlooker(request: Request, server: Server, caller: Caller, game_id: str) -> Response:
    """In place of a public game's own page."""
    game = await summaries.followed(server, caller, game_id)
    result = await listing.one(server, caller, game_id) if game.status == "finished" else None
    return await pages.render(request, "results/onlooker.html", game=game, result=result)


@router.get("/games/{id}/steps/{step}/replay")
async def show_replay(
    request: Request,
    server: TheServer,
    caller: Visitor,
    id: PathId,
    step: PathNumber,
    seat: SeenBy = None,
) -> Response:
    return await pages.render(
        request,
        "results/replay.html",
        then=await replay.step(server, caller, id, step, seat),
        drawing=await replay.drawing(server, caller, id, step, seat),
        game=await summaries.followed(server, caller, id),
    )


@router.get("/games/{id}/steps/{step}/replay.svg")
async def draw_replay(
    server: TheServer, caller: Visitor, id: PathId, step: PathNumber, seat: SeenBy = None
) -> Response:
    return await svg.response(await replay.drawing(server, caller, id, step, seat))


@router.post("/admin/games/{game}/result")
async def correct(server: TheServer, admin: AdminPoster, game: PathId, form: Posted) -> Response:
    void = bool(form["void"])
    winners = None if void else form.every("winners")
    wanted = Correction(winners=winners, void=void, reason=form["reason"])
    await corrections.correct(server, admin, game, wanted)
    return pages.redirect(f"/admin/games/{game}", done="done")
