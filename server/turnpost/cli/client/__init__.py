"""The players' commands. They reach the server over HTTP alone, and import none of it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from turnpost.cli.client import (
    account,
    competitions,
    creating,
    files,
    library,
    looking,
    members,
    messages,
    orders,
    proposing,
    results,
    seat,
    votes,
    watching,
)
from turnpost.cli.client.terminal import Failure, complain, failure_of
from turnpost.engine import Refusal

PANEL = "For players"

app = typer.Typer()


def _explaining(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**given: Any) -> None:
        try:
            return command(**given)
        except (Failure, OSError) as error:
            complain(failure_of(error))
        except Refusal as refusal:
            complain(Failure(str(refusal)))
        raise typer.Exit(1)

    return run


for _command in (
    account.login,
    account.logout,
    members.settings,
    members.members,
    members.member,
    looking.games,
    creating.create,
    looking.join,
    seat.decline,
    looking.begin,
    looking.show,
    seat.status,
    orders.check,
    orders.send,
    seat.take_back,
    files.fetch,
    files.upload,
    watching.watch,
    messages.message,
    messages.messages,
    votes.agree,
    votes.reject,
    seat.vacation,
    seat.substitute,
    seat.notify,
    seat.surrender,
    files.record,
    results.results,
    results.replay,
    results.ratings,
):
    app.command(rich_help_panel=PANEL)(_explaining(_command))

_propose = typer.Typer(no_args_is_help=True, help="Ask the other seats to agree to an act.")
for _act in proposing.COMMANDS:
    _propose.command()(_explaining(_act))
app.add_typer(_propose, name="propose", rich_help_panel=PANEL)

_library = typer.Typer(help="Work with the club's maps and scenarios.", no_args_is_help=True)
_library.command("list")(_explaining(library.show))
_library.command()(_explaining(library.add))
_library.command()(_explaining(library.remove))
app.add_typer(_library, name="library", rich_help_panel=PANEL)

_competition = typer.Typer(help="Play in cups, leagues and ladders.", no_args_is_help=True)
for _name, _one in competitions.COMMANDS.items():
    _competition.command(_name)(_explaining(_one))
app.add_typer(_competition, name="competition", rich_help_panel=PANEL)
