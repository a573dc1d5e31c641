"""A judge's game on the pages: its reports, by turn."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response

from turnpost.engine import FileRef, Refusal, decode
from turnpost.http.dependencies import PathId, PathNumber, TheServer
from turnpost.http.downloads import report_response
from turnpost.service.common import Caller, Server
from turnpost.service.games import positions, turn_names, views
from turnpost.service.games.views import SeatPosition
from turnpost.service.judging import reports, storage
from turnpost.settings import MEGABYTE
from turnpost.store import entries
from turnpost.web.visitors import Visitor

router = APIRouter(prefix="/games/{id}")

MAX_TEXT = MEGABYTE
"""Bytes of reports that one page holds. The others can only be downloaded."""


@dataclass(frozen=True)
class Shown:
    file: FileRef
    url: str
    is_picture: bool
    text: str | None


@router.get("/steps/{step}/files/{name}")
async def download_report(
    server: TheServer, caller: Visitor, id: PathId, step: PathNumber, name: str
) -> Response:
    report, chunks = await reports.download(server, caller, id, step, name)
    return report_response(report, chunks, reports.picture_type(report))


async def of_open_step(server: Server, seen: SeatPosition) -> dict[str, Any]:
    game, own = seen.game, reports.of_position(seen.position, seen.seat.number)
    opened_in = (await positions.opening(server, game, game.step)).entry.step
    before = await turn_names.opening(server, game, opened_in)
    return {
        "reports": await _shown(server, game.id, game.step, own),
        "earlier_step": before.follows if before else 0,
        "most_mb": server.settings.max_file_mb,
        "is_running": game.closed and not game.failures,
        "is_delayed": bool(game.failures),
    }


async def after_step(server: Server, caller: Caller, game_id: str, step: int) -> list[Shown]:
    """The reports that came of a step."""
    seen = await views.seat_position(server, caller, game_id)
    opened = [
        one.opens for one in await entries.during(server.db, game_id, step, step) if one.opens
    ]
    if not opened:
        return []
    own = reports.of_position(
        await positions.opening(server, seen.game, opened[0]), seen.seat.number
    )
    return await _shown(server, game_id, opened[0], own)


async def _shown(server: Server, game_id: str, step: int, own: tuple[FileRef, ...]) -> list[Shown]:
    shown, room = [], MAX_TEXT
    for report in own:
        is_picture, text = reports.picture_type(report) is not None, None
        if not is_picture and report.size <= room:
            room -= report.size
            text = await asyncio.to_thread(_as_text, await storage.read(server, game_id, report))
        url = f"/games/{game_id}/steps/{step}/files/{quote(report.name, safe='')}"
        shown.append(Shown(report, url, is_picture, text))
    return shown


def _as_text(data: bytes) -> str | None:
    with suppress(Refusal):
        return None if b"\0" in data else decode(data)
    return None
