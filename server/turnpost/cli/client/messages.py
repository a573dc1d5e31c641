"""`turnpost message` and `turnpost messages`."""

import sys
from datetime import datetime
from itertools import islice
from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client.game import GameName, find, local
from turnpost.cli.client.remote import Remote, in_doubt
from turnpost.cli.client.terminal import Failure, err, say, section
from turnpost.engine import decode

MAX_INPUT = 64 * 1024
"""Bytes, which no message that the server takes comes near."""


class _Message(BaseModel):
    at: datetime
    seat: str
    to: str | list[str]
    text: str

    @property
    def readers(self) -> str:
        return (
            f"the {self.to}" if isinstance(self.to, str) else f"{' and '.join(self.to)}, in private"
        )


def message(
    game: GameName,
    text: Annotated[str, typer.Argument(help="What to say; - for the standard input.")] = "-",
    to: Annotated[
        list[str] | None, typer.Option(help="In private to this seat. Repeat it.")
    ] = None,
    team: Annotated[bool, typer.Option("--team", help="Only to my team.")] = False,
) -> None:
    """Send a message to the table, to my team, or to chosen seats."""
    if to and team:
        raise Failure("give --to or --team, not both")
    remote = Remote.signed_in()
    found = find(remote, game)
    new = {"text": _typed() if text == "-" else text, "to": to or ("team" if team else "table")}
    with in_doubt(f"look at `turnpost messages {found.id}` before you send it again"):
        sent = remote.ask_once(_Message, "POST", f"{found.path}/messages", json=new)
    say(f"Your message went to {sent.readers}.")


def messages(
    game: GameName,
    last: Annotated[int, typer.Option(min=1, help="How many to show.")] = 20,
) -> None:
    """Show a game's latest messages."""
    remote = Remote.signed_in()
    newest = list(islice(remote.items(_Message, f"{find(remote, game).path}/messages"), last))
    if not newest:
        say("No messages.")
    for one in reversed(newest):
        # With the bar, no text can pass for the heading of another seat's message.
        text = "\n".join(f"| {line}" for line in one.text.splitlines())
        section(f"{one.seat} to {one.readers}, {local(one.at)}", text)


def _typed() -> str:
    if sys.stdin.isatty():
        err.print("Type your message, then Ctrl-D (on Windows, Ctrl-Z and Enter).")
    data = sys.stdin.buffer.read(MAX_INPUT + 1)
    if len(data) > MAX_INPUT:
        raise Failure("that is far too long for a message")
    return decode(data).replace("\r\n", "\n")
