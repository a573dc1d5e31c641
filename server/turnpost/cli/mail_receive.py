"""`turnpost mail receive`."""

import sys

import typer

from turnpost.cli.running import with_server
from turnpost.mail.incoming import MAX_BYTES
from turnpost.service import inbox
from turnpost.settings import MEGABYTE

TRY_AGAIN_LATER = 75
"""EX_TEMPFAIL. On any other failure, a mail server returns the message to its sender."""


def receive() -> None:
    """Store one message from standard input, as a mail server's pipe gives it."""
    try:
        _store()
    except Exception as error:
        typer.echo(f"turnpost: the message wasn't stored: {error}", err=True)
        raise typer.Exit(TRY_AGAIN_LATER) from None


def _store() -> None:
    raw = sys.stdin.buffer.read(MAX_BYTES + 1)
    # A mail server takes a pipe that closes early for a failure.
    while sys.stdin.buffer.read(MEGABYTE):
        pass
    with_server(lambda server: inbox.receive(server, raw))
