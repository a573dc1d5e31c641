"""The admin's webhooks, which hear of the end of every game."""

from typing import Annotated

import typer

from turnpost.cli.admin.showing import say, table
from turnpost.cli.running import with_server
from turnpost.service.outbox import webhooks
from turnpost.service.outbox.webhooks import NewWebhook

app = typer.Typer()


@app.command("webhooks")
def list_webhooks() -> None:
    """List the server's webhooks."""
    table(
        with_server(lambda server: webhooks.listed(server, None)),
        {
            "Id": lambda hook: hook.id,
            "URL": lambda hook: hook.url,
            "Form": lambda hook: hook.form,
            "Since": lambda hook: hook.created_at,
            "Stopped": lambda hook: hook.stopped_because,
        },
        "No webhooks.",
    )


@app.command()
def add_webhook(
    url: str,
    discord: Annotated[bool, typer.Option("--discord", help="Post a chat message.")] = False,
) -> None:
    """Have a URL called with the result of every game."""
    form: webhooks.Form = "discord" if discord else "standard"
    made = with_server(lambda server: webhooks.add(server, None, NewWebhook(url=url, form=form)))
    say(f"Added webhook {made.id}.")
    say(f"Signing secret (shown only this once): {made.secret}")


@app.command()
def remove_webhook(id: str) -> None:
    """Remove one of the server's webhooks."""
    with_server(lambda server: webhooks.remove(server, None, id))
    say("Removed.")
