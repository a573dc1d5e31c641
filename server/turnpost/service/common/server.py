"""What one process holds. Everything that matters is in the database."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

import structlog
from cachetools import LRUCache

from turnpost.engine.contract import Rules
from turnpost.service.common.errors import Denied
from turnpost.settings import MEGABYTE, Settings, SetupError
from turnpost.store.database import Connection, Database, Unavailable
from turnpost.store.migrate import migrate
from turnpost.store.postgres_clock import PostgresClock
from turnpost.store.retirement import require_in_use

T = TypeVar("T")

_wall_clock = partial(datetime.now, UTC)

MATERIAL_CACHE = 8 * MEGABYTE
"""Of JSON."""

log = structlog.get_logger()


def _weight(room: int) -> Callable[[Any], int]:
    """What is larger than the whole cache is still kept, alone."""
    return lambda value: min(value.size, room)


class _MaterialCache(LRUCache[str, Any]):
    """Rules and positions hold their map or scenario, so they go when one does."""

    def __init__(self, *dependants: LRUCache[Any, Any]) -> None:
        super().__init__(MATERIAL_CACHE, _weight(MATERIAL_CACHE))
        self._dependants = dependants

    def popitem(self) -> tuple[str, Any]:
        for cache in self._dependants:
            cache.clear()
        return super().popitem()


class Server:
    def __init__(self, settings: Settings, now: Callable[[], datetime] | None = None) -> None:
        self.settings = settings
        self.db = Database.of(settings)
        self._clock = None if now or self.db.path else PostgresClock(self.db)
        self.now = self._clock.now if self._clock else now or _wall_clock
        self.rules: LRUCache[Any, Rules] = LRUCache(256)
        self.positions: LRUCache[Any, Any] = LRUCache(2 * MEGABYTE, _weight(2 * MEGABYTE))
        self.openings: LRUCache[Any, Any] = LRUCache(10_000)
        self.materials = _MaterialCache(self.rules, self.positions)
        self.wakeups: dict[str, asyncio.Event] = {}
        self.on_change: Callable[[str], None] = lambda game_id: None
        """Hears when this process has changed a game in a way that all its seats can see."""
        self.jobs: dict[Any, asyncio.Task[Any]] = {}
        """The inputs that this process is playing."""
        self.bots_job: asyncio.Task[Any] | None = None
        """The latest of them that no person waits for."""
        self.cores = asyncio.Semaphore(os.cpu_count() or 1)
        self._tasks: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        """Make the data folder, and bring the database up to date."""
        folder = self.settings.data_dir
        try:
            if not (self.settings.database_url and self.settings.smtp):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            await require_in_use(self.db)
            await migrate(self.db)
            await self.refresh_time()
        except OSError as error:
            raise SetupError(f"can't use the data folder {folder}: {error.strerror}") from None
        except Unavailable as error:
            raise SetupError(f"can't reach the database: {error}") from None

    async def refresh_time(self) -> None:
        """With Postgres, `now` follows its clock. All who share a SQLite file share a clock."""
        if self._clock:
            await self._clock.refresh()

    async def close(self) -> None:
        await self.drain()
        await self.db.close()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Work that outlives the request that started it, and is finished before shutdown.

        If the database is away it just ends, so a worker must be able to make up for it.
        """
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._note_end)
        return task

    def _note_end(self, task: asyncio.Task[Any]) -> None:
        """Whoever started it may have stopped waiting, so a fault is logged here."""
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Unavailable | Denied):
            log.error("job_failed", exc_info=error)

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def while_renewing(
        self, work: Awaitable[T], seconds: float, renew: Callable[[Connection], Awaitable[None]]
    ) -> T:
        """For work that may outlast its claim. Most ends sooner, and then costs only a timer."""
        done = asyncio.Event()
        renewing: list[asyncio.Task[None]] = []

        async def keep_renewing() -> None:
            while not done.is_set():
                with suppress(Unavailable):
                    async with self.db.write() as connection:
                        await renew(connection)
                with suppress(TimeoutError):
                    await asyncio.wait_for(done.wait(), seconds)

        timer = asyncio.get_running_loop().call_later(
            seconds, lambda: renewing.append(asyncio.create_task(keep_renewing()))
        )
        try:
            return await work
        finally:
            timer.cancel()
            done.set()
            for task in renewing:
                await task

    def wake(self, loop: str) -> None:
        """Tell this process's worker, if it has one, not to wait for its next look."""
        if loop in self.wakeups:
            self.wakeups[loop].set()
