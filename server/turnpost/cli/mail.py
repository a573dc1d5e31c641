"""`turnpost mail check` and `turnpost mail receive`."""

import asyncio
import sys
from typing import Annotated

import typer

from turnpost.cli.running import with_server
from turnpost.mail.check import check_mail
from turnpost.mail.incoming import MAX_BYTES
from turnpost.service.inbox.receive import store_message
from turnpost.settings import MEGABYTE, load_settings

TRY_AGAIN_LATER = 75
"""EX_TEMPFAIL. On any other failure, a mail server returns the message to its sender."""

app = typer.Typer(help="Try the mail settings, or hand in a message.", no_args_is_help=True)


@app.command()
def check(
    to: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Also send a test message there.")
    ] = None,
) -> None:
    """Try the SMTP and IMAP settings, and explain what is wrong."""
    findings = asyncio.run(check_mail(load_settings(), to))
    for finding in findings:
        verdict = typer.style("ok    ", "green") if finding.ok else typer.style("FAILED", "red")
        typer.echo(f"{verdict} {finding.topic}: {finding.text}")
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)


@app.command()
def receive() -> None:
    """Store one message from standard input, as a mail server's pipe gives it."""
    try:
        raw = sys.stdin.buffer.read(MAX_BYTES + 1)
        # A mail server takes a pipe that closes early for a failure.
        while sys.stdin.buffer.read(MEGABYTE):
            pass
        with_server(lambda server: store_message(server, raw))
    except Exception as error:
        typer.echo(f"turnpost: the message wasn't stored: {error}", err=True)
        raise typer.Exit(TRY_AGAIN_LATER) from None
