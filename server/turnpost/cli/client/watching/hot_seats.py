"""Finding the folder where a game that a reader knows keeps its hot-seat saves."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from turnpost.saves import HotSeat

_STEAM_HOMES = (
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
)
_LIBRARY = re.compile(r'"path"\s+"(.+)"')
_PROTON_DOCUMENTS = "steamapps/compatdata/{}/pfx/drive_c/users/steamuser/Documents"


def find(hot_seat: HotSeat, system: str = sys.platform) -> Path | None:
    """Of several installations, the one that was saved to last."""
    places = list(_places(hot_seat, system))
    if there := [place for place in places if place.is_dir()]:
        return max(there, key=lambda place: place.stat().st_mtime_ns).resolve()
    # Someone who has never played a hot-seat game may lack only the last folder.
    for place in places:
        if place.parent.is_dir():
            place.mkdir(exist_ok=True)
            return place.resolve()
    return None


def _places(hot_seat: HotSeat, system: str) -> Iterator[Path]:
    if system == "win32":
        # This asks Windows, since OneDrive often moves the folder and translates its name.
        yield from (platformdirs.user_documents_path() / path for path in hot_seat.windows)
    elif system == "darwin":
        yield from (Path.home() / "Library/Application Support" / path for path in hot_seat.macos)
    else:
        for data in (platformdirs.user_data_path(), Path.home() / ".local/share"):
            yield from (data / path for path in hot_seat.linux)
        for library in _steam_libraries() if hot_seat.steam_id else ():
            documents = library / _PROTON_DOCUMENTS.format(hot_seat.steam_id)
            yield from (documents / path for path in hot_seat.windows)


def _steam_libraries() -> Iterator[Path]:
    """Proton keeps a game's files in the library that has the game, often on another disk."""
    for home in (Path.home() / name for name in _STEAM_HOMES):
        yield home
        with suppress(OSError):
            listed = (home / "steamapps/libraryfolders.vdf").read_text("utf-8", "surrogateescape")
            yield from map(Path, _LIBRARY.findall(listed))
