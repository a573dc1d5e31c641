"""The command's arguments."""

from pathlib import Path
from typing import Annotated

import typer

from turnpost.cli.client.folder import require_folder
from turnpost.cli.client.game import find
from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import Failure, say
from turnpost.cli.client.watching import remembered
from turnpost.cli.client.watching.remembered import Given
from turnpost.cli.client.watching.watcher import Watcher
from turnpost.engine import registry


def watch(
    game: Annotated[
        str | None, typer.Argument(help="One game's name or id. Else: all of mine.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Argument(help="Where that game keeps its saves. It is remembered.")
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help="Which files are that game's saves, as in '*.sav'.")
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Stop after one move.")] = False,
    settle: Annotated[
        float, typer.Option(min=0.1, help="Seconds for which a save must not change.")
    ] = 5,
    poll: Annotated[float, typer.Option(min=0.1, help="Seconds between asking the server.")] = 15,
) -> None:
    """Play my games from their save folders: fetch each file, and upload each new save."""
    if pattern and game is None:
        raise Failure("a pattern is for one game: `turnpost watch GAME FOLDER --pattern ...`")
    if folder:
        require_folder(folder)
    remote = Remote.signed_in()
    if game is None:
        say(f"Watching your games on {remote.server}. Ctrl-C stops it.")
        Watcher(remote, None, settle, poll).run(once=once)
        return
    found = find(remote, game)
    if registry.is_installed(found.rules) and not registry.rule_set(found.rules).passes_files:
        raise Failure(f"{found.name} takes orders, not files; use `turnpost send`")
    if folder or pattern:
        place = folder.resolve() if folder else remembered.load(found.id).folder
        remembered.store(found.id, Given(folder=place, pattern=pattern))
    Watcher(remote, found.id, settle, poll).run(once=once)
