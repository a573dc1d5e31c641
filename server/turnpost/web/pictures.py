"""Drawings as SVG: a seat's position, and previews of maps and scenarios."""

import asyncio
from html import escape

from fastapi import APIRouter, Request, Response

from turnpost.engine import registry
from turnpost.engine.drawing import Circle, Drawing, Label, Line, Polygon, Shape
from turnpost.http.dependencies import ClientAddress, PathId, TheServer
from turnpost.service.common import NotFound, Server
from turnpost.service.games import catalogue, materials, summaries, views
from turnpost.service.games.materials import Stored
from turnpost.service.games.summaries import GameSummary
from turnpost.web import visitors
from turnpost.web.visitors import Visitor

router = APIRouter()


@router.get("/games/{id}/position.svg")
async def draw_position(server: TheServer, caller: Visitor, id: PathId) -> Response:
    seen = await views.seat_position(server, caller, id)
    return await asyncio.to_thread(picture, await views.drawing(server, seen))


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
    response = await asyncio.to_thread(picture, drawing)
    response.headers["Cache-Control"] = "private, max-age=86400"
    return response


def picture(drawing: Drawing | None) -> Response:
    if drawing is None:
        raise NotFound("there is no picture of that")
    return Response(as_svg(drawing), media_type="image/svg+xml")


def as_svg(drawing: Drawing) -> str:
    width, height = f"{drawing.width:g}", f"{drawing.height:g}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-weight="600" text-anchor="middle" stroke-linejoin="round">'
        f'<rect width="{width}" height="{height}" fill="{escape(drawing.background)}"/>'
        f"{''.join(map(_element, drawing.shapes))}</svg>"
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Label):
        x, y = shape.centre
        place = f'x="{x:g}" y="{y:g}" dy=".35em" font-size="{shape.size:g}"'
        place += ' text-anchor="start"' * shape.flush_left
        return f'<text {place} fill="{escape(shape.fill)}">{escape(shape.text)}</text>'
    fill = None if isinstance(shape, Line) else shape.fill
    paint = (
        f'fill="{escape(fill or "none")}" stroke="{escape(shape.stroke or "none")}"'
        f' stroke-width="{shape.width:g}"'
    )
    if isinstance(shape, Circle):
        x, y = shape.centre
        return f'<circle cx="{x:g}" cy="{y:g}" r="{shape.radius:g}" {paint}/>'
    points = " ".join(f"{x:g},{y:g}" for x, y in shape.points)
    return f'<{"polygon" if isinstance(shape, Polygon) else "polyline"} points="{points}" {paint}/>'
