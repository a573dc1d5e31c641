"""Running a command that needs the database."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar

import typer
from pydantic import ValidationError

from turnpost import logs
from turnpost.engine import Refusal
from turnpost.engine.problems import problems_of
from turnpost.service.common import Denied, Server
from turnpost.settings import load_settings

T = TypeVar("T")


def with_server(work: Callable[[Server], Awaitable[T]], *, migrate: bool = True) -> T:
    """Whatever the service turns down ends the command with one line."""

    async def run() -> T:
        server = Server(load_settings())
        logs.configure(as_json=server.settings.log_json)
        try:
            if migrate:
                await server.open()
            return await work(server)
        finally:
            await server.close()

    try:
        return asyncio.run(run())
    except (Denied, Refusal) as error:
        fail(str(error))
    except ValidationError as error:
        fail(str(Refusal(*problems_of(error))))


def fail(message: str) -> NoReturn:
    typer.echo(f"turnpost: {printable(message)}", err=True)
    raise typer.Exit(1)


def printable(text: str) -> str:
    """One line, in which nothing that a user wrote can steer the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
