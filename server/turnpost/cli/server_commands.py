"""The commands that load the server, which takes seconds."""

import sys

import typer

from turnpost.cli import admin, backup, demo, judges, mail, maps, serving
from turnpost.cli.client.terminal import Failure, complain
from turnpost.settings import SetupError
from turnpost.store.database import Unavailable

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

app.command()(serving.serve)
app.command()(serving.worker)
app.command()(demo.demo)
app.add_typer(backup.app)
app.add_typer(admin.app, name="admin")
app.add_typer(mail.app, name="mail")
app.add_typer(judges.app, name="judge")
app.add_typer(maps.app, name="map")


def run(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="turnpost")
    except Failure as failure:
        complain(failure)
        sys.exit(1)
    except SetupError as error:
        sys.exit(f"turnpost: {error}")
    except Unavailable as error:
        sys.exit(f"turnpost: can't reach the database: {error}")
