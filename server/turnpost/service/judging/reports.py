"""The files that a judge wrote for a seat. Every route to one leads through `of_position`."""

from collections.abc import AsyncIterator
from pathlib import PurePosixPath

from turnpost.engine import FileRef, JudgedRules
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.games import positions, views
from turnpost.service.games.positions import Position
from turnpost.service.judging import storage

PICTURES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def of_position(then: Position, seat: int) -> tuple[FileRef, ...]:
    rules = then.rules
    return rules.ruling(then.state).reports_for(seat) if isinstance(rules, JudgedRules) else ()


async def listed(server: Server, caller: Caller, game_id: str, step: int) -> tuple[FileRef, ...]:
    """The caller's reports that opened that step."""
    seen = await views.seat_position(server, caller, game_id, step)
    return of_position(await positions.opening(server, seen.game, step), seen.seat.number)


async def download(
    server: Server, caller: Caller, game_id: str, step: int, name: str
) -> tuple[FileRef, AsyncIterator[bytes]]:
    for report in await listed(server, caller, game_id, step):
        if report.name == name:
            return report, await storage.chunks(server, game_id, report)
    raise NotFound("that turn has no such file for you")


def picture_type(report: FileRef) -> str | None:
    return PICTURES.get(PurePosixPath(report.name).suffix.lower())
