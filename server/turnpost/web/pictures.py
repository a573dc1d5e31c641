"""Pictures of a seat's position, and previews of maps and scenarios."""

from fastapi import APIRouter, Request, Response

from turnpost.engine import registry
from turnpost.http.dependencies import ClientAddress, PathId, TheServer
from turnpost.service.common import Server
from turnpost.service.games import catalogue, materials, summaries, views
from turnpost.service.games.materials import Stored
from turnpost.service.games.summaries import GameSummary
from turnpost.web import svg, visitors
from turnpost.web.visitors import Visitor

router = APIRouter()


@router.get("/games/{id}/position.svg")
async def draw_position(server: TheServer, caller: Visitor, id: PathId) -> Response:
    seen = await views.seat_position(server, caller, id)
    return await svg.response(await views.drawing(server, seen))


@router.get("/games/{id}/preview.svg")
async def preview_game(server: TheServer, caller: Visitor, id: PathId) -> Response:
    game = await summaries.one(server, caller, id)
    return await _preview(
        server, await material_of(server, game) if game.status == "lobby" else None
    )


@router.get("/previews/{rules}/{name}")
async def preview_material(
    request: Request, server: TheServer, rules: PathId, name: PathId, _: ClientAddress
) -> Response:
    source = registry.rule_set(rules).material_type
    if source is None:
        return await _preview(server, None)
    if name not in source.built_in:
        await visitors.identify(request)
    return await _preview(server, await materials.find(server, source.kind, name, rules))


async def material_of(server: Server, game: GameSummary) -> Stored | None:
    source = catalogue.rule_set(game.rules).material_type
    if source is None:
        return None
    return await materials.find(server, source.kind, str(game.options[source.kind]), game.rules)


async def _preview(server: Server, stored: Stored | None) -> Response:
    drawing = await materials.preview(server, stored) if stored else None
    response = await svg.response(drawing)
    response.headers["Cache-Control"] = "private, max-age=86400"
    return response
