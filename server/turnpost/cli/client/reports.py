"""What a game's judge tells a player: its reports, and its answer to orders."""

from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel

from turnpost.cli.client import marks, transfers
from turnpost.cli.client.folder import digest_of, safe_name
from turnpost.cli.client.game import Game, Receipt
from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import say, section
from turnpost.engine import FileRef


class _Listing(BaseModel):
    items: list[FileRef]


def fetch_reports(remote: Remote, game: Game, step: int, folder: Path) -> list[Path]:
    """Those that opened that step. It gives their paths."""
    route, paths = f"{game.path}/steps/{step}/files", []
    for report in remote.ask(_Listing, "GET", route).items:
        paths.append(path := folder / safe_name(report.name))
        marks.note_report(folder, report.digest)
        if digest_of(path) == report.digest:
            say(f"You have it already: {path}")
        else:
            transfers.download(remote, f"{route}/{quote(report.name, safe='')}", folder, path.name)
            say(f"Fetched {path}")
    if not paths:
        say(f"The judge wrote no report for you in {game.title_of(step)}.")
    return paths


def show_answer(receipt: Receipt) -> None:
    if receipt.answer:
        section("The judge says", receipt.answer)
