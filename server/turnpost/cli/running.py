"""Running a command that needs the database."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from turnpost.service.server import Server
from turnpost.settings import load_settings

T = TypeVar("T")


def with_server(work: Callable[[Server], Awaitable[T]]) -> T:
    async def run() -> T:
        server = Server(load_settings())
        try:
            await server.open()
            return await work(server)
        finally:
            await server.close()

    return asyncio.run(run())
