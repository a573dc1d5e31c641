"""Noticing what has changed for a process's event streams, whichever process changed it.

A stream that nothing has happened to costs no query of its own. Games are polled together, and
tokens and `circumstances` are read together at each heartbeat.
"""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice

from turnpost.service.common import Caller, Server, TooOften, access
from turnpost.service.games import circumstances
from turnpost.service.games.circumstances import Reader
from turnpost.store import watching
from turnpost.store.database import Unavailable

POLL_SECONDS = 0.4
HEARTBEAT_SECONDS = 15
MAX_PER_PLAYER = 20
MAX_PER_PROCESS = 5000
BATCH = 500
"""Games in one poll, and streams in one query of a heartbeat."""
REFRESHES_PER_POLL = 10
"""An outage moves every deadline at once, and telling of that must leave time for moves."""


class Cause(Enum):
    HEARTBEAT = auto()
    GAME = auto()
    """It has changed or has a new message, which may be a secret from this caller."""
    CIRCUMSTANCES = auto()


@dataclass(eq=False)
class Watch:
    caller: Caller
    game_id: str
    mark: object = None
    circumstances: object = None
    """As the caller was last told of them."""
    ended: bool = False
    _causes: set[Cause] = field(default_factory=set)
    _woken: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def reader(self) -> Reader:
        return self.game_id, self.caller.player_id

    def wake(self, cause: Cause) -> None:
        self._causes.add(cause)
        self._woken.set()

    def end(self) -> None:
        self.ended = True
        self._woken.set()

    async def wait(self) -> set[Cause]:
        """Why it was woken. Empty once it has ended."""
        if not self.ended:
            await self._woken.wait()
        self._woken.clear()
        causes, self._causes = self._causes, set()
        return set() if self.ended else causes


class Watcher:
    def __init__(self, server: Server) -> None:
        self.looking = asyncio.Semaphore(8)
        """Held by a stream while it reads its game, so that a move never queues behind many."""
        self._server = server
        self._closed = False
        self._games: OrderedDict[str, set[Watch]] = OrderedDict()
        """In the sequence in which they are to be polled."""
        self._open: Counter[str | None] = Counter()
        self._count = 0
        self._outdated: dict[Watch, None] = {}
        self._polling: asyncio.Task[None] | None = None
        server.on_change = self._poll_first

    @contextmanager
    def watch(self, caller: Caller, game_id: str) -> Iterator[Watch]:
        if self._open[caller.player_id] >= MAX_PER_PLAYER:
            raise TooOften(f"a player may have {MAX_PER_PLAYER} streams open at once", 15)
        if self._count >= MAX_PER_PROCESS:
            raise TooOften(f"the server keeps at most {MAX_PER_PROCESS} streams open", 15)
        watch = Watch(caller, game_id, ended=self._closed)
        watch.wake(Cause.CIRCUMSTANCES)
        self._games.setdefault(game_id, set()).add(watch)
        self._open[caller.player_id] += 1
        self._count += 1
        if self._polling is None or self._polling.done():
            self._polling = self._server.spawn(self._run())
        try:
            yield watch
        finally:
            self._forget(watch)

    async def before_look(self, watch: Watch) -> object:
        """Gives its circumstances. Whatever changes from here on will wake the watch."""
        watch.mark = (await watching.marks(self._server.db, [watch.game_id])).get(watch.game_id)
        return (await circumstances.of(self._server, [watch.reader]))[watch.reader]

    def close(self) -> None:
        self._closed = True
        for watch in self._all():
            watch.end()

    async def poll(self) -> None:
        game_ids = list(islice(self._games, BATCH))
        for game_id in game_ids:
            self._games.move_to_end(game_id)
        marks = await watching.marks(self._server.db, game_ids)
        for game_id in game_ids:
            for watch in self._games.get(game_id, ()):
                # One that has no mark is about to look anyway.
                if watch.mark and watch.mark != marks.get(game_id):
                    watch.wake(Cause.GAME)
        for watch in list(islice(self._outdated, REFRESHES_PER_POLL)):
            del self._outdated[watch]
            watch.wake(Cause.CIRCUMSTANCES)

    async def beat(self) -> None:
        watches = self._all()
        for start in range(0, len(watches), BATCH):
            batch = watches[start : start + BATCH]
            try:
                await self._beat(batch)
            except Unavailable:
                for watch in batch:
                    watch.end()

    async def _beat(self, watches: Sequence[Watch]) -> None:
        valid = await access.still_valid(self._server, {watch.caller for watch in watches})
        current = await circumstances.of(self._server, {watch.reader for watch in watches})
        for watch in watches:
            if watch.caller not in valid:
                watch.end()
            elif watch.circumstances and watch.circumstances != current[watch.reader]:
                self._outdated[watch] = None
            watch.wake(Cause.HEARTBEAT)

    async def _run(self) -> None:
        clock = asyncio.get_running_loop().time
        beat_at = clock() + HEARTBEAT_SECONDS
        try:
            while self._games and not self._closed:
                with suppress(Unavailable):
                    await self.poll()
                if clock() >= beat_at:
                    beat_at = clock() + HEARTBEAT_SECONDS
                    await self.beat()
                await asyncio.sleep(POLL_SECONDS)
        finally:
            # After a fault, clients connect again rather than wait for ever.
            for watch in self._all():
                watch.end()

    def _poll_first(self, game_id: str) -> None:
        if game_id in self._games:
            self._games.move_to_end(game_id, last=False)

    def _all(self) -> list[Watch]:
        return [watch for watches in self._games.values() for watch in watches]

    def _forget(self, watch: Watch) -> None:
        self._count -= 1
        self._outdated.pop(watch, None)
        self._games[watch.game_id].remove(watch)
        if not self._games[watch.game_id]:
            del self._games[watch.game_id]
        self._open[watch.caller.player_id] -= 1
        if not self._open[watch.caller.player_id]:
            del self._open[watch.caller.player_id]
