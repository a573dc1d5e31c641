"""`turnpost backup`, `turnpost restore` and `turnpost move`."""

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
from turnpost.service.admin.move import move_to
from turnpost.service.admin.restore import HELD, restore_from
from turnpost.service.common import Server
from turnpost.store import retirement
from turnpost.store.backup import take
from turnpost.store.backup_file import Contents, Progress

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or an earlier backup to replace.")],
) -> None:
    """Write the whole server to one file, while it runs."""

    async def back_up(server: Server) -> Contents:
        # Otherwise a forgotten cron job would replace good backups with stale ones.
        await retirement.require_in_use(server.db)
        return await take(server.db, file, server.now(), progress)

    # As with Ctrl-C, the half-written file is then cleared away.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _bars() as progress:
        contents = with_server(back_up, migrate=False)
    typer.echo(f"Backed up {_inventory(contents)} to {typer.format_filename(file)}.")
    typer.echo("It holds every game's secrets, so keep it private.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="From `turnpost backup`.")]) -> None:
    """Load a backup into an empty database of either kind."""
    with _bars() as progress:
        contents = with_server(
            lambda server: restore_from(server, file, progress), migrate=False, create=True
        )
    typer.echo(f"Restored {_inventory(contents)} as of {contents.taken_at:%Y-%m-%d %H:%M} UTC.")
    typer.echo("Only tokens from before then work; `turnpost admin token` issues a new one.")
    typer.echo(HELD)


@app.command()
def move(
    url: Annotated[str, typer.Argument(help="Of an empty database, as in TURNPOST_DATABASE_URL.")],
) -> None:
    """Move the whole server to another database. The old one then refuses all work."""
    # As with Ctrl-C, the old database is then put back in use.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _bars() as progress:
        contents, held = with_server(lambda server: move_to(server, url, progress), migrate=False)
    typer.echo(f"Moved {_inventory(contents)}. The old database now refuses all work.")
    typer.echo("Set TURNPOST_DATABASE_URL to the new one in .env, and start the server.")
    if held:
        typer.echo(f"The old database was retired before, so this copy may be stale. {HELD}")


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
