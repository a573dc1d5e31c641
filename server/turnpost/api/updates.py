"""A game's changes as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import StreamingResponse

from turnpost.http.dependencies import PathId, TheCaller, TheServer, routes
from turnpost.service.common import Conflict, Denied, NotFound, NotSignedIn, Server, access
from turnpost.service.common.schemas import Paging
from turnpost.service.games import summaries
from turnpost.service.games.change_feed import Cause, Watch, Watcher
from turnpost.service.hosting import chat
from turnpost.store.database import Unavailable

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
    request: Request, server: TheServer, watch: Annotated[Watch, Depends(_watch)]
) -> EventStream:
    """Server-sent events: `game`, with the game, at once and whenever it changes.

    `message` carries the newest message that I may read. A comment every 15 seconds keeps the
    line open. The stream ends when I lose access or the server stops; connect again to go on.
    """
    events = _events(server, request.app.state.watcher, watch)
    return EventStream(events, headers={"X-Accel-Buffering": "no"})


async def _events(server: Server, watcher: Watcher, watch: Watch) -> AsyncIterator[str]:
    stream = _Stream(server, watcher, watch)
    with suppress(Denied, Unavailable):
        while causes := await watch.wait():
            if Cause.HEARTBEAT in causes:
                yield ":\n\n"
            if causes - {Cause.HEARTBEAT}:
                async with watcher.looking:
                    # A client that hangs up cancels this, which must not cut a query short.
                    news = await asyncio.shield(stream.news(Cause.CIRCUMSTANCES in causes))
                if news:
                    yield news


class _Stream:
    """A change that is hidden from the caller, such as a seat's begin, has no effect on it.

    So it mustn't even bring forward what the next heartbeat would tell, or the stream's end.
    """

    def __init__(self, server: Server, watcher: Watcher, watch: Watch) -> None:
        self._server, self._watcher, self._watch = server, watcher, watch
        self._version: int | None = None
        self._told: dict[str, str] = {}

    async def news(self, of_circumstances: bool) -> str:
        server, caller, game_id = self._server, self._watch.caller, self._watch.game_id
        circumstances = await self._watcher.before_look(self._watch)
        game = await summaries.one(server, caller, game_id)
        events = {}
        if of_circumstances or game.version != self._version:
            self._version, self._watch.circumstances = game.version, circumstances
            events["game"] = f"event: game\nid: {game.version}\ndata: {game.model_dump_json()}\n\n"
        with suppress(Conflict, NotFound):
            for message in (await chat.read(server, caller, game_id, Paging(limit=1))).items:
                events["message"] = f"event: message\ndata: {message.model_dump_json()}\n\n"
        news = "".join(event for kind, event in events.items() if event != self._told.get(kind))
        self._told |= events
        if news and not await access.still_valid(server, [caller]):
            raise NotSignedIn
        return news
