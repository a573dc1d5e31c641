"""Noticing that games have changed, whichever process changed them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import func, select

from turnpost.service.common import Caller, Server, TooOften
from turnpost.store import tables
from turnpost.store.database import Unavailable

POLL_SECONDS = 0.4
MAX_PER_PLAYER = 20
MAX_PER_PROCESS = 5000

_games, _messages = tables.games.c, tables.messages.c
# A message that isn't to the table leaves the version as it is.
_NEWEST_MESSAGE = select(func.max(_messages.id)).where(_messages.game_id == _games.id)
_MARKS = select(_games.id, _games.version, _NEWEST_MESSAGE.scalar_subquery())


@dataclass(eq=False)
class Watch:
    game_id: str
    player_id: str | None
    mark: object = ()
    stirred: asyncio.Event = field(default_factory=asyncio.Event)

    async def wait(self, seconds: float) -> None:
        """Until the game may have changed, or for that long."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stirred.wait(), seconds)
        self.stirred.clear()


class Watcher:
    """One query for all of a process's watches, and none while it has none."""

    def __init__(self, server: Server) -> None:
        self.closed = False
        self._server = server
        self._watches: set[Watch] = set()
        self._polling: asyncio.Task[None] | None = None

    @contextmanager
    def watch(self, caller: Caller, game_id: str) -> Iterator[Watch]:
        if sum(other.player_id == caller.player_id for other in self._watches) >= MAX_PER_PLAYER:
            raise TooOften(f"a player may have {MAX_PER_PLAYER} streams open at once", 15)
        if len(self._watches) >= MAX_PER_PROCESS:
            raise TooOften(f"the server keeps at most {MAX_PER_PROCESS} streams open", 15)
        watch = Watch(game_id, caller.player_id)
        self._watches.add(watch)
        if self._polling is None or self._polling.done():
            self._polling = self._server.spawn(self._poll())
        try:
            yield watch
        finally:
            self._watches.remove(watch)

    def close(self) -> None:
        self.closed = True
        for watch in self._watches:
            watch.stirred.set()

    async def _poll(self) -> None:
        while self._watches and not self.closed:
            with suppress(Unavailable):
                await self._look(list(self._watches))
            await asyncio.sleep(POLL_SECONDS)

    async def _look(self, watches: list[Watch]) -> None:
        query = _MARKS.where(_games.id.in_({watch.game_id for watch in watches}))
        marks = {row.id: tuple(row) for row in await self._server.db.rows(query)}
        for watch in watches:
            if watch.mark != (mark := marks.get(watch.game_id)):
                watch.mark = mark
                watch.stirred.set()
