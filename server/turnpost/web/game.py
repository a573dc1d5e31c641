"""A game's page, and what its board is given."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request, Response

from turnpost.api.asking import PathId, TheServer
from turnpost.engine import codec
from turnpost.engine.drawing import seat_colour
from turnpost.service import access, orders, seeing, summaries
from turnpost.service.access import Caller
from turnpost.service.errors import Conflict, NotFound
from turnpost.service.seeing import Sight
from turnpost.service.server import Server
from turnpost.store.games import Game
from turnpost.web import assets, pages
from turnpost.web.visits import Visitor

router = APIRouter(prefix="/games/{id}")


@router.get("")
async def show_game(request: Request, server: TheServer, caller: Visitor, id: PathId) -> Response:
    game = await summaries.one(server, caller, id)
    board = assets.board_file(game.rules, "board.js")
    style = assets.board_file(game.rules, "board.css")
    return await pages.render(request, "game.html", game=game, board=board, board_style=style)


@router.get("/board")
async def board_data(
    server: TheServer, caller: Visitor, id: PathId, material: bool = True
) -> dict[str, Any]:
    game, sight = await look(server, caller, id)
    data = {
        "game": await summaries.one(server, caller, game),
        "colours": {seat.name: seat_colour(seat.number) for seat in game.seats},
        "view": None,
    }
    if sight is None:
        return data
    shown = codec.public_material(sight.position.rules) if material else {}
    return data | {
        "view": await asyncio.to_thread(sight.shown),
        "material": next(iter(shown.values()), None),
        "list": await orders.read(server, caller, id, game.step),
        "acting": is_acting(sight),
    }


async def look(server: Server, caller: Caller, game_id: str) -> tuple[Game, Sight | None]:
    """The game, with the position if the caller may see it now."""
    try:
        sight = await seeing.sight(server, caller, game_id)
    except (Conflict, NotFound):
        return await access.my_game(server, caller, game_id), None
    return sight.game, sight


def is_acting(sight: Sight) -> bool:
    """Whether the open step takes this seat's orders."""
    try:
        orders.require_to_act(sight.game, sight.seat, sight.game.step)
    except Conflict:
        return False
    return True
