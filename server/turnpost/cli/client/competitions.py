"""`turnpost competition`: cups, leagues and ladders."""

import secrets
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client import clocks, creating, members
from turnpost.cli.client.options import given
from turnpost.cli.client.remote import Remote, in_doubt
from turnpost.cli.client.terminal import Failure, Yes, confirm, say
from turnpost.engine import fold

Which = Annotated[str, typer.Argument(metavar="COMPETITION", help="Its name or id.")]


class _Row(BaseModel):
    player: str
    name: str
    place: int
    points: float
    rating: int
    withdrawn: bool


class _Game(BaseModel):
    players: list[str]
    outcome: str | None


class _Competition(BaseModel):
    id: str
    name: str
    format: str
    status: str
    players: int
    entered: bool
    standings: list[_Row] = []
    games: list[_Game] = []

    @property
    def headline(self) -> str:
        facts = [self.format.replace("_", " "), self.status, f"{self.players} entered"]
        return f"{self.name}  ({', '.join(facts + ['with you'] * self.entered)}; {self.id})"


def every() -> None:
    """List the club's competitions."""
    found = list(Remote.signed_in().items(_Competition, "/competitions"))
    for line in [one.headline for one in found] or ["The club has had no competition yet."]:
        say(line)


def show(
    which: Which,
    csv: Annotated[Path | None, typer.Option(help="Save the standings to this file.")] = None,
) -> None:
    """Show a competition's standings, and the games that are being played."""
    remote, path = _find(which)
    _show(remote.ask(_Competition, "GET", path))
    if csv:
        csv.write_bytes(remote.read("GET", f"{path}/standings.csv"))


@clocks.options(on_timeout="boot")
def create(
    name: Annotated[str, typer.Argument(help="The new competition's name.")],
    format: Annotated[
        str, typer.Option(help="round_robin, swiss, knockout, double_knockout or ladder.")
    ],
    rules: Annotated[str, typer.Option(help="The rule set's name.")],
    rounds: Annotated[int | None, typer.Option(help="Of a Swiss.")] = None,
    entrant: Annotated[
        list[str] | None, typer.Option(help="For the admin: a member to enter, best seed first.")
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="For the admin: enter every member.")
    ] = False,
    option: creating.Options = None,
    clock: clocks.Clock = None,
    ref: Annotated[
        str | None, typer.Option(help="My own label. Giving it again gives the same one.")
    ] = None,
) -> None:
    """Open a competition for entries."""
    ref = ref or f"command-{secrets.token_hex(6)}"
    game = {"rules": rules, "options": creating.options(option), "clock": clock}
    format = format.lower().replace("-", "_").replace(" ", "_")
    new = given(name=name, format=format, rounds=rounds, everyone=everyone, ref=ref)
    remote = Remote.signed_in()
    new |= {"game": game, "entrants": [_member(remote, who) for who in entrant or ()]}
    with in_doubt(f"try again with --ref {ref}"):
        _show(remote.ask(_Competition, "POST", "/competitions", json=new))


def join(
    which: Which,
    games: Annotated[int | None, typer.Option(help="On a ladder: how many at once.")] = None,
) -> None:
    """Enter a competition."""
    remote, path = _find(which)
    _show(remote.ask(_Competition, "POST", f"{path}/join", json={"games": games}))


def withdraw(which: Which, yes: Yes = False) -> None:
    """Leave a competition, which forfeits my open games in it."""
    remote, path = _find(which)
    name = remote.ask(_Competition, "GET", path).name
    confirm(f"Withdraw from {name}, and lose your open games in it?", yes)
    _show(remote.ask(_Competition, "POST", f"{path}/withdraw"))


def start(which: Which) -> None:
    """Start a competition that I organise."""
    remote, path = _find(which)
    _show(remote.ask(_Competition, "POST", f"{path}/start"))


def delete(which: Which, yes: Yes = False) -> None:
    """Delete a competition that I organise. Its games stay."""
    remote, path = _find(which)
    confirm(f"Delete {remote.ask(_Competition, 'GET', path).name} for good?", yes)
    remote.read("DELETE", path)
    say("Deleted.")


_BY_NAME = show, join, withdraw, create, start, delete
COMMANDS = {"list": every} | {command.__name__: command for command in _BY_NAME}


def _member(remote: Remote, typed: str) -> str:
    if id := members.guest(remote, typed).get("player"):
        return id
    raise Failure(f"--entrant takes a member's name or id, not an address like {typed!r}")


def _find(typed: str) -> tuple[Remote, str]:
    remote = Remote.signed_in()
    listed = remote.items(_Competition, "/competitions")
    found = [one.id for one in listed if fold(typed) in (one.id, fold(one.name))]
    if not found:
        raise Failure(f"there is no competition {typed!r}; `turnpost competition list` shows them")
    if found[1:]:
        raise Failure(f"several are called {typed!r}, so give its id", found)
    return remote, f"/competitions/{found[0]}"


def _show(competition: _Competition) -> None:
    say(competition.headline, "bold")
    by_rating = competition.format == "ladder" or competition.status == "open"
    for row in competition.standings:
        figure = row.rating if by_rating else f"{row.points:g}"
        say(f"{row.place:>4}  {figure:>4}  {row.name}" + " (withdrew)" * row.withdrawn)
    names = {row.player: row.name for row in competition.standings}
    for game in competition.games:
        if game.outcome is None:
            pair = (names.get(player, "one who is off the ladder") for player in game.players)
            say(f"Being played: {' against '.join(pair)}")
