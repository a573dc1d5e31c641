"""`turnpost members`, `member` and `settings`, and finding a member by name."""

from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client import results
from turnpost.cli.client.options import given
from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import Failure, say
from turnpost.engine import NameIndex, Problem
from turnpost.engine.words import count_of


class _Member(BaseModel):
    id: str
    name: str


class _Rating(BaseModel):
    title: str
    rating: int
    games: int
    provisional: bool


class _Profile(_Member):
    ratings: list[_Rating]
    games: list[results.Result]
    deadlines_missed: int
    games_left: int


class _Settings(BaseModel):
    name: str
    named: bool
    time_zone: str
    listed: bool
    seat_offers: bool


def members(search: Annotated[str, typer.Argument(help="Part of a name.")] = "") -> None:
    """List the members whom I can invite by name."""
    found = list(Remote.signed_in().items(_Member, "/players", **given(search=search or None)))
    for one in found:
        say(f"{one.id}  {one.name}")
    if not found:
        say("No members.")


def member(name: Annotated[str, typer.Argument(help="Their name or their id.")]) -> None:
    """Show a member's ratings, their public games, and how reliable they are."""
    remote = Remote.signed_in()
    found = remote.ask(_Profile, "GET", f"/players/{_id_of(remote, name)}")
    say(found.name, "bold")
    say(f"Deadlines missed: {found.deadlines_missed}. Games left early: {found.games_left}.")
    for one in found.ratings:
        say(f"{one.title}: {one.rating}{'?' * one.provisional} after {count_of(one.games, 'game')}")
    results.show(found.games)


def settings(
    name: str | None = None,
    time_zone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
    listed: Annotated[bool | None, typer.Option(help="Be in the directory.")] = None,
    seat_offers: Annotated[bool | None, typer.Option(help="Be mailed of vacant seats.")] = None,
) -> None:
    """Show or change my name, my time zone, and what I ask of the club."""
    changes = given(name=name, time_zone=time_zone, listed=listed, seat_offers=seat_offers)
    me = Remote.signed_in().ask(_Settings, "PATCH", "/me", json=changes)
    say(f"Name: {me.name if me.named else 'none yet'}")
    say(f"Time zone: {me.time_zone}")
    say(f"In the directory: {'yes' if me.listed and me.named else 'no'}")
    say(f"Mailed of vacant seats: {'yes' if me.seat_offers else 'no'}")


def guest(remote: Remote, typed: str) -> dict[str, str]:
    """The field that invites somebody by their address, or a member by their name or id."""
    return {"email": typed} if "@" in typed[1:] else {"player": _id_of(remote, typed)}


def _id_of(remote: Remote, typed: str) -> str:
    listed = list(remote.items(_Member, "/players", limit="500"))
    if (id := typed.strip().removeprefix("#")) in {one.id for one in listed}:
        return id
    found = NameIndex("member", ((one.name, one.id) for one in listed)).find(typed)
    if isinstance(found, Problem):
        raise Failure(f"{found} (`turnpost members` lists them, with their ids)")
    return found
