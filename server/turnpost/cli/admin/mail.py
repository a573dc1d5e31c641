"""The outbox, and incoming mail that was set aside."""

from functools import partial
from typing import Annotated

import typer

from turnpost.cli.admin.asking import ROWS, Limit, Number, up_to
from turnpost.cli.admin.showing import say, table
from turnpost.cli.running import with_server
from turnpost.service import finding, mailbox
from turnpost.service.access import ADMIN
from turnpost.service.server import Server

app = typer.Typer()


@app.command()
def outbox(
    state: mailbox.NoticeState | None = None,
    player: Annotated[str | None, typer.Option(help="Their address or their id.")] = None,
    limit: Limit = ROWS,
) -> None:
    """List mail and webhook calls, newest first, with their state and last error."""

    async def show(server: Server) -> None:
        whose = None if player is None else await finding.player_id(server, ADMIN, player)
        addresses = await finding.addresses(server, ADMIN)
        table(
            await up_to(limit, partial(mailbox.items, server, whose, state=state)),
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
    item = with_server(lambda server: mailbox.resend(server, ADMIN, id))
    say(f"Message {item.id} is queued, for the worker to send.")
