"""`turnpost games`, `join`, `begin` and `show`."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel
from rich.table import Column, Table

from turnpost import saves
from turnpost.cli.client import positions
from turnpost.cli.client.game import Game, GameName, find, local
from turnpost.cli.client.positions import Label, Position
from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import Failure, out, plain, say, section
from turnpost.engine import examples

GameOrSave = Annotated[str, typer.Argument(help="A game's name or id, or a save file.")]


class OwnOrders(BaseModel):
    committed: bool
    text: list[str]


def games(
    waiting: Annotated[bool, typer.Option("--waiting", help="Only those at my move.")] = False,
    finished: Annotated[bool, typer.Option("--all", help="Finished ones too.")] = False,
    vacant: Annotated[bool, typer.Option("--open", help="Those with a seat to take.")] = False,
    public: Annotated[bool, typer.Option("--public", help="The club's public ones.")] = False,
) -> None:
    """List my games."""
    filters = {"open": "true"} if vacant else {"waiting": "me"} if waiting else {}
    filters = {"public": "true"} if public else filters
    listed = Remote.signed_in().items(Game, "/games", **filters)
    found = [game for game in listed if finished or not game.is_over]
    if not found:
        say("No games." if filters or finished else "No games are going. --all has finished ones.")
        return
    folded = [Column(name, overflow="fold") for name in ("Game", "Rules", "Turn", "Now", "Due")]
    table = Table(Column("Id", no_wrap=True), *folded, box=None, pad_edge=False)
    for game in sorted(found, key=lambda game: not game.waits_for_me):
        cells = game.id, game.name, game.kind, str(game.turn or ""), game.standing, local(game.due)
        table.add_row(*map(plain, cells), style="bold" if game.waits_for_me else None)
    out.print(table, soft_wrap=False)


def join(
    game: GameName,
    seat: Annotated[str | None, typer.Option(help="Which vacant seat to take.")] = None,
) -> None:
    """Accept an invitation, or take a vacant seat."""
    remote = Remote.signed_in()
    path = find(remote, game, vacant_too=True).path
    joined = remote.ask(Game, "POST", f"{path}/join", json={"seat": seat})
    say(f"You are {joined.you} in {joined.name}: {joined.standing}.")


def begin(game: GameName) -> None:
    """Reveal a position that is hidden until you begin. This may start your timer."""
    remote = Remote.signed_in()
    path = find(remote, game).path
    remote.ask(dict, "POST", f"{path}/begin")
    _show_game(remote, remote.ask(Game, "GET", path))


def show(game: GameOrSave) -> None:
    """Show a game, or a save file of ours or of Civilization, which needs no server."""
    if not is_save(game):
        remote = Remote.signed_in()
        _show_game(remote, find(remote, game))
        return
    with Path(game).open("rb") as file:
        reading = saves.read(file)
    if reading:
        _show_reading(game, reading)
        return
    position, label = positions.in_file(Path(game))
    say(f"{label.seat}'s save of game {label.game} ({position.rules.name})", "bold")
    say(f"Turn {label.turn} ({label.phase or 'the game is over'})")
    _show_position(position, label)


def is_save(typed: str) -> bool:
    endings = (".json", *(reader.extension.lower() for reader in saves.readers().values()))
    return typed.lower().endswith(endings) or Path(typed).is_file()


def show_standing(game: Game) -> None:
    say(f"{game.name} ({game.kind}, {game.id})", "bold")
    where = f"Turn {game.turn} ({game.phase}), " if game.phase else "Now: "
    say(where + game.standing + (f"; due {local(game.due)}" if game.due else ""))
    seats = (f"{s.title} ({'you' if s.name == game.you else s.standing})" for s in game.seats)
    say(f"Seats: {', '.join(seats)}")
    if game.phase and (banks := [seat.time_bank for seat in game.seats if seat.time_bank]):
        say(f"Time banks: {', '.join(banks)}")
    for line in filter(None, (seat.extra_time for seat in game.seats)):
        say(line)
    if offered := [seat.name for seat in game.seats if seat.vacant and seat.status == "joined"]:
        say(f"Offered to a substitute: {', '.join(offered)}")


def own_orders(remote: Remote, game: Game) -> OwnOrders:
    return remote.ask(OwnOrders, "GET", f"{game.path}/steps/{game.step}/orders")


def show_own_orders(remote: Remote, game: Game) -> None:
    if (own := own_orders(remote, game)).text:
        section("Your committed orders" if own.committed else "Your draft", "\n".join(own.text))


def _show_game(remote: Remote, game: Game) -> None:
    show_standing(game)
    if game.must_begin:
        say(f"The position is hidden until you run `turnpost begin {game.id}`.")
    elif game.step and game.you:
        position, label = positions.on_server(remote, game, game.step)
        _show_position(position, label)
        if game.you in game.waiting_for:
            section("Orders look like", "\n".join(examples.for_view(position.rules, position.view)))
        show_own_orders(remote, game)


def _show_reading(name: str, reading: saves.Reading) -> None:
    title = saves.title_of(reading.game)
    if isinstance(reading, saves.CutShort):
        raise Failure(f"{name} is a save of {title}, but it is cut short")
    say(f"A save of {title} ({reading.game})", "bold")
    say(f"Turn {reading.turn}, waiting for {reading.awaited}")
    section("The sides", "\n".join(reading.sides))


def _show_position(position: Position, label: Label | None) -> None:
    if label and label.events:
        section("What happened", "\n".join(event.text for event in label.events))
    section("The position", position.rules.describe(position.view))
