"""The whole server as one ASGI application: the API, the pages and, unless told not, the worker."""

import asyncio
import os
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from fastapi import FastAPI

from turnpost import api, logs, tuning, web, worker
from turnpost.service.common import Server
from turnpost.service.games.change_feed import Watcher
from turnpost.settings import load_settings
from turnpost.store.database import Unavailable

NO_WORKER = "TURNPOST_NO_WORKER"
"""How `turnpost serve --no-worker` tells the processes that it starts."""


def create_app(server: Server, *, with_worker: bool = True) -> FastAPI:
    watcher = Watcher(server)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with suppress(Unavailable):
            await server.refresh_time()
        stop = asyncio.Event()
        loops = worker.loops(server) if with_worker else []
        server.spawn(worker.work(server, [worker.serving(server), *loops], stop))
        _when_told_to_stop(watcher.close)
        yield
        stop.set()
        watcher.close()
        await server.close()

    app = api.create(server, lifespan)
    app.state.watcher = watcher
    web.mount(app)
    return app


def from_environment() -> FastAPI:
    """For each of uvicorn's processes. The database is up to date by now."""
    settings = load_settings()
    logs.configure(as_json=settings.log_json)
    app = create_app(Server(settings), with_worker=NO_WORKER not in os.environ)
    tuning.tune()
    return app


def _when_told_to_stop(act: Callable[[], None]) -> None:
    """uvicorn waits for open answers before it ends the lifespan, and a stream never ends."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()

    def handle(uvicorns: Callable[..., object], *arguments: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(act)
        uvicorns(*arguments)

    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(earlier := signal.getsignal(number)):
            signal.signal(number, partial(handle, earlier))
