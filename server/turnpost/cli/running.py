"""Running a command that needs the database."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

import typer
from pydantic import ValidationError

from turnpost import logs
from turnpost.engine import Refusal
from turnpost.engine.problems import problems_of
from turnpost.service.common import Denied, Server
from turnpost.settings import SetupError, load_settings
from turnpost.store import listening

T = TypeVar("T")


def with_server(
    work: Callable[[Server], Awaitable[T]], *, migrate: bool = True, create: bool = False
) -> T:
    """Whatever the service turns down ends the command with one line."""

    async def run() -> T:
        server = Server(load_settings())
        logs.configure(as_json=server.settings.log_json)
        try:
            if not create:
                _require_a_database(server)
            if migrate:
                await server.open()
                await _learn_where_it_listens(server)
            return await work(server)
        finally:
            await server.close()

    try:
        return asyncio.run(run())
    except (Denied, Refusal) as error:
        fail(str(error))
    except ValidationError as error:
        fail(str(Refusal(*problems_of(error))))


async def _learn_where_it_listens(server: Server) -> None:
    settings = server.settings
    if "listen_url" not in settings.model_fields_set:
        settings.listen_url = await listening.last_url(server.db) or settings.listen_url


def _require_a_database(server: Server) -> None:
    """Run outside the folder with `.env`, a command would otherwise make a second one."""
    settings, path = server.settings, server.db.path
    chosen = settings.database_url or "data_dir" in settings.model_fields_set
    if path and not chosen and not os.path.exists(path):  # noqa: PTH110 - it never raises
        raise SetupError(
            f"there is no database at {path}. Run this in the folder with the server's .env, or "
            "set TURNPOST_DATA_DIR or TURNPOST_DATABASE_URL; `turnpost serve` starts a new server"
        )


def fail(message: str) -> NoReturn:
    typer.echo(f"turnpost: {printable(message)}", err=True)
    raise typer.Exit(1)


def printable(text: str) -> str:
    """One line, in which nothing that a user wrote can steer the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
