"""A game's page, and what its board is given."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from turnpost.engine import codec
from turnpost.engine.drawing import seat_colour
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.common import access
from turnpost.service.common.access import Caller
from turnpost.service.common.errors import Conflict, NotFound
from turnpost.service.common.schemas import Paging
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, summaries, views
from turnpost.service.games.views import SeatPosition
from turnpost.service.hosting import chat, proposals
from turnpost.service.turns import orders, uploads
from turnpost.store.games import Game
from turnpost.web import assets, game_context, pages
from turnpost.web.errors import FormErrors
from turnpost.web.visitors import PageCursor, Visitor

router = APIRouter(prefix="/games/{id}")

_LATEST = Paging(limit=20)


@router.get("")
async def show_game(request: Request, server: TheServer, caller: Visitor, id: PathId) -> Response:
    return await render(request, server, caller, id, FormErrors())


@router.get("/older/{kind}")
async def show_older(
    request: Request,
    server: TheServer,
    caller: Visitor,
    id: PathId,
    kind: Literal["messages", "log", "files"],
    paging: PageCursor,
) -> Response:
    read = {"messages": chat.read, "log": audit_log.read, "files": uploads.history}[kind]
    page = await read(server, caller, id, paging)
    game = await summaries.one(server, caller, id)
    return await pages.render(request, "game/older.html", game=game, kind=kind, page=page)


@router.get("/board")
async def board_data(
    server: TheServer, caller: Visitor, id: PathId, material: bool = True
) -> dict[str, Any]:
    game, sight = await _look(server, caller, id)
    if sight is None:
        return {"view": None}
    shown = await asyncio.to_thread(codec.public_material, sight.position.rules) if material else {}
    return {
        "game": await summaries.one(server, caller, game),
        "colours": {seat.name: seat_colour(seat.number) for seat in game.seats},
        "view": await asyncio.to_thread(sight.shown),
        "material": next(iter(shown.values()), None),
        "list": await orders.read(server, caller, id, game.step),
        "acting": _is_acting(sight),
    }


async def render(
    request: Request,
    server: Server,
    caller: Caller,
    game_id: str,
    refused: FormErrors,
    **typed: str,
) -> Response:
    """`?view=text` leaves the board out, and `?view=board` the plain form."""
    game, sight = await _look(server, caller, game_id)
    view, seat = request.query_params.get("view"), game.seat_of(caller.player_id)
    board = assets.board_file(game.rules, "board.js")
    may_talk = seat is not None and seat.seated and game.entry is not None
    return await pages.render(
        request,
        "game.html",
        refused.status,
        problems=refused.problems,
        typed=typed,
        **await game_context.of(server, caller, game),
        has_board=board is not None,
        board=None if view == "text" else board,
        board_style=assets.board_file(game.rules, "board.css"),
        query="?view=text" if view == "text" else "",
        plain=await _plain(server, caller, sight) if sight and view != "board" else None,
        news=await views.since_last_move(server, sight) if sight else None,
        messages=await chat.read(server, caller, game_id, _LATEST) if may_talk else None,
        proposals=(await proposals.of_open_step(server, caller, game_id)).items,
    )


async def _plain(server: Server, caller: Caller, sight: SeatPosition) -> dict[str, Any]:
    game, position, seat = sight.game, sight.position, sight.seat.number
    rules = position.rules

    def tell() -> dict[str, Any]:
        view = position.view(seat)
        return {"position": rules.describe(view), "drawing": rules.draw(view)}

    plain = await asyncio.to_thread(tell) | {
        "acting": _is_acting(sight),
        "list": await orders.read(server, caller, game.id, game.step),
    }
    if not rules.passes_files:
        return plain
    may_recall = game.phase is not None and game.phase.may_take_back == seat
    return plain | {
        "file": rules.file(position.state, seat),
        "recall_step": position.entry.step if may_recall else None,
        "history": await uploads.history(server, caller, game.id, _LATEST),
        "most_mb": server.settings.max_file_mb,
    }


async def _look(server: Server, caller: Caller, game_id: str) -> tuple[Game, SeatPosition | None]:
    """The game, with the position if the caller may see it now."""
    try:
        sight = await views.sight(server, caller, game_id)
    except (Conflict, NotFound):
        return await access.my_game(server, caller, game_id), None
    return sight.game, sight


def _is_acting(sight: SeatPosition) -> bool:
    """Whether the open step takes this seat's orders."""
    try:
        orders.require_to_act(sight.game, sight.seat, sight.game.step)
    except Conflict:
        return False
    return True
