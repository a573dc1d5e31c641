"""The outbox, and incoming mail that was set aside."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from turnpost.cli.admin.arguments import ROWS, Limit, Number, Yes, confirm, up_to
from turnpost.cli.admin.showing import say, table
from turnpost.cli.running import fail, with_server
from turnpost.service.admin import lookup
from turnpost.service.common import ADMIN, Server
from turnpost.service.inbox import set_aside
from turnpost.service.outbox import history

app = typer.Typer()


@app.command()
def outbox(
    state: history.NoticeState | None = None,
    player: Annotated[str | None, typer.Option(help="Their address or their id.")] = None,
    limit: Limit = ROWS,
) -> None:
    """List mail and webhook calls, newest first, with their state and last error."""

    async def show(server: Server) -> None:
        whose = None if player is None else await lookup.player_id(server, ADMIN, player)
        addresses = await lookup.addresses(server, ADMIN)
        table(
            await up_to(limit, partial(history.items, server, whose, state=state)),
            {
                "Id": lambda item: item.id,
                "Made": lambda item: item.created_at,
                "What": lambda item: f"{item.kind} {item.channel}",
                "For": lambda item: addresses.get(item.player_id, "the admin"),
                "Game": lambda item: item.game_id,
                "State": lambda item: item.state,
                "Tries": lambda item: item.attempts,
                "Last error": lambda item: item.last_error,
            },
            "No messages.",
        )

    with_server(show)


@app.command()
def resend(id: Number) -> None:
    """Queue a message of the outbox again."""
    item = with_server(lambda server: history.resend(server, ADMIN, id))
    say(f"Message {item.id} is queued, for the worker to send.")


@app.command()
def inbox(state: set_aside.MessageState | None = None, limit: Limit = ROWS) -> None:
    """List mail that came in, newest first, and what came of it."""

    async def show(server: Server) -> None:
        addresses = await lookup.addresses(server, ADMIN)
        table(
            await up_to(limit, partial(set_aside.items, server, ADMIN, state=state)),
            {
                "Id": lambda item: item.id,
                "Received": lambda item: item.received_at,
                "Player": lambda item: addresses.get(item.player_id),
                "State": lambda item: item.state,
                "Outcome": lambda item: item.outcome,
            },
            "No messages.",
        )

    with_server(show)


@app.command()
def save_message(id: Number, file: Path) -> None:
    """Write a set-aside message to a new file. If it is a reply, its game's log says so."""
    raw = with_server(lambda server: set_aside.download(server, ADMIN, id))
    try:
        file.touch(mode=0o600, exist_ok=False)
        file.write_bytes(raw)
    except OSError as error:
        fail(f"can't write {file}: {error.strerror}")
    say(f"Saved message {id} as {file}.")


@app.command()
def retry_message(id: Number) -> None:
    """Have the worker try a set-aside message again."""
    with_server(lambda server: set_aside.retry(server, ADMIN, id))
    say(f"Message {id} is queued, for the worker to read.")


@app.command()
def delete_message(id: Number, yes: Yes = False) -> None:
    """Delete a set-aside message."""
    confirm(f"Delete message {id} for good?", yes)
    with_server(lambda server: set_aside.remove(server, ADMIN, id))
    say("Deleted.")
