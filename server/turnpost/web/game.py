"""A game's page, and what its board is given."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from turnpost.engine import JudgedRules, codec
from turnpost.http.dependencies import PathId, TheServer
from turnpost.service.common import Caller, Conflict, NotFound, Server, access
from turnpost.service.common.schemas import Paging
from turnpost.service.games import audit_log, files, news, runner, summaries, views
from turnpost.service.games.views import SeatPosition
from turnpost.service.hosting import chat, newcomers, proposals
from turnpost.service.turns import drafts, orders
from turnpost.store.game import Game
from turnpost.web import assets, game_context, judged, pages, results
from turnpost.web.visitors import PageCursor, Visitor

router = APIRouter(prefix="/games/{id}")

_LATEST = Paging(limit=20)


@router.get("")
async def show_game(request: Request, server: TheServer, caller: Visitor, id: PathId) -> Response:
    try:
        return await render(request, server, caller, id)
    except NotFound:
        return await results.for_onlooker(request, server, caller, id)


@router.get("/older/{kind}")
async def show_older(
    request: Request,
    server: TheServer,
    caller: Visitor,
    id: PathId,
    kind: Literal["messages", "log", "files"],
    paging: PageCursor,
) -> Response:
    read = {"messages": chat.read, "log": audit_log.read, "files": files.history}[kind]
    page = await read(server, caller, id, paging)
    game = await summaries.one(server, caller, id)
    return await pages.render(request, "game/older.html", game=game, kind=kind, page=page)


@router.get("/board")
async def board_data(
    server: TheServer, caller: Visitor, id: PathId, material: bool = True
) -> dict[str, Any]:
    game, seen = await _look(server, caller, id)
    if seen is None:
        return {"view": None}
    rules = seen.position.rules
    view = await runner.in_place(server, seen.position.view, seen.seat.number)
    shown = await runner.in_place(server, codec.public_material, rules) if material else {}
    return {
        "game": await summaries.one(server, caller, game),
        "colours": rules.colours(view),
        "view": await runner.in_place(server, codec.show_view, rules, view),
        "material": next(iter(shown.values()), None),
        "list": await orders.read(server, caller, id, game.step),
        "acting": _is_acting(seen),
    }


async def render(
    request: Request, server: Server, caller: Caller, game_id: str, **typed: str
) -> Response:
    """`?view=text` leaves the board out, and `?view=board` the plain form."""
    game, seen = await _look(server, caller, game_id)
    view, seat = request.query_params.get("view"), game.seat_of(caller.player_id)
    board = assets.board_file(game.rules, "board.js")
    # With no board, the page and its live updates must give each form the same address.
    query = "?view=text" if view == "text" and board else ""
    may_talk = seat is not None and seat.seated and game.entry is not None
    return await pages.render(
        request,
        "game.html",
        typed=typed,
        **await game_context.of(server, caller, game),
        unnamed=bool(seat and not seat.seated) and await newcomers.is_unnamed(server, caller),
        has_board=board is not None,
        board=None if view == "text" else board,
        board_style=assets.board_file(game.rules, "board.css"),
        query=query,
        form_page=f"/games/{game_id}{query}",
        plain=await _plain(server, caller, seen) if seen and view != "board" else None,
        news=await news.sentences(server, seen) if seen else None,
        last_draft=await drafts.last_draft(server, game, seen.seat.number) if seen else None,
        messages=await chat.read(server, caller, game_id, _LATEST) if may_talk else None,
        proposals=(await proposals.of_open_step(server, caller, game_id)).items,
    )


async def _plain(server: Server, caller: Caller, seen: SeatPosition) -> dict[str, Any]:
    game, position, seat = seen.game, seen.position, seen.seat.number
    rules = position.rules
    plain: dict[str, Any] = {
        "position": await runner.in_place(server, lambda: rules.describe(position.view(seat))),
        "drawing": await views.drawing(server, seen),
        "acting": _is_acting(seen),
        "list": await orders.read(server, caller, game.id, game.step),
    }
    if plain["acting"]:
        plain["examples"] = await runner.in_place(server, position.examples, seat)
    if isinstance(rules, JudgedRules):
        return plain | await judged.of_open_step(server, seen)
    if not rules.passes_files:
        return plain
    # In a paused game the answer to a file may be in, although its step is still open.
    unanswered = any(other.waiting for other in game.seats)
    may_recall = unanswered and game.phase is not None and game.phase.may_take_back == seat
    return plain | {
        "file": await views.file_of(server, position, seen.seat),
        "recall_step": position.entry.step if may_recall else None,
        "history": await files.history(server, caller, game.id, _LATEST),
        "most_mb": server.settings.max_file_mb,
    }


async def _look(server: Server, caller: Caller, game_id: str) -> tuple[Game, SeatPosition | None]:
    """The game, with the position if the caller may see it now."""
    try:
        seen = await views.seat_position(server, caller, game_id)
    except (Conflict, NotFound):
        return await access.my_game(server, caller, game_id), None
    return seen.game, seen


def _is_acting(seen: SeatPosition) -> bool:
    """Whether the open step takes this seat's orders."""
    try:
        orders.require_to_act(seen.game, seen.seat, seen.game.step)
    except Conflict:
        return False
    return True
