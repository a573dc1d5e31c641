"""`turnpost create`."""

import secrets
from typing import Annotated, Any

import pydantic_core
import typer

from turnpost.cli.client import clocks, members
from turnpost.cli.client.game import Game
from turnpost.cli.client.looking import show_standing
from turnpost.cli.client.options import given
from turnpost.cli.client.remote import Remote, in_doubt
from turnpost.cli.client.terminal import Failure
from turnpost.engine import fold

Options = Annotated[list[str] | None, typer.Option(help="NAME=VALUE, for the rules. Repeat it.")]


@clocks.options()
def create(
    name: Annotated[str, typer.Argument(help="The new game's name.")],
    rules: Annotated[str, typer.Option(help="The rule set's name.")],
    seat: Annotated[
        list[str], typer.Option(help="NAME=WHO: me, bot, open, a member or an address. Repeat it.")
    ],
    team: Annotated[list[str] | None, typer.Option(help="SEAT=TEAM. Repeat it.")] = None,
    option: Options = None,
    clock: clocks.Clock = None,
    private_messages: Annotated[
        bool | None, typer.Option(help="Whether seats may write to each other in private.")
    ] = None,
    rated: Annotated[bool, typer.Option("--rated", help="It counts for ratings.")] = False,
    public: Annotated[
        bool, typer.Option("--public", help="Every member may replay it once it is over.")
    ] = False,
    ref: Annotated[
        str | None, typer.Option(help="My own label. Giving it again gives the same game.")
    ] = None,
) -> None:
    """Create a game, and invite its players."""
    remote = Remote.signed_in()
    # With a label, asking again after a lost answer makes no second game.
    ref = ref or f"command-{secrets.token_hex(6)}"
    new = given(
        name=name,
        rules=rules,
        seats=_seats(remote, seat, team or []),
        options=options(option),
        clock=clock,
        private_messages=private_messages,
        rated=rated or None,
        public=public or None,
        ref=ref,
    )
    with in_doubt(f"try again with --ref {ref}"):
        show_standing(remote.ask(Game, "POST", "/games", json=new))


def options(typed: list[str] | None) -> dict[str, Any]:
    return {key: _value(text) for key, text in _pairs("--option", typed or [])}


def _seats(remote: Remote, typed: list[str], typed_teams: list[str]) -> list[dict[str, Any]]:
    teams = {fold(name): team for name, team in _pairs("--team", typed_teams)}
    seats = []
    for name, who in _pairs("--seat", typed):
        is_word = who.lower() in {"me", "bot", "open"}
        holder = {who.lower(): True} if is_word else members.guest(remote, who)
        seats.append({"name": name, "team": teams.pop(fold(name), None), **holder})
    if teams:
        raise Failure(f"--team names a seat that no --seat gives: {', '.join(teams)}")
    return seats


def _pairs(option: str, typed: list[str]) -> list[tuple[str, str]]:
    if wrong := [text for text in typed if "=" not in text]:
        raise Failure(f"{option} takes NAME=VALUE, and {wrong[0]!r} has no =")
    return [(name.strip(), value.strip()) for name, value in (t.split("=", 1) for t in typed)]


def _value(text: str) -> Any:
    """JSON where it is that, so that a number or a list can be given, and otherwise text."""
    try:
        return pydantic_core.from_json(text, allow_inf_nan=False)
    except ValueError:
        return text
