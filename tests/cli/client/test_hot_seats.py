"""Finding a game's folder, on a made-up disk of each system."""

import os

import platformdirs
import pytest
from platformdirs import windows

from turnpost.cli.client.watching.hot_seats import find
from turnpost.saves.civ6 import Civ6

VI = "Sid Meier's Civilization VI"
SAVES = f"{VI}/Saves/Hotseat"
PROTON = f"steamapps/compatdata/289070/pfx/drive_c/users/steamuser/Documents/My Games/{SAVES}"


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))

    def made(path):
        (tmp_path / path).mkdir(parents=True)
        return tmp_path / path

    return made


@pytest.mark.parametrize(
    ("system", "path"),
    [
        ("linux", f".local/share/aspyr-media/{SAVES}"),
        ("linux", f"data/aspyr-media/{SAVES}"),
        ("linux", f".local/share/Steam/{PROTON}"),
        ("linux", f".var/app/com.valvesoftware.Steam/.local/share/Steam/{PROTON}"),
        ("darwin", f"Library/Application Support/{VI}/{SAVES}"),
    ],
)
def test_a_folder_is_found_once_it_is_there(make, system, path):
    assert find(Civ6.hot_seat, system) is None
    assert make(path) == find(Civ6.hot_seat, system)


def test_windows_is_asked_where_the_documents_are(make, monkeypatch):
    make(f"Documents/My Games/{SAVES}")
    real = make(f"OneDrive/Dokumente/My Games/{VI} (Epic)/Saves/Hotseat")
    monkeypatch.setattr(platformdirs, "PlatformDirs", windows.Windows)
    monkeypatch.setattr(windows, "get_win_folder", {"CSIDL_PERSONAL": str(real.parents[3])}.get)
    assert find(Civ6.hot_seat, "win32") == real


def test_of_two_installations_the_one_in_use_is_taken_even_on_another_disk(make):
    os.utime(make(f".local/share/aspyr-media/{SAVES}"), (0, 0))
    used = make(f"other disk/{PROTON}")
    library = str(used).removesuffix(f"/{PROTON}")
    listed = f'"libraryfolders"\n{{\n\t"1"\n\t{{\n\t\t"path"\t\t"{library}"\n\t}}\n}}\n'
    (make(".steam/steam/steamapps") / "libraryfolders.vdf").write_text(listed)
    assert find(Civ6.hot_seat, "linux") == used


def test_only_the_last_folder_is_ever_made(make):
    game = make(f".local/share/aspyr-media/{VI}")
    assert (find(Civ6.hot_seat, "linux"), list(game.iterdir())) == (None, [])
    (game / "Saves").mkdir()
    assert find(Civ6.hot_seat, "linux").samefile(game / "Saves/Hotseat")
