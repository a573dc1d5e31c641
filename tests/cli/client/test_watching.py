import pytest

from turnpost.cli.client.new_saves import Lookout, Stamp, Unfinished, whole_copy


@pytest.fixture
def game(ann, bob):
    """Ann is to move, at step 2."""
    path = bob.host(ann, rules="relay")
    bob.upload(path, 1, "war.sav", b"Bob 1")
    return path


def test_a_watcher_plays_move_after_move_until_the_game_ends(ann, bob, game, line):
    line.faults = {"PUT save": [None], "GET save": [None]}
    (ann.saves / "old.sav").write_bytes(b"another campaign")
    watcher = ann.watch("Test", "--pattern", "*.sav")
    watcher.says("Your move")
    assert (ann.saves / "war.sav").read_bytes() == b"Bob 1"
    (ann.saves / "copy.sav").write_bytes(b"Bob 1")
    watcher.says("Ignoring copy.sav: it is the file that was fetched")
    with (ann.saves / "war.sav").open("wb", buffering=0) as slow:
        slow.write(b"Ann ")
        watcher.says("war.sav is still open")
        slow.write(b"2")
    assert bob.received(game, 3) == b"Ann 2"

    bob.upload(game, 3, "war.sav", b"Bob 3")
    watcher.says("Your move", times=2)
    (ann.saves / "next.sav.tmp").write_bytes(b"Ann 4")
    (ann.saves / "next.sav.tmp").rename(ann.saves / "next.sav")
    assert bob.received(game, 5) == b"Ann 4"
    bob.upload(game, 5, "war.sav", b"Bob 5", winners="Ann")
    assert watcher.end() == 0
    watcher.says("won by Ann")


def test_a_watcher_started_again_keeps_the_move_that_was_played_meanwhile(ann, game):
    ann.run("fetch", "Test", ann.saves)
    (ann.saves / "war.sav").write_bytes(b"Ann 2")
    watcher = ann.watch("Test")
    watcher.says("Your move")
    watcher.says("turnpost upload")
    assert (ann.saves / "war.sav").read_bytes() == b"Ann 2"
    assert [file["downloads"] for file in ann.get(f"{game}/files")["items"]] == [1]


def test_a_file_that_was_taken_back_gives_way_to_the_right_one(ann, bob, game):
    watcher = ann.watch("Test", "--once")
    watcher.says("Your move")
    bob.http.delete(f"{game}/steps/1/commit")
    watcher.says("That move is over")
    bob.upload(game, 3, "war.sav", b"Bob, mended")
    watcher.says("Your move", times=2)
    assert (ann.saves / "war.sav").read_bytes() == b"Bob, mended"
    (ann.saves / "war.sav").write_bytes(b"Bob 1")
    assert (bob.received(game, 5), watcher.end()) == (b"Bob 1", 0)


def test_a_refused_save_does_not_stop_the_watcher(ann, bob, game):
    ann.upload(game, 2, "war.sav", b"Ann 2")
    bob.upload(game, 3, "war.sav", b"Bob 3")
    watcher = ann.watch("Test", "--once")
    watcher.says("Your move")
    (ann.saves / "war.sav").write_bytes(b"Ann 2")
    watcher.says("the very file that was sent in turn 1")
    (ann.saves / "war.sav").write_bytes(b"Ann 4")
    assert (bob.received(game, 5), watcher.end()) == (b"Ann 4", 0)


def test_the_first_move_needs_a_pattern(ann, bob):
    game = ann.host(bob, rules="relay")
    assert "--pattern" in ann.run("watch", "Test", ann.saves, code=1)
    ann.watch("Test", "--pattern", "*.sav").says("Your move")
    (ann.saves / "WAR.SAV").write_bytes(b"Ann 1")
    assert bob.received(game, 2) == b"Ann 1"


def test_with_no_pattern_only_what_is_saved_over_the_fetched_file_is_sent(ann, bob):
    game = bob.host(ann, rules="relay")
    bob.upload(game, 1, "war [1].sav", b"Bob 1")
    bob.upload(bob.host(ann, "Other", "relay"), 1, "peace.sav", b"Bob's other move")
    (ann.saves / "old.sav").write_bytes(b"a solo game")
    watcher = ann.watch("Test", "--once")
    watcher.says("Your move")
    ann.run("fetch", "Other", ann.saves)
    for name in ("solo.sav", "old.sav", "peace.sav"):
        (ann.saves / name).write_bytes(b"private")
        watcher.says(f"Ignoring {name}: it doesn't match war [1].sav")
    watcher.says("as war [1].sav")
    (ann.saves / "war [1].sav").write_bytes(b"Ann 2")
    assert (bob.received(game, 3), watcher.end()) == (b"Ann 2", 0)


def test_a_move_that_was_made_elsewhere_no_longer_holds_the_folder(ann, bob, game):
    other = bob.host(ann, "Other", "relay")
    bob.upload(other, 1, "war.sav", b"Bob's other move")
    ann.run("fetch", "Other", ann.saves)
    ann.upload(other, 2, "war.sav", b"Ann, on the page")
    ann.watch("Test").says("Your move")
    assert (ann.saves / "war.sav").read_bytes() == b"Bob 1"


def test_a_game_of_orders_is_not_watched(ann, bob):
    ann.host(bob)
    assert "takes orders, not files" in ann.run("watch", "Test", ann.saves, code=1)


def test_a_save_counts_only_once_it_has_stopped_changing(tmp_path):
    lookout, save = Lookout(tmp_path, "*.sav", None, 5), tmp_path / "war.sav"
    save.touch()
    assert [lookout.look(0), lookout.look(100)] == [{}, {}]
    save.write_bytes(b"half")
    assert [lookout.look(101), lookout.look(105)] == [{}, {}]
    save.write_bytes(b"half and the rest")
    assert [lookout.look(106), lookout.look(110)] == [{}, {}]
    assert list(lookout.look(111)) == [save]


@pytest.mark.parametrize(
    ("name", "counts"),
    [(name, True) for name in ("war.sav", "Temple.sav", "New.World.sav", "The.Old.Guard.sav")]
    + [(name, False) for name in ("war.sav.tmp", "war.tmp.sav", "~war.sav", ".war.sav")]
    + [
        (name, False)
        for name in ("tmpa8x2k1.sav", "war_temp.sav", "AutoSave_0012.sav", "notes.txt")
    ],
)
def test_only_a_real_save_counts(tmp_path, name, counts):
    lookout = Lookout(tmp_path, "*.sav", None, 0)
    (tmp_path / name).write_bytes(b"move")
    assert bool(lookout.look(0)) == counts


def test_a_save_that_changed_before_it_was_copied_is_not_sent(tmp_path):
    save = tmp_path / "war.sav"
    save.write_bytes(b"half")
    seen = Stamp.of(save)
    save.write_bytes(b"half and more")
    with pytest.raises(Unfinished), whole_copy(save, seen):
        pass
