"""A save file as an answer."""

import re
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

from turnpost.engine import FileOrder
from turnpost.service.common import Caller, Server
from turnpost.service.games import files, views


async def save_response(server: Server, caller: Caller, game_id: str, step: int) -> Response:
    save = await views.save(server, caller, game_id, step)
    return await file_response(server, caller, game_id, save)


async def file_response(
    server: Server, caller: Caller, game_id: str, save: views.SaveFile | FileOrder
) -> Response:
    plain = re.sub(r"[^A-Za-z0-9._ -]", "_", save.name)
    encoded = f"; filename*=UTF-8''{quote(save.name, safe='')}" if plain != save.name else ""
    headers = {"Content-Disposition": f'attachment; filename="{plain}"{encoded}'}
    if not isinstance(save, FileOrder):
        return Response(save.data, headers=headers, media_type="application/json")
    headers |= {"Content-Length": str(save.size), "ETag": f'"{save.digest}"'}
    chunks = await files.download(server, caller, game_id, save)
    return StreamingResponse(chunks, headers=headers, media_type="application/octet-stream")
