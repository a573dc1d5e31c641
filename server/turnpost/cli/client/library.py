"""`turnpost library`: the club's maps and scenarios."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client.options import given
from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import Failure, say
from turnpost.engine import fold

Rules = Annotated[str | None, typer.Option(help="The rule set, if several could be meant.")]


class Kind(StrEnum):
    MAP = "map"
    SCENARIO = "scenario"


class _Item(BaseModel):
    id: str
    name: str
    rules: str
    built_in: bool = False


def show() -> None:
    """List the club's maps and scenarios."""
    remote = Remote.signed_in()
    for kind in Kind:
        for item in remote.items(_Item, f"/{kind}s"):
            say(f"{item.name}  ({item.rules} {kind}, {'built in' if item.built_in else item.id})")


def add(
    kind: Kind,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    outlines: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A map's outlines.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="In place of the name in the file.")] = None,
    rules: Rules = None,
) -> None:
    """Upload a map or a scenario."""
    if outlines and kind != Kind.MAP:
        raise Failure("only a map takes --outlines")
    remote = Remote.signed_in()
    query = given(name=name or None, rules=rules or None)
    added = remote.ask(_Item, "POST", f"/{kind}s", params=query, content=file.read_bytes())
    if outlines:
        added = remote.ask(
            _Item, "POST", f"/maps/{added.id}/outlines", content=outlines.read_bytes()
        )
    names = {item.id: item.name for item in remote.items(_Item, f"/{kind}s", rules=added.rules)}
    say(f"{names.get(added.id, added.name)} is in the library. Its id is {added.id}.")


def remove(
    kind: Kind, name: Annotated[str, typer.Argument(help="Its name or id.")], rules: Rules = None
) -> None:
    """Take a map or a scenario that you uploaded out of the library."""
    remote = Remote.signed_in()
    for item in remote.items(_Item, f"/{kind}s"):
        if fold(name) in (item.id, fold(item.name)) and rules in (None, item.rules):
            remote.read("DELETE", f"/{kind}s/{item.id}", params={"rules": item.rules})
            say(f"{item.name} has left the library. Games on it go on.")
            return
    raise Failure(f"the library has no {kind} {name!r}; `turnpost library list` shows what it has")
