"""Answers that a browser saves as files."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.types import Send

from turnpost.engine import FileOrder, FileRef
from turnpost.service.common import Caller, NotFound, Server
from turnpost.service.games import files, views
from turnpost.store.database import Unavailable

_INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


class _Download(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        # It is too late for an error's status. The client sees that its file is cut short.
        with suppress(Unavailable, NotFound):
            await super().stream_response(send)


async def save_response(server: Server, caller: Caller, game_id: str, step: int) -> Response:
    save = await views.save(server, caller, game_id, step)
    return await file_response(server, caller, game_id, save)


async def file_response(
    server: Server, caller: Caller, game_id: str, save: views.SaveFile | FileOrder
) -> Response:
    if not isinstance(save, FileOrder):
        return attachment(save.name, save.data, "application/json")
    headers = saved_as(save.name) | {"Content-Length": str(save.size), "ETag": f'"{save.digest}"'}
    chunks = await files.download(server, caller, game_id, save)
    return _Download(chunks, headers=headers, media_type="application/octet-stream")


def report_response(
    report: FileRef, chunks: AsyncIterator[bytes], media_type: str | None = None
) -> Response:
    """An `img` shows it, but opening its address only downloads it. So no SVG runs a script."""
    headers = saved_as(report.name) | {
        "Content-Length": str(report.size),
        "ETag": f'"{report.digest}"',
        "Content-Security-Policy": _INERT,
    }
    media_type = media_type or "application/octet-stream"
    return _Download(chunks, headers=headers, media_type=media_type)


def csv_response(name: str, data: bytes) -> Response:
    return attachment(f"{name}.csv", data, "text/csv")


def attachment(name: str, data: bytes, media_type: str = "application/octet-stream") -> Response:
    return Response(data, headers=saved_as(name), media_type=media_type)


def saved_as(name: str) -> dict[str, str]:
    plain = re.sub(r"[^A-Za-z0-9._ -]", "_", name)
    encoded = f"; filename*=UTF-8''{quote(name, safe='')}" if plain != name else ""
    return {"Content-Disposition": f'attachment; filename="{plain}"{encoded}'}
