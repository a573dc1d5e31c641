"""The whole server as one ASGI application: the API, the pages and, unless told not, the worker."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from turnpost import api, logs, web, worker
from turnpost.service.server import Server
from turnpost.settings import load_settings

NO_WORKER = "TURNPOST_NO_WORKER"
"""How `turnpost serve --no-worker` tells the processes that it starts."""


def create_app(server: Server, *, with_worker: bool = True) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        stop = asyncio.Event()
        if with_worker:
            server.spawn(worker.work(server, stop))
        yield
        stop.set()
        await server.close()

    app = api.create(server, lifespan)
    web.mount(app)
    return app


def from_environment() -> FastAPI:
    """For each of uvicorn's processes. The database is up to date by now."""
    settings = load_settings()
    logs.configure(as_json=settings.log_json)
    return create_app(Server(settings), with_worker=NO_WORKER not in os.environ)
