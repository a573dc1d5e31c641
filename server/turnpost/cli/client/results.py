"""`turnpost results`, `replay` and `ratings`."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated, Any

import typer
from pydantic import BaseModel
from rich.table import Column, Table

from turnpost.cli.client.game import GameName, find
from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import out, plain, say, section

Limit = Annotated[int, typer.Option(min=1, help="The most rows to show.")]


class Holder(BaseModel):
    name: str
    left: str | None

    def __str__(self) -> str:
        return f"{self.name} ({self.left.replace('_', ' ')})" if self.left else self.name


class Seat(BaseModel):
    name: str
    place: int | None
    holders: list[Holder]

    def __str__(self) -> str:
        held_by = ", then ".join(map(str, self.holders)) or f"{self.name} (bot)"
        return f"{self.place}. {held_by}" if self.place else held_by


class Result(BaseModel):
    id: str
    name: str
    kind: str
    turn: int
    seats: list[Seat]


class ReplayStep(BaseModel):
    turn: int
    later: int | None
    events: list[dict[str, Any]]
    seat: str
    position: str | None


class Pool(BaseModel):
    pool: str
    title: str


class RatedPlayer(BaseModel):
    rank: int
    name: str
    rating: int
    games: int
    provisional: bool


def results(limit: Limit = 20) -> None:
    """List the club's finished public games, the latest first."""
    show(islice(Remote.signed_in().items(Result, "/results"), limit))


def show(found: Iterable[Result]) -> None:
    rows = [(one.id, one.name, f"{one.kind} in turn {one.turn}", _places(one)) for one in found]
    _table(("Id", "Game", "Result", "Places"), rows, "No public game has finished yet.")


def replay(
    game: GameName,
    step: Annotated[int, typer.Option(min=1, help="The position as this step opened.")] = 1,
    seat: Annotated[str | None, typer.Option(help="As this seat saw it.")] = None,
) -> None:
    """Go through a finished game: one of mine, or a public one."""
    remote = Remote.signed_in()
    found = find(remote, game, public_too=True)
    path = f"{found.path}/steps/{step}/replay"
    then = remote.ask(ReplayStep, "GET", path, params={"seat": seat} if seat else {})
    say(f"{found.name}, turn {then.turn}", "bold")
    if then.events:
        section("What led here", "\n".join(event["text"] for event in then.events))
    if then.position is not None:
        section(f"As {then.seat} saw it", then.position)
    say(f"Go on with --step {then.later}." if then.later else "This is the end.")


def ratings(
    pool: Annotated[str | None, typer.Argument(help="Only this pool.")] = None, limit: Limit = 20
) -> None:
    """Show the club's ratings. A question mark means fewer than 10 games."""
    remote = Remote.signed_in()
    titles = {one.pool: one.title for one in remote.items(Pool, "/ratings/pools")}
    for name in [pool] if pool else titles:
        rows = [
            (str(one.rank), one.name, f"{one.rating}{'?' * one.provisional}", str(one.games))
            for one in islice(remote.items(RatedPlayer, "/ratings", pool=name), limit)
        ]
        say(f"{titles[name]} ({name})" if name in titles else name, "bold")
        _table(("Rank", "Player", "Rating", "Games"), rows, "Nobody has a rating here yet.")
    if not (pool or titles):
        say("Nobody has a rating yet.")


def _places(result: Result) -> str:
    return "; ".join(map(str, sorted(result.seats, key=lambda seat: seat.place or 0)))


def _table(headings: Iterable[str], rows: list[tuple[str, str, str, str]], empty: str) -> None:
    columns = (Column(name, overflow="fold", no_wrap=name == "Id") for name in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(plain, row))
    if rows:
        out.print(table, soft_wrap=False)
    else:
        say(empty)
