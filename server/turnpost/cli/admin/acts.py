"""One command for each way to step into a game."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import typer

from turnpost.cli.admin.arguments import GameName, on_game
from turnpost.cli.admin.games import where_it_stands
from turnpost.cli.admin.showing import say
from turnpost.cli.client import clocks
from turnpost.service.admin import send_back as sending_back
from turnpost.service.common import Caller, Server
from turnpost.service.common.access import my_game
from turnpost.service.games import summaries
from turnpost.service.hosting import acts, lobby, permissions
from turnpost.store.game import Game

app = typer.Typer()

SeatName = Annotated[str, typer.Argument(help="The seat's name.")]


@app.command()
def pause(game: GameName) -> None:
    """Stop the clock. The game takes orders, but resolves nothing."""
    _perform(game, acts.Pause)


@app.command()
def resume(game: GameName) -> None:
    """Go on with the time that was left."""
    _perform(game, acts.Resume)


@app.command()
def extend(
    game: GameName,
    by: Annotated[str, typer.Argument(help="Such as 2d or 12h.")],
    step: Annotated[int | None, typer.Option(help="Only if this step is the open one.")] = None,
) -> None:
    """Move the deadline."""
    step = on_game(game, my_game).step if step is None else step
    _perform(game, acts.Extend, step=step, by=clocks.duration(by))


@app.command()
@clocks.options()
def clock(game: GameName, clock: clocks.Clock = None, remove: clocks.Remove = False) -> None:
    """Replace the whole clock. The deadline starts afresh on it."""
    clocks.require_one(clock, remove)
    _perform(game, acts.SetClock, clock=clock)


@app.command()
def force(
    game: GameName,
    step: Annotated[int | None, typer.Argument(help="Only if this step is the open one.")] = None,
) -> None:
    """Go on without the missing seats, or try again where the rules failed."""
    _perform(game, acts.Force, step=on_game(game, my_game).step if step is None else step)


@app.command()
def send_back(game: GameName, seat: SeatName) -> None:
    """Return a seat's orders at which the judge fails. `force` then goes on without them."""
    _report(game, lambda server, admin, id: sending_back.send_back(server, admin, id, seat))


@app.command()
def rewind(
    game: GameName,
    step: Annotated[int | None, typer.Argument(help="Instead of --turn, as in the API.")] = None,
    turn: Annotated[int | None, typer.Option(help="To the start of this turn.")] = None,
    move_of: Annotated[str | None, typer.Option(help="Only to this seat's move in it.")] = None,
) -> None:
    """Reopen an earlier position, with fresh dice."""
    _perform(game, acts.Rewind, to_turn=turn, move_of=move_of, to_step=step)


@app.command()
def replace(
    game: GameName,
    seat: SeatName,
    player: Annotated[str, typer.Argument(help="An address, or a player's id.")],
) -> None:
    """Give a seat to another player, and shut the old one out."""
    _perform(game, acts.Replace, seat=seat, **{"email" if "@" in player else "player": player})


@app.command()
def bot(game: GameName, seat: SeatName) -> None:
    """Hand a seat to a bot."""
    _perform(game, acts.ToBot, seat=seat)


@app.command()
def human(game: GameName, seat: SeatName) -> None:
    """Hand a seat back from the bot to its player."""
    _perform(game, acts.ToHuman, seat=seat)


@app.command()
def boot(game: GameName, seat: SeatName) -> None:
    """Put a seat out of the game."""
    _perform(game, acts.Boot, seat=seat)


@app.command()
def end(
    game: GameName,
    winner: Annotated[list[str] | None, typer.Option(help="A seat's name. Repeat it.")] = None,
) -> None:
    """End the game now."""
    _perform(game, acts.End, winners=winner or [])


@app.command()
def start(game: GameName) -> None:
    """Start a lobby without those who haven't joined."""
    _report(game, lobby.start_without_absentees)


@app.command()
def cancel(game: GameName) -> None:
    """Cancel a lobby."""
    _report(game, lobby.cancel)


def _perform(game: str, kind: type[acts.Act], **fields: Any) -> None:
    _report(game, lambda server, admin, id: permissions.perform(server, admin, id, kind(**fields)))


def _report(game: str, change: Callable[[Server, Caller, str], Awaitable[Game]]) -> None:
    async def run(server: Server, admin: Caller, id: str) -> str:
        return where_it_stands(await summaries.one(server, admin, await change(server, admin, id)))

    say(on_game(game, run))
