"""`turnpost watch` with no arguments, and with saves that a reader knows."""

import pytest

from tests.harness import judges
from tests.saves.made import civ5, civ6
from tests.shared import DATA, needs_shared_data

OTHERS = ("TRAJAN", "QIN", "GORGO")
ASPYR = ".local/share/Aspyr/Sid Meier's Civilization 5/Saves/hotseat"
PROTON = (
    ".local/share/Steam/steamapps/compatdata/289070/pfx/drive_c/users/steamuser/Documents"
    "/My Games/Sid Meier's Civilization VI/Saves/Hotseat"
)


@pytest.fixture
def hot_seat(ann):
    (ann.home / PROTON).mkdir(parents=True)
    return ann.home / PROTON


@pytest.fixture
def start(ann, bob):
    """A game in which Ann is to move, at step 2."""

    def started(name, data, file="turn.Civ6Save"):
        game = bob.host(ann, name, "relay")
        bob.upload(game, 1, file, data)
        return game

    return started


def test_one_watcher_plays_two_games_and_ignores_a_third_games_save(
    ann, bob, line, hot_seat, start
):
    east = start("East", civ6(5, [1]))
    ann.host(bob, "Orders")
    watcher = ann.watch()
    watcher.says("Your move in turn 5 (move) of East")
    west = start("West", civ6(30, [1], OTHERS))
    watcher.says("Your move in turn 30 (move) of West")
    assert {path.name: path.read_bytes() for path in hot_seat.iterdir()} == {
        "turn.Civ6Save": civ6(5, [1]),
        "turn (West).Civ6Save": civ6(30, [1], OTHERS),
    }

    wrong = {
        "solo": (civ6(6, [0], ("SALADIN", "DIDO")), "it fits none of your games"),
        "short": (civ6(6, [0])[:-80], "it is cut short"),
        "old": (civ6(4, [0]), "this save is from an earlier turn"),
        "half": (civ6(5, [1], body=b"half played"), "this save is still your turn"),
        "late": (civ6(80, [0]), "it is from turn 80, and East is at turn 5"),
    }
    for name, (data, _) in wrong.items():
        (hot_seat / f"{name}.Civ6Save").write_bytes(data)
    for name, (_, reason) in wrong.items():
        watcher.says(f"Ignoring {name}.Civ6Save: {reason}")
    assert "PUT save" not in line.requests

    line.faults = {"PUT save": [None]}
    (hot_seat / "a.Civ6Save").write_bytes(civ6(31, [0], OTHERS))
    (hot_seat / "b.Civ6Save").write_bytes(civ6(6, [0]))
    assert (bob.received(east, 3), bob.received(west, 3)) == (civ6(6, [0]), civ6(31, [0], OTHERS))
    bob.upload(east, 3, "turn.Civ6Save", civ6(6, [1]), winners="Ann")
    watcher.says("East: won by Ann")
    bob.upload(west, 3, "turn.Civ6Save", civ6(31, [1], OTHERS))
    watcher.says("Your move in turn 31 (move) of West")
    said = watcher.log.read_text()
    assert (said.count("Ignoring"), "Orders" in said) == (len(wrong), False)


@needs_shared_data
def test_a_real_move_passes_with_its_bytes_unchanged(ann, bob, start):
    before, after = (
        (DATA / f"saves/newSlack19-{when}.Civ5Save").read_bytes() for when in ("before", "after")
    )
    folder, game = ann.home / ASPYR, start("Slack", before, "before.Civ5Save")
    folder.mkdir(parents=True)
    watcher = ann.watch()
    watcher.says("Your move")
    assert (folder / "before.Civ5Save").read_bytes() == before
    (folder / "bad.Civ5Save").write_bytes((DATA / "saves/bad.Civ5Save").read_bytes())
    (folder / "after.Civ5Save").write_bytes(after)
    assert bob.received(game, 3) == after


def test_a_named_game_gets_neither_a_solo_save_nor_one_that_its_twin_could_own(ann, bob, start):
    game, twin = start("Test", civ5(5, 1), "test.Civ5Save"), start("Twin", civ5(5, 1))
    ann.upload(twin, 2, "twin.Civ5Save", civ5(6, 0))
    watcher = ann.watch("Test", "--once")
    watcher.says("Your move")
    (ann.saves / "solo.Civ5Save").write_bytes(civ5(6, 0, OTHERS))
    watcher.says("Ignoring solo.Civ5Save")
    (ann.saves / "which.Civ5Save").write_bytes(civ5(6, 0))
    watcher.says("Ignoring which.Civ5Save: it could be for Test or Twin")
    (ann.saves / "test.Civ5Save").write_bytes(civ5(6, 0, body=b"mine"))
    assert (bob.received(game, 3), watcher.end()) == (civ5(6, 0, body=b"mine"), 0)


def test_a_first_move_is_sent_only_by_a_pattern(ann, bob, line, hot_seat, start):
    game, other = ann.host(bob, "New", "relay", game="civ6"), start("Other", civ6(5, [1], OTHERS))
    watcher = ann.watch()
    watcher.says("say once which files to send")
    watcher.says("of Other. Play it")
    (hot_seat / "solo.Civ6Save").write_bytes(civ6(1, [1]))
    (hot_seat / "other.Civ6Save").write_bytes(civ6(6, [0], OTHERS))
    bob.reach(other, 3)
    assert line.requests.count("PUT save") == 1

    remember(ann, game, "--pattern", "club*")
    watcher.says("as club*")
    (hot_seat / "club 1.Civ6Save").write_bytes(civ6(1, [1], body=b"ours"))
    assert bob.received(game, 2) == civ6(1, [1], body=b"ours")


def test_a_folder_is_remembered_and_an_unknown_file_goes_only_under_its_own_name(ann, bob, start):
    game, lost = start("Test", b"Bob 1", "war.sav"), start("Lost", b"Bob 1", "lost.sav")
    watcher = ann.watch()
    watcher.says(f"turnpost watch {game.removeprefix('/games/')} FOLDER")
    (disk := ann.home / "disk").mkdir()
    watcher.kill()
    remember(ann, game, ann.saves)
    remember(ann, lost, disk)
    (disk / "lost.sav").unlink()
    disk.rmdir()

    watcher = ann.watch()
    watcher.says("Lost: your move, but there is no folder")
    watcher.says("as war.sav")
    (ann.saves / "solo.sav").write_bytes(b"private")
    watcher.says("Ignoring solo.sav")
    (ann.saves / "war.sav").write_bytes(b"Ann 2")
    assert bob.received(game, 3) == b"Ann 2"
    disk.mkdir()
    watcher.says("as lost.sav")


def test_a_broad_pattern_takes_nothing_from_another_game_in_its_folder(ann, bob, line, start):
    wide, own = start("Wide", b"Bob 1", "wide.sav"), start("Own", b"Bob 1", "own.sav")
    remember(ann, own, ann.saves)
    remember(ann, wide, ann.saves, "--pattern", "*.sav")
    watcher = ann.watch()
    watcher.says("Play it", times=2)
    (ann.saves / "own.sav").write_bytes(b"Ann 2")
    watcher.says("Own: waiting for Bob")
    (ann.saves / "own.sav").write_bytes(b"Ann 2, saved again")
    watcher.says("Ignoring own.sav: it could be for Own or Wide")
    assert (bob.received(own, 3), line.requests.count("PUT save")) == (b"Ann 2", 1)


@pytest.mark.parametrize("orders", ["text", "file"])
def test_a_judges_reports_come_and_its_orders_can_be_replaced(server, ann, bob, orders):
    judges.install(server.folder / "data", orders=orders)
    game = ann.host(bob, rules="judge", judge="tally")
    remember(ann, game, ann.saves, "--pattern", "*.txt")
    watcher, mine = ann.watch(), ann.saves / "orders.txt"
    watcher.says("Your move in turn 1")
    mine.write_text("BAD\n")
    watcher.says("line 1: BAD is no order")
    mine.write_text("north\n")
    watcher.says("Read 1 lines")
    watcher.says("Test: waiting for Bob")
    mine.write_text("south\nwest\n")
    watcher.says("Read 2 lines")
    bob.upload(game, 1, "orders.txt", b"east\n")
    watcher.says("Your move in turn 2")
    assert (ann.saves / "report-0.txt").read_text() == "Seat 0 after 3 lines\nsouth\nwest\n"

    mine.write_text('{"winners": [0]}\n')
    watcher.says("Sent orders.txt", times=3)
    bob.http.put(f"{game}/steps/2/save?filename=orders.txt", content=b"east\n")
    watcher.says("Test: won by Ann")
    assert "after 5 lines" in (ann.saves / "report-0.txt").read_text()
    assert "Sent report" not in watcher.log.read_text()
    assert "won by Ann" in ann.run("watch", "Test")


def test_orders_that_are_saved_after_their_turn_ran_are_not_played_in_the_next(server, ann, bob):
    judges.install(server.folder / "data")
    game = ann.host(bob, "Lanes [b]", "judge", judge="tally")
    watcher = ann.watch("Lanes [b]")
    watcher.says("as Lanes [b] turn 1.txt")
    (ann.saves / "Lanes [b] turn 1.txt").write_text("north\n")
    watcher.says("Read 1 lines")
    bob.upload(game, 1, "orders.txt", b"east\n")
    watcher.says("as Lanes [b] turn 2.txt")
    bob.http.put(f"{game}/steps/2/save?filename=orders.txt", content=b"east\n")

    (ann.saves / "Lanes [b] turn 1.txt").write_text("north, on second thoughts\n")
    watcher.says("Ignoring Lanes [b] turn 1.txt")
    (ann.saves / "Lanes [b] turn 2.txt").write_text("south\n")
    watcher.says("Your move in turn 3")
    assert (ann.saves / "report-0.txt").read_text() == "Seat 0 after 4 lines\nsouth\n"


def test_half_a_turn_stays_though_the_seat_has_no_side_yet(ann, bob, hot_seat):
    bob.upload(bob.host(ann, rules="relay"), 1, "turn.Civ6Save", civ6(5, [1]), next="Ann")
    watcher = ann.watch()
    watcher.says("Your move")
    (hot_seat / "half.Civ6Save").write_bytes(civ6(5, [1], body=b"half played"))
    watcher.says("Ignoring half.Civ6Save: it waits for the same side")


def test_a_save_that_marks_two_sides_goes_once_its_turn_is_ended(ann, bob, hot_seat, start):
    game, watcher = start("Test", civ6(5, [1, 3])), ann.watch()
    watcher.says("Your move")
    (hot_seat / "turn.Civ6Save").write_bytes(civ6(5, [1, 3], body=b"half played"))
    watcher.says("Ignoring turn.Civ6Save: it waits for the same side")
    (hot_seat / "turn.Civ6Save").write_bytes(civ6(5, [2, 3]))
    assert bob.received(game, 3) == civ6(5, [2, 3])


def test_no_report_of_any_turn_takes_the_place_of_orders(server, ann, bob, line):
    judges.install(server.folder / "data")
    game = ann.host(bob, rules="judge", judge="tally")
    ann.http.put(f"{game}/steps/1/save?filename=orders.txt", content=b"north\n")
    bob.upload(game, 1, "orders.txt", b"east\n")
    watcher = ann.watch("Test", "--pattern", "*.txt")
    watcher.says("Your move in turn 2")
    (ann.saves / "copy.txt").write_bytes((ann.saves / "report-0.txt").read_bytes())
    watcher.says("Ignoring copy.txt: it is a report")
    ann.run("fetch", "Test", ann.saves, "--step", 1)
    watcher.says("Ignoring report-0.txt: it is a report")
    assert "PUT save" not in line.requests


def test_a_rewind_brings_the_earlier_file_back_and_keeps_the_players_own(ann, bob, hot_seat, start):
    start("Test", civ6(5, [1]))
    watcher = ann.watch()
    watcher.says("Your move")
    (hot_seat / "turn.Civ6Save").write_bytes(civ6(6, [0]))
    watcher.says("waiting for Bob")
    bob.run("propose", "rewind", "Test", 5)
    ann.run("agree", "Test", "--yes")
    watcher.says("Your move", times=2)
    assert {path.name: path.read_bytes() for path in hot_seat.rglob("*.Civ6Save")} == {
        "turn.Civ6Save": civ6(5, [1]),
        "1-turn.Civ6Save": civ6(6, [0]),
    }


def test_a_fetch_that_failed_says_so_and_is_not_repeated(ann, hot_seat, start):
    (hot_seat / "turn.Civ6Save").mkdir()
    game, watcher = start("Test", civ6(5, [1])), ann.watch()
    watcher.says("is a folder")
    watcher.says("Its fetch failed")
    assert [file["downloads"] for file in ann.get(f"{game}/files")["items"]] == [1]


def test_an_upload_whose_answers_are_all_lost_is_seen_through(ann, line, hot_seat, start):
    def play(answer):
        (hot_seat / "mine.Civ6Save").write_bytes(civ6(6, [0]))
        return answer

    start("Test", civ6(5, [1]))
    line.faults = {"GET games": [bytes, play], "PUT save": [None] * 3}
    said = ann.run("watch", "--once", "--settle", "0.1", "--poll", "0.1")
    assert "will keep trying" in said
    assert "Sent mine.Civ6Save" in said
    assert "That move is over" not in said


def test_a_pattern_needs_a_game(ann):
    assert "for one game" in ann.run("watch", "--pattern", "*.sav", code=1)


def remember(player, game, *arguments):
    watcher = player.watch_with(game.removeprefix("/games/"), *arguments)
    watcher.says("Play it")
    watcher.kill()
