"""`turnpost fetch`, `record` and `upload`."""

from pathlib import Path
from typing import Annotated

import typer

from turnpost.cli.client import marks, reports, transfers
from turnpost.cli.client.folder import digest_of
from turnpost.cli.client.game import Game, GameName, Step, current_step, find, step_to_play
from turnpost.cli.client.marks import Mark
from turnpost.cli.client.new_saves import Stamp, whole_copy
from turnpost.cli.client.options import given
from turnpost.cli.client.remote import Remote, sending_to
from turnpost.cli.client.terminal import say

Folder = Annotated[Path, typer.Argument(help="Where to put it.")]


def fetch(game: GameName, folder: Folder = Path(), step: Step = None) -> None:
    """Fetch my save file, a judge's reports, or the file that a relay game passes round."""
    remote = Remote.signed_in()
    found = find(remote, game)
    step = step or current_step(found)
    if found.has_judge:
        reports.fetch_reports(remote, found, step, folder)
        return
    mark = marks.in_folder(folder).get(found.id)
    # Every seat sees how often a file was downloaded, and may take that for cheating.
    if mark and mark.step == step and mark.name and digest_of(folder / mark.name) == mark.digest:
        say(f"You have it already: {folder / mark.name}")
    else:
        fetch_save(remote, found, step, folder)


def fetch_save(remote: Remote, game: Game, step: int, folder: Path, name: str = "") -> Mark:
    got = transfers.download(remote, f"{game.path}/steps/{step}/save", folder, name)
    mark = Mark(game=game.id, title=game.name, step=step, name=got.path.name, digest=got.digest)
    if got.is_upload and step == game.step and game.waits_for_me:
        marks.put(folder, mark)
    say(f"Fetched {got.path}")
    return mark


def record(game: GameName, folder: Folder = Path()) -> None:
    """Fetch the record of a finished game, for `turnpost verify`."""
    remote = Remote.signed_in()
    found = find(remote, game, public_too=True)
    got = transfers.download(remote, f"{found.path}/record", folder, f"{found.id}-record.json")
    say(f"Fetched {got.path}")


def upload(
    game: GameName,
    file: Annotated[Path, typer.Argument(help="The save with your move in it.")],
    note: Annotated[str | None, typer.Option(help="Every seat can read it.")] = None,
    next: Annotated[str | None, typer.Option(help="The seat to move next.")] = None,
    winners: Annotated[
        str | None, typer.Option(help="Propose the end: names with commas between, or none.")
    ] = None,
    side: Annotated[str | None, typer.Option(help="Correct which side of the save I play.")] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Send a save that was refused. Every seat is told.")
    ] = False,
    step: Step = None,
) -> None:
    """Pass my save file on in a relay game, or send a file of orders to a judge."""
    stamp, remote = Stamp.of(file), Remote.signed_in()
    found = find(remote, game)
    step = step or step_to_play(found)
    name = typer.format_filename(file.name)
    orders = given(next=next, winners=winners, side=side, anyway="true" if anyway else None)
    query = given(filename=name, note=note, **orders)
    with whole_copy(file, stamp) as (copy, digest), sending_to(step):
        receipt = transfers.upload(remote, found, step, copy, digest, query)
    if step < found.step:
        say(found.repeated(f"sent {file.name}"))
        return
    marks.clear(file.parent, found.id)
    say(found.sent(file.name, step))
    reports.show_answer(receipt)
