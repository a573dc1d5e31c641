"""What the admin's commands ask for, and how they reach the service."""

from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer

from turnpost.cli.running import fail, printable, with_server
from turnpost.service.admin import lookup
from turnpost.service.common import ADMIN, Caller, Server
from turnpost.service.common.schemas import Page, Paging

T = TypeVar("T")

GameName = Annotated[str, typer.Argument(help="Its id or its name, or a unique start of either.")]
PlayerName = Annotated[str, typer.Argument(help="Their address or their id.")]
Limit = Annotated[int, typer.Option(min=1, help="The most rows to show.")]
Yes = Annotated[bool, typer.Option("--yes", help="Don't ask.")]
Number = Annotated[int, typer.Argument(min=0, max=2**31 - 1)]

ROWS = 50
_PAGE = 500


def on_game(typed: str, work: Callable[[Server, Caller, str], Awaitable[T]]) -> T:
    async def run(server: Server) -> T:
        return await work(server, ADMIN, await lookup.game_id(server, ADMIN, typed))

    return with_server(run)


def on_player(typed: str, work: Callable[[Server, Caller, str], Awaitable[T]]) -> T:
    async def run(server: Server) -> T:
        return await work(server, ADMIN, await lookup.player_id(server, ADMIN, typed))

    return with_server(run)


async def up_to(
    limit: int, fetch: Callable[[Paging], Awaitable[Page[T]]], cursor: str | None = None
) -> Page[T]:
    """Several of the service's pages as one."""
    items: list[T] = []
    while True:
        page = await fetch(Paging(cursor=cursor, limit=min(limit - len(items), _PAGE)))
        items, cursor = items + page.items, page.next
        if cursor is None or len(items) == limit:
            return Page(items=items, next=cursor)


def confirm(question: str, yes: bool) -> None:
    if not (yes or typer.confirm(printable(question))):
        fail("nothing was changed")
