"""Finding readers, ours like anyone's, through the entry-point group `turnpost.saves`."""

import logging
from functools import cache
from importlib.metadata import entry_points
from typing import IO

from turnpost.saves.cursor import Unreadable
from turnpost.saves.reader import CutShort, Reading, SaveReader

_log = logging.getLogger(__name__)


@cache
def readers() -> dict[str, SaveReader]:
    """By name. One that is broken is left out, since files can go round without it."""
    found = {}
    for point in sorted(entry_points(group="turnpost.saves"), key=lambda point: point.name):
        try:
            found[point.name] = point.load()()
        except Exception:
            _log.exception("the save reader %s can't be loaded", point.name)
    return found


def read(file: IO[bytes]) -> Reading | None:
    """None for a file that no reader knows."""
    for name, reader in readers().items():
        file.seek(0)
        try:
            return reader.read(file)
        except EOFError:
            return CutShort(game=name)
        except Unreadable:
            continue
        except Exception as error:
            # Its message could quote the file, which may hold passwords.
            _log.error("the save reader %s failed with %s", name, type(error).__name__)
    return None


def title_of(game: str) -> str:
    return readers()[game].title if game in readers() else game
