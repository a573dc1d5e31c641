"""The admin's care of the server."""

from datetime import timedelta
from typing import Annotated

import typer

from turnpost.cli.admin.showing import facts, say, table, words
from turnpost.cli.running import fail, with_server
from turnpost.service.admin import metrics, restore, status
from turnpost.service.admin.status import Queue, Status
from turnpost.service.common import ADMIN
from turnpost.service.common.schemas import Page
from turnpost.service.players import authentication, tokens

app = typer.Typer()


@app.command("status")
def show_status() -> None:
    """Show the alerts, and how the worker, the mail and the games are doing."""
    now = with_server(lambda server: status.status(server, ADMIN))
    facts(
        {
            "Held": "yes, since it was restored" if now.held else None,
            "Worker": _worker(now),
            "Mail down since": now.mail_down_since,
            "Outbox": _queue(now.outbox),
            "Webhook calls": _queue(now.webhooks),
            "Incoming mail": f"{now.inbox_queued} queued, {now.set_aside} set aside",
            "Players": now.players,
            "Dead addresses": now.dead_addresses,
            "Games": [f"{count} {name}" for name, count in now.games.items()],
            "Overdue games": now.overdue_steps,
            "Games whose rules failed": now.failed_steps,
        }
    )
    say("")
    table(
        Page(items=now.alerts, next=None),
        {"Alert": lambda a: a.subject, "Raised": lambda a: a.raised_at, "Text": lambda a: a.text},
        "No alerts.",
    )


@app.command()
def dismiss(subject: Annotated[list[str], typer.Argument(help="As `status` shows it.")]) -> None:
    """Dismiss an alert."""
    with_server(lambda server: status.dismiss(server, ADMIN, " ".join(subject)))
    say("Dismissed.")


@app.command("metrics")
def show_metrics() -> None:
    """Print the status as Prometheus text. Latency is only at GET /admin/metrics."""
    typer.echo(with_server(lambda server: metrics.of_status(server, ADMIN)), nl=False)


@app.command()
def release(
    play_lost: Annotated[
        bool | None,
        typer.Option(help="Whether anybody played after the backup. If so, open moves reopen."),
    ] = None,
) -> None:
    """Let a restored server's mail and clocks run."""
    if play_lost is None:
        fail("say whether anybody played after the backup: --play-lost or --no-play-lost")
    asked = restore.Release(play_lost=play_lost)
    released = with_server(lambda server: restore.release(server, ADMIN, asked))
    say("Released: mail and clocks run again.")
    if play_lost:
        say(f"Games whose move has reopened: {released.reopened}")
    if released.failed:
        fail(f"these games could not be reopened; see the status: {words(released.failed)}")


@app.command()
def token(
    revoke_others: Annotated[bool, typer.Option(help="Earlier admin tokens stop working.")] = False,
) -> None:
    """Issue a new admin token."""
    say(with_server(lambda server: tokens.issue_admin(server, revoke_others=revoke_others)))


@app.command()
def link() -> None:
    """Print a link that signs the admin in to the pages, once."""
    say(with_server(authentication.admin_link))


def _worker(now: Status) -> str:
    if now.worker_running:
        behind = now.worker_lag_seconds >= 1
        return f"running, {_span(now.worker_lag_seconds)} behind" if behind else "running"
    return f"not running; last seen {words(now.worker_seen_at) or 'never'}"


def _queue(queue: Queue) -> str:
    age = f" (the oldest for {_span(queue.oldest_seconds)})" if queue.queued else ""
    return f"{queue.queued} queued{age}, {queue.blocked} blocked, {queue.failed} failed"


def _span(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
