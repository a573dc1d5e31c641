"""A drawing as SVG."""

import asyncio
from html import escape

from fastapi import Response

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Polygon, Shape
from turnpost.service.common import NotFound


async def response(drawing: Drawing | None) -> Response:
    if drawing is None:
        raise NotFound("there is no picture of that")
    return Response(await asyncio.to_thread(_document, drawing), media_type="image/svg+xml")


def _document(drawing: Drawing) -> str:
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
