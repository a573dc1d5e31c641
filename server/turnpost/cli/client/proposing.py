"""`turnpost propose`, with one command for each act."""

from typing import Annotated, Any

import typer

from turnpost.cli.client import clocks, members
from turnpost.cli.client.game import GameName, current_step, find
from turnpost.cli.client.remote import Remote, in_doubt
from turnpost.cli.client.terminal import say
from turnpost.cli.client.votes import Proposal

SeatName = Annotated[str, typer.Argument(help="The seat's name.")]


def pause(game: GameName) -> None:
    """Stop the clock."""
    _propose(game, "pause")


def resume(game: GameName) -> None:
    """Go on with the time that was left."""
    _propose(game, "resume")


def extend(game: GameName, by: Annotated[str, typer.Argument(help="Such as 2d or 12h.")]) -> None:
    """Move the deadline."""
    _propose(game, "extend", by=clocks.duration(by))


@clocks.options()
def clock(game: GameName, clock: clocks.Clock = None, remove: clocks.Remove = False) -> None:
    """Replace the whole clock."""
    clocks.require_one(clock, remove)
    _propose(game, "clock", clock=clock)


def force(game: GameName) -> None:
    """Go on without the seats that haven't sent their orders."""
    _propose(game, "force")


def rewind(
    game: GameName,
    turn: Annotated[int, typer.Argument(min=0, help="The turn to play again.")],
    move_of: Annotated[str | None, typer.Option(help="From this seat's move in it.")] = None,
) -> None:
    """Go back to an earlier turn, with fresh dice."""
    _propose(game, "rewind", to_turn=turn, move_of=move_of)


def replace(
    game: GameName,
    seat: SeatName,
    player: Annotated[str, typer.Argument(help="A member's name or id, or an address.")],
) -> None:
    """Give a seat to another player."""
    _propose(game, "replace", seat=seat, **members.guest(Remote.signed_in(), player))


def bot(game: GameName, seat: SeatName) -> None:
    """Hand a seat to a bot."""
    _propose(game, "bot", seat=seat)


def human(game: GameName, seat: SeatName) -> None:
    """Hand a seat back from the bot to its player."""
    _propose(game, "human", seat=seat)


def boot(game: GameName, seat: SeatName) -> None:
    """Put a seat out of the game."""
    _propose(game, "boot", seat=seat)


def end(
    game: GameName,
    winner: Annotated[list[str] | None, typer.Option(help="A seat's name. Repeat it.")] = None,
) -> None:
    """End the game, with these winners or none."""
    _propose(game, "end", winners=winner or [])


COMMANDS = pause, resume, extend, clock, force, rewind, replace, bot, human, boot, end


def _propose(game: str, act: str, **fields: Any) -> None:
    remote = Remote.signed_in()
    found = find(remote, game)
    if act in {"extend", "force"}:
        fields["step"] = current_step(found)
    with in_doubt(f"look at `turnpost status {found.id}`"):
        made = remote.ask_once(
            Proposal, "POST", f"{found.path}/proposals", json={"act": act, **fields}
        )
    say(f"You have proposed to {made.text}. {made.standing}")
