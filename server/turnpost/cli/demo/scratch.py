"""A server for a demo, and its players' requests."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx
import uvicorn

from turnpost.app import create_app
from turnpost.cli.client.terminal import say
from turnpost.service.common import Server
from turnpost.service.players import tokens
from turnpost.settings import Settings, SetupError

MAX_SECONDS = 300


class Club:
    def __init__(
        self, server: Server, serving: asyncio.Task[None], http: httpx.AsyncClient, admin_token: str
    ) -> None:
        self.server, self.serving = server, serving
        self._http, self._tokens = http, {"admin": admin_token}

    async def add(self, name: str, email: str) -> str:
        """Gives the new player's id."""
        made = await self.ask(
            "admin", "POST", "/admin/players", json={"name": name, "email": email}
        )
        self._tokens[name] = made["token"]
        return str(made["id"])

    async def ask(self, who: str, method: str, route: str, **options: Any) -> Any:
        return (await self.request(who, method, route, **options)).json()

    async def request(self, who: str, method: str, route: str, **options: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._tokens[who]}", **options.pop("headers", {})}
        answer = await self._http.request(method, route, headers=headers, **options)
        if not answer.is_success:
            raise SetupError(f"the demo's {method} {route} failed: {answer.text}")
        return answer


@asynccontextmanager
async def scratch_club(folder: Path) -> AsyncIterator[Club]:
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        # Built without reading the environment or .env, which may name a real database.
        server = Server(Settings.model_construct(data_dir=folder, listen_url=url, rate_limit=0))
        await server.open()
        web = uvicorn.Server(uvicorn.Config(create_app(server), log_config=None, access_log=False))
        serving = asyncio.create_task(web.serve([listening]))
        say(f"A scratch server is running at {url}, with its database and mail in {folder}")
        try:
            async with httpx.AsyncClient(
                base_url=f"{url}/api/v1", trust_env=False, timeout=None
            ) as http:
                yield Club(server, serving, http, await tokens.issue_admin(server))
        finally:
            web.should_exit = True
            await serving


@asynccontextmanager
async def in_time() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(MAX_SECONDS):
            yield
    except TimeoutError:
        raise SetupError(f"the demo didn't finish in {MAX_SECONDS} seconds") from None
