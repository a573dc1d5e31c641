"""`turnpost mail check`."""

import asyncio
from typing import Annotated

import typer

from turnpost.mail.check import check_mail
from turnpost.settings import load_settings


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
