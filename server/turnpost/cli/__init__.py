"""The `turnpost` command."""

import sys

import typer

from turnpost.cli import admin, backup, mail, maps, serving, verify
from turnpost.settings import SetupError
from turnpost.store.database import Unavailable

app = typer.Typer(
    help="A play-by-email turn server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

app.command()(serving.serve)
app.command()(serving.worker)
app.command()(verify.verify)
app.add_typer(backup.app)
app.add_typer(admin.app, name="admin")
app.add_typer(mail.app, name="mail")
app.add_typer(maps.app, name="map")


def main() -> None:
    try:
        app()
    except SetupError as error:
        sys.exit(f"turnpost: {error}")
    except Unavailable as error:
        sys.exit(f"turnpost: can't reach the database: {error}")
