"""Keeping several of a channel's notices under way at once."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

import structlog

from turnpost.service.common import Server
from turnpost.store.database import Unavailable
from turnpost.store.outbox import Channel

OnClaim = Callable[[], None]

log = structlog.get_logger()


class Dispatcher:
    """It claims one notice at a time, and only when there is room to start on it."""

    def __init__(
        self,
        server: Server,
        channel: Channel,
        send_next: Callable[[OnClaim], Awaitable[bool]],
        room: Callable[[], int],
    ) -> None:
        """`send_next` claims a notice, says so, and deals with it. False asks for a pause."""
        self._server, self._channel = server, channel
        self._send_next, self._room = send_next, room
        self._tasks: set[asyncio.Task[bool]] = set()
        self._is_failing = False
        """Then one notice goes at a time, after a pause, until one gets through."""

    @property
    def is_idle(self) -> bool:
        return not self._tasks

    async def start_next(self) -> bool:
        """Says whether to call again at once."""
        if len(self._tasks) >= (1 if self._is_failing else self._room()):
            return False
        claimed = asyncio.get_running_loop().create_future()
        task = asyncio.ensure_future(self._send_next(partial(claimed.set_result, None)))
        await asyncio.wait([task, claimed], return_when=asyncio.FIRST_COMPLETED)
        if not claimed.done():
            return task.result()
        self._tasks.add(task)
        task.add_done_callback(self._note_end)
        return not self._is_failing

    async def finish(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _note_end(self, task: asyncio.Task[bool]) -> None:
        self._tasks.discard(task)
        if task.cancelled():
            return
        # After an error the notice's claim runs out, and it is taken up again.
        if isinstance(error := task.exception(), Unavailable):
            log.warning("database_away", job=self._channel, cause=str(error))
        elif error:
            log.error("job_failed", job=self._channel, exc_info=error)
        else:
            self._is_failing = not task.result()
            if not self._is_failing:
                self._server.wake(self._channel)
