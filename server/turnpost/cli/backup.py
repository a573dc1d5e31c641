"""`turnpost backup` and `turnpost restore`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import rich.progress
import typer
from rich.console import Console

from turnpost.cli.running import with_server
from turnpost.engine.words import count_of
from turnpost.service.admin.restore import HELD, restore_from
from turnpost.store.backup import take
from turnpost.store.backup_file import Contents, Progress

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or an earlier backup to replace.")],
) -> None:
    """Write the whole server to one file, while it runs."""
    # As with Ctrl-C, the half-written file is then cleared away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _bars() as progress:
        contents = with_server(
            lambda server: take(server.db, file, server.now(), progress), migrate=False
        )
    typer.echo(f"Backed up {_inventory(contents)} to {typer.format_filename(file)}.")
    typer.echo("It holds every game's secrets, so keep it private.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="From `turnpost backup`.")]) -> None:
    """Load a backup into an empty database of either kind."""
    with _bars() as progress:
        contents = with_server(lambda server: restore_from(server, file, progress), migrate=False)
    typer.echo(f"Restored {_inventory(contents)} as of {contents.taken_at:%Y-%m-%d %H:%M} UTC.")
    typer.echo("Only tokens from before then work; `turnpost admin token` issues a new one.")
    typer.echo(HELD)


@contextmanager
def _bars() -> Iterator[Progress]:
    """A bar for each stage. Where no terminal watches, as under cron, there is none."""
    console = Console(stderr=True)
    stages: dict[str, rich.progress.TaskID] = {}
    with rich.progress.Progress(console=console, disable=not console.is_terminal) as bars:

        def progress(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=total)
            bars.update(stages[stage], completed=done)

        yield progress


def _inventory(contents: Contents) -> str:
    return " and ".join(count_of(contents.count(f"{noun}s"), noun) for noun in ("game", "player"))
