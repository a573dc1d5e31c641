"""Putting a move's files in a folder that other games may use too."""

from pathlib import Path

from turnpost.cli.client import marks, reports
from turnpost.cli.client.files import fetch_save
from turnpost.cli.client.folder import safe_name
from turnpost.cli.client.marks import Mark
from turnpost.cli.client.remote import Refused, Remote
from turnpost.cli.client.terminal import say
from turnpost.cli.client.watching.followed import Followed


def fetch(remote: Remote, followed: Followed, folder: Path, playing: dict[str, Mark]) -> list[Path]:
    """The files that came. `playing` has the folder's marks, to which this move's is added."""
    game, mark = followed.game, playing.get(followed.game.id)
    if mark and mark.step == game.step and (folder / (mark.name or "")).exists():
        if game.waits_for_me:
            say(f"This move of {game.name} is under way. If it is saved, use `turnpost upload`.")
        return []
    nameless = Mark(game=game.id, title=game.name, step=game.step)
    if game.has_judge:
        paths = reports.fetch_reports(remote, game, game.step, folder)
        marks.put(folder, nameless)
        return paths
    taken = {one.name.lower() for one in playing.values() if one.name and one is not mark}
    try:
        mark = fetch_save(remote, game, game.step, folder, _free_name(followed, taken))
    except Refused as refusal:
        if refusal.status != 404:
            raise
        say(f"Nothing to fetch for {game.name}: {refusal}.")
        if followed.given.pattern:
            marks.put(folder, nameless)
        return []
    return [folder / mark.name] if mark.name else []


def _free_name(followed: Followed, taken: set[str]) -> str:
    """Empty, unless the file's own name would push aside that of another game at my move."""
    if followed.view.file is None:
        return ""
    own = Path(safe_name(followed.view.file.name))
    if own.name.lower() not in taken:
        return ""
    titled = safe_name(f"{own.stem} ({followed.game.name}){own.suffix}")
    return titled if titled.lower() not in taken else f"{followed.game.id}{own.suffix}"
