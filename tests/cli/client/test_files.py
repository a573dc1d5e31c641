import random
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnpost.cli.client.folder import safe_name

DATA = random.Random(1).randbytes(700_000)


@pytest.fixture
def game(ann, bob):
    return bob.host(ann, rules="relay")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_file_goes_round_with_its_bytes_and_its_name(ann, bob, game):
    name = "Zug 1 – Köln; 100% [b] & co.sav"
    (bob.saves / name).write_bytes(DATA)
    bob.run("upload", "Test", bob.saves / name, "--note", "Mind [/b] the river")
    ann.reach(game, 2)
    assert "Mind [/b] the river" in ann.run("show", "Test")
    ann.run("fetch", "Test", ann.saves)
    assert contents(ann.saves) == {name: DATA}

    assert "already" in ann.run("fetch", "Test", ann.saves)
    assert ann.get(f"{game}/files")["items"][0]["downloads"] == 1
    assert "did you save your turn?" in ann.run("upload", "Test", ann.saves / name, code=1)
    (ann.saves / name).write_bytes(b"the last move")
    ann.run("upload", "Test", ann.saves / name, "--winners", "Bob")
    ann.reach(game, 3)
    assert ann.get(game)["winners"] == ["Bob"]


def test_a_name_from_the_server_is_never_a_path(ann, bob, game):
    bob.upload(game, 1, "../up.sav", b"move")
    ann.run("fetch", "Test", ann.saves)
    assert contents(ann.saves) == {"_._up.sav": b"move"}
    assert not (ann.home / "up.sav").exists()


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("turn 12.Civ6Save", "turn 12.Civ6Save"),
        ("console.sav", "console.sav"),
        ("..", "__"),
        (".profile", "_profile"),
        ("C:\\saves\\a.sav", "C__saves_a.sav"),
        ("NUL.sav", "_NUL.sav"),
        ("a\u202evas.exe", "a_vas.exe"),
        ("é" * 200 + ".sav", "é" * 117 + ".sav"),
    ],
)
def test_a_name_changes_only_where_it_must(name, safe):
    assert safe_name(name) == safe


@given(st.text(max_size=300) | st.text("./\\: nul", max_size=8))
def test_any_name_becomes_one_visible_file_on_every_system(name):
    safe = safe_name(name)
    assert PurePosixPath(safe).parts == PureWindowsPath(safe).parts == (safe,)
    assert not safe.startswith(".")
    assert len(safe.encode()) <= 240


def test_a_different_local_file_makes_way_and_is_kept(ann, bob, game):
    bob.upload(game, 1, "war.sav", b"Bob's move")
    for own in (b"first", b"second"):
        (ann.saves / "war.sav").write_bytes(own)
        assert "replaced-by-turnpost" in ann.run("fetch", "Test", ann.saves)
    assert contents(ann.saves) == {
        "war.sav": b"Bob's move",
        "replaced-by-turnpost/1-war.sav": b"first",
        "replaced-by-turnpost/2-war.sav": b"second",
    }


def test_a_link_in_the_folder_is_not_written_through(ann, bob, game):
    bob.upload(game, 1, "war.sav", b"move")
    (ann.home / "elsewhere").write_bytes(b"precious")
    (ann.saves / "war.sav").symlink_to(ann.home / "elsewhere")
    ann.run("fetch", "Test", ann.saves)
    assert (ann.home / "elsewhere").read_bytes() == b"precious"


@pytest.mark.parametrize("fault", [lambda body: body[:1000], lambda body: body[::-1]])
def test_a_cut_or_damaged_download_leaves_the_folder_as_it_was(ann, bob, game, line, fault):
    bob.upload(game, 1, "war.sav", DATA)
    (ann.saves / "war.sav").write_bytes(b"mine")
    line.faults["GET save"] = [fault] * 4
    ann.run("fetch", "Test", ann.saves, code=1)
    assert contents(ann.saves) == {"war.sav": b"mine"}
    ann.run("fetch", "Test", ann.saves)
    assert (ann.saves / "war.sav").read_bytes() == DATA


def test_an_upload_whose_answer_is_lost_moves_the_game_once(ann, bob, line):
    game = ann.host(bob, rules="relay")
    (ann.saves / "war.sav").write_bytes(DATA)
    line.faults["PUT save"] = [None]
    assert "Sent war.sav for turn 1 (move) of Test" in ann.run(
        "upload", "Test", ann.saves / "war.sav"
    )
    assert line.requests.count("PUT save") == 2
    bob.reach(game, 2)
    assert len(bob.get(f"{game}/files")["items"]) == 1
    assert bob.http.get(f"{game}/steps/2/save").content == DATA


def test_the_file_of_an_earlier_move_does_not_pass_for_this_one(ann, bob):
    game = ann.host(bob, rules="relay")
    (ann.saves / "old.sav").write_bytes(b"Ann 1")
    ann.upload(game, 1, "old.sav", b"Ann 1")
    bob.upload(game, 2, "war.sav", b"Bob 2")
    ann.run("fetch", "Test", ann.saves)
    said = ann.run("upload", "Test", ann.saves / "old.sav", "--step", 1)
    assert said == "You sent old.sav for an earlier move of Test. Nothing has changed.\n"
    assert "already" in ann.run("fetch", "Test", ann.saves)


def test_a_large_upload_out_of_turn_is_told_why(ann, game):
    (ann.saves / "war.sav").write_bytes(DATA * 20)
    assert "isn't yours to play" in ann.run("upload", "Test", ann.saves / "war.sav", code=1)


def test_a_missing_file_or_folder_is_one_line(ann, bob, game):
    bob.upload(game, 1, "war.sav", b"move")
    gone = ann.home / "gone"
    assert ann.run("fetch", "Test", gone, code=1) == f"turnpost: there is no folder {gone}\n"
    said = ann.run("upload", "Test", gone, code=1)
    assert said == f"turnpost: {gone}: No such file or directory\n"
