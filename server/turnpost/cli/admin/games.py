"""Listing, reading, creating and deleting games."""

import json
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from turnpost.cli.admin.arguments import ROWS, GameName, Limit, Yes, confirm, on_game, up_to
from turnpost.cli.admin.showing import facts, flags, say, table, words
from turnpost.cli.running import fail, with_server
from turnpost.engine import decode
from turnpost.engine.words import time_in_words
from turnpost.http import bodies
from turnpost.service.admin import game_list, lookup, manage_games
from turnpost.service.admin.game_list import GameFilter, ListedGame, Order, Trouble
from turnpost.service.common import ADMIN, Caller, Server
from turnpost.service.common.schemas import Page
from turnpost.service.games import audit_log, summaries
from turnpost.service.games.summaries import GameSummary, SeatSummary
from turnpost.service.hosting import creation
from turnpost.service.results import corrections
from turnpost.service.results.corrections import Correction
from turnpost.service.results.listing import GameResult, finished
from turnpost.store.game import GameStatus

app = typer.Typer()


@app.command()
def games(
    status: GameStatus | None = None,
    order: Annotated[Order, typer.Option(help="`waiting` puts stuck games first.")] = "newest",
    trouble: Trouble | None = None,
    search: Annotated[str | None, typer.Option(help="A game, seat, player or address.")] = None,
    limit: Limit = ROWS,
) -> None:
    """List games, newest first or by how long they have waited."""

    async def find(server: Server) -> Page[ListedGame]:
        wanted = GameFilter(status=status, order=order, trouble=trouble, search=search)
        return await up_to(limit, partial(game_list.listed, server, ADMIN, wanted=wanted))

    table(
        with_server(find),
        {
            "Id": lambda game: game.id,
            "Name": lambda game: game.name,
            "Rules": lambda game: game.rules,
            "Status": lambda game: game.status,
            "Turn": lambda game: game.turn,
            "Waits for": lambda game: game.waiting_for,
            "Since": lambda game: game.waiting_since,
            "Deadline": lambda game: game.due,
        },
        "No games.",
    )


@app.command()
def results(
    after: Annotated[int, typer.Option(min=0, help="The last cursor that you have seen.")] = 0,
    limit: Limit = ROWS,
) -> None:
    """List finished games, in the order in which they finished."""
    table(
        with_server(lambda server: up_to(limit, partial(finished, server, ADMIN), str(after))),
        {
            "Cursor": lambda result: result.cursor,
            "Id": lambda result: result.id,
            "Name": lambda result: result.name,
            "Ref": lambda result: result.ref,
            "Finished": lambda result: result.finished_at,
            "Reason": lambda result: result.reason,
            "Seats": lambda result: [f"{seat.name} ({seat.outcome})" for seat in result.seats],
        },
        "No results.",
    )


@app.command()
def correct(
    game: GameName,
    reason: Annotated[str, typer.Option(help="The seats are told it.")],
    winner: Annotated[list[str] | None, typer.Option(help="A seat that won. Repeat it.")] = None,
    draw: Annotated[bool, typer.Option("--draw", help="Nobody won.")] = False,
    void: Annotated[bool, typer.Option("--void", help="It counts for nothing.")] = False,
) -> None:
    """Correct a finished game's result. Ratings and standings follow."""
    if bool(winner) + draw + void != 1:
        fail("give one of --winner, --draw and --void")

    async def overrule(server: Server, admin: Caller, id: str) -> GameResult:
        wanted = Correction(winners=None if void else winner or [], void=void, reason=reason)
        return await corrections.correct(server, admin, id, wanted)

    result = on_game(game, overrule)
    now = "void" if void else ", ".join(f"{seat.name} ({seat.outcome})" for seat in result.seats)
    say(f"The result of {result.name} is now: {'a draw' if draw else now}.")


@app.command()
def inspect(
    game: GameName,
    hidden: Annotated[
        bool, typer.Option(help="Also its state and pending orders. The game's log says so.")
    ] = False,
) -> None:
    """Show a game, with its seats and its health."""

    async def look(server: Server, admin: Caller, id: str) -> None:
        found = await manage_games.inspect(server, admin, id, hidden=hidden)
        _show(found, await lookup.addresses(server, admin))

    on_game(game, look)


@app.command()
def log(game: GameName, limit: Limit = ROWS) -> None:
    """Show every use of power in a game, newest first."""
    table(
        on_game(game, lambda *which: up_to(limit, partial(audit_log.read, *which))),
        {"When": lambda line: line.at, "What": lambda line: line.text},
        "Nothing is in this game's log.",
    )


@app.command()
def create(file: Annotated[Path, typer.Argument(help="JSON, as for POST /games.")]) -> None:
    """Create a game from a file."""
    data = _read(file)

    async def make(server: Server) -> str:
        new = bodies.parse(creation.NewGame, decode(data).encode())
        game, is_new = await creation.create(server, ADMIN, new)
        line = where_it_stands(await summaries.one(server, ADMIN, game))
        return f"Created. {line}" if is_new else f"A game with that ref exists already. {line}"

    say(with_server(make))


@app.command()
def delete(game: GameName, yes: Yes = False) -> None:
    """Delete a game for good, with its files and its mail."""
    found = on_game(game, summaries.one)
    confirm(f"{where_it_stands(found)} Delete it for good?", yes)
    with_server(lambda server: manage_games.delete_game(server, ADMIN, found.id))
    say(f"Deleted {found.name} ({found.id}).")


def where_it_stands(game: GameSummary) -> str:
    title = f"{game.name} ({game.id})"
    if game.status == "lobby":
        return f"{title} is in its lobby."
    if game.status == "finished":
        return f"{title} is over ({game.reason}); {words(game.winners) or 'nobody'} won."
    waits = f", waiting for {words(game.waiting_for)}" if game.waiting_for else ""
    until = f" until {words(game.due)}" if game.due else ""
    return f"{title} is {game.status} in turn {game.turn}{waits}{until}."


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(bodies.MAX_BODY + 1)
    except OSError as error:
        fail(f"can't read {path}: {error.strerror}")
    if len(data) > bodies.MAX_BODY:
        fail(f"a game's file may have at most {bodies.MAX_BODY} bytes")
    return data


def _bank(seat: SeatSummary) -> str:
    return time_in_words(timedelta(seconds=seat.bank or 0), 2)


def _show(found: dict[str, Any], addresses: dict[str | None, str]) -> None:
    game = GameSummary.model_validate(found)
    say(where_it_stands(game))
    facts(
        {
            "Rules": game.rules,
            "Turn": game.phase and f"{game.turn} ({game.phase})",
            "Clock": game.clock.describe() if game.clock else "none",
            "Host": addresses.get(found["host"], "the admin"),
            "Ref": game.ref,
            "Move closed": found["closed"] or None,
            "Failed attempts": found["failures"] or None,
            "Options": json.dumps(game.options, ensure_ascii=False),
        }
    )
    say("")
    table(
        Page(items=game.seats, next=None),
        {
            "Seat": lambda seat: seat.name,
            "Team": lambda seat: seat.team,
            "Player": lambda seat: addresses.get(found["players"][seat.name]),
            "Status": lambda seat: seat.status,
            **({"Bank": _bank} if game.clock and game.clock.bank else {}),
            "Deadline": lambda seat: seat.deadline,
            "Put off by": lambda seat: [cause.replace("_", " ") for cause in seat.put_off_by],
            "Misses": lambda seat: seat.misses,
            "Notes": lambda s: flags(bot=s.bot, vacant=s.vacant, mail_failing=s.mail_failing),
        },
        "No seats.",
    )
    if "state" in found:
        say("")
        typer.echo(json.dumps({"orders": found["orders"], "state": found["state"]}, indent=2))
