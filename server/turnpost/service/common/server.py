"""What one process holds. Everything that matters is in the database."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import UTC, datetime
from typing import Any

from turnpost.engine.contract import Rules
from turnpost.service.common.cache import Cache
from turnpost.settings import MEGABYTE, Settings, SetupError
from turnpost.store.database import Database, Unavailable
from turnpost.store.migrate import migrate


def _wall_clock() -> datetime:
    return datetime.now(UTC)


class Server:
    def __init__(self, settings: Settings, now: Callable[[], datetime] = _wall_clock) -> None:
        self.settings = settings
        self.now = now
        self.db = Database.of(settings)
        # Weighed by the length of their JSON.
        self.materials: Cache[Any] = Cache(4 * MEGABYTE)
        self.positions: Cache[Any] = Cache(2 * MEGABYTE)
        self.rules: Cache[Rules] = Cache(256)
        self.wakeups: dict[str, asyncio.Event] = {}
        self.resolutions: dict[tuple[str, int | None], asyncio.Task[None]] = {}
        """The steps that this process is working out, by game and entry."""
        self._tasks: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        """Make the data folder, and bring the database up to date."""
        folder = self.settings.data_dir
        try:
            if not (self.settings.database_url and self.settings.smtp):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            await migrate(self.db)
        except OSError as error:
            raise SetupError(f"can't use the data folder {folder}: {error.strerror}") from None
        except Unavailable as error:
            raise SetupError(f"can't reach the database: {error}") from None

    async def close(self) -> None:
        await self.drain()
        await self.db.close()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Work that outlives the request that started it, and is finished before shutdown."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def wake(self, job: str) -> None:
        """Tell this process's worker, if it has one, not to wait for its next look."""
        if job in self.wakeups:
            self.wakeups[job].set()
