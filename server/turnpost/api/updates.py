"""A game's changes as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import StreamingResponse

from turnpost.http.dependencies import PathId, TheCaller, TheServer, routes
from turnpost.service.common import Caller, Conflict, Denied, NotFound, Server, access
from turnpost.service.common.schemas import Paging
from turnpost.service.games import summaries
from turnpost.service.games.change_feed import Watch, Watcher
from turnpost.service.games.summaries import GameSummary
from turnpost.service.hosting import chat
from turnpost.service.hosting.chat import Message
from turnpost.store.database import Unavailable

HEARTBEAT_SECONDS = 15

router = routes("Games", "/games/{id}")


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


async def _watch(
    request: Request, server: TheServer, caller: TheCaller, id: PathId
) -> AsyncIterator[Watch]:
    await access.my_game(server, caller, id)
    with request.app.state.watcher.watch(caller, id) as watch:
        yield watch


@router.get("/events", response_class=EventStream)
async def stream_events(
    request: Request, server: TheServer, caller: TheCaller, watch: Annotated[Watch, Depends(_watch)]
) -> EventStream:
    """Server-sent events: `game`, with the game, at once and whenever it changes.

    `message` carries the newest message that I may read. A comment every 15 seconds keeps the
    line open. The stream ends when I lose access or the server stops; connect again to go on.
    """
    events = _events(server, request.app.state.watcher, caller, watch)
    return EventStream(events, headers={"X-Accel-Buffering": "no"})


async def _events(
    server: Server, watcher: Watcher, caller: Caller, watch: Watch
) -> AsyncIterator[str]:
    told: set[str] = set()
    clock, beat_at = asyncio.get_running_loop().time, 0.0
    with suppress(Denied, Unavailable):
        while not watcher.closed:
            # A client that hangs up cancels this, which must not cut a query short.
            game, message = await asyncio.shield(_look(server, caller, watch.game_id))
            news = [f"event: game\nid: {game.version}\ndata: {game.model_dump_json()}\n\n"]
            if message:
                news.append(f"event: message\ndata: {message.model_dump_json()}\n\n")
            fresh, told = "".join(event for event in news if event not in told), set(news)
            # Even a comment out of turn would tell of a hidden change, such as a seat's begin.
            if fresh or clock() >= beat_at:
                yield fresh or ":\n\n"
                beat_at = clock() + HEARTBEAT_SECONDS
            await watch.wait(beat_at - clock())


async def _look(server: Server, caller: Caller, game_id: str) -> tuple[GameSummary, Message | None]:
    await access.still_valid(server, caller)
    game = await summaries.one(server, caller, game_id)
    try:
        newest = (await chat.read(server, caller, game_id, Paging(limit=1))).items
    except (Conflict, NotFound):
        newest = []
    return game, next(iter(newest), None)
