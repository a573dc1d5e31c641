"""A relay that reads its saves."""

import hashlib
import io
import json
from pathlib import Path

import pytest

from tests.saves.made import SIDES, civ5, civ6
from turnpost.engine import FileOrder, Refusal, order_parsing
from turnpost.engine.inputs import Rewind
from turnpost.engine.record import read_record
from turnpost.engine.verify import verify
from turnpost.rules.relay import Relay
from turnpost.rules.relay.models import Anyway, Next, Options, Side
from turnpost.saves import registry
from turnpost.testing import Table

OTHER_GAME = civ6(40, [2], ["GORGO", "QIN", "TRAJAN"])


def actor(table):
    return table.rules.names[table.phase.actors[0]]


def send(table, data, *orders):
    """Gives the seat that is to move next."""
    found = table.rules.examine(table.view(actor(table)), io.BytesIO(data))
    digest = hashlib.sha256(data).hexdigest()
    file = FileOrder(digest=digest, name="a.sav", size=len(data), found=found)
    table.play({actor(table): [file, *orders]})
    return actor(table)


def refusal(table, data, *orders):
    with pytest.raises(Refusal) as refused:
        send(table, data, *orders)
    return str(refused.value)


def told(table):
    return [event["text"] for event in table.report("A")]


@pytest.fixture
def table():
    """B is to move in turn 36, and is the one seat with a side: Cleopatra."""
    table = Table(Relay, "ABC")
    send(table, civ6(36, [1]))
    return table


@pytest.fixture
def seated(table):
    """A, B and C play the first three sides, and B is to move in turn 37."""
    assert [send(table, civ6(*at)) for at in [(36, [2]), (37, [0]), (37, [1])]] == list("CAB")
    return table


def test_the_seat_that_gets_a_file_in_the_ordinary_way_gets_its_side(table):
    save = {"game": "civ6", "turn": 36, "to_move": [1], "sides": SIDES}
    shown = table.shown("C")
    assert (shown["file"]["save"], shown["saves"]["seats"]) == (save, [None, "B", None, None])
    assert (table.phase.turn, shown["turn"], table.phase.plays_as) == (
        36,
        36,
        ("", "Cleopatra", ""),
    )
    assert told(table)[1:] == ["B plays Cleopatra."]
    assert "Cleopatra, played by B" in table.rules.describe(table.view("C"))


def test_a_file_goes_to_the_seat_whose_side_it_waits_for_unless_next_overrides(seated):
    assert send(seated, civ6(38, [0])) == "A"
    assert send(seated, civ6(38, [1]), Next(seat=2)) == "C"
    assert seated.phase.plays_as == ("Gandhi", "Cleopatra", "Philip II")


@pytest.mark.parametrize("order", [Next(seat=2), Anyway()])
def test_no_side_is_claimed_by_a_file_that_was_steered(table, order):
    assert send(table, civ6(36, [2]), order) == "C"
    assert table.phase.plays_as == ("", "Cleopatra", "")


def test_a_skip_claims_nothing_and_says_whom_the_file_still_waits_for(table):
    assert table.play({}).phase.plays_as == ("", "Cleopatra", "")
    assert told(table)[-1] == "The move passed from B to C. The file still waits for Cleopatra."
    assert "That is B's side. C must first" in table.rules.describe(table.view("C"))


@pytest.mark.parametrize("marked", [[], [0, 1], [0, 3]])
def test_a_file_that_marks_no_side_or_several_goes_to_the_next_seat(seated, marked):
    assert send(seated, civ6(37, marked)) == "C"
    assert seated.phase.plays_as == ("Gandhi", "Cleopatra", "Philip II")


def test_a_file_for_a_seat_that_is_out_goes_to_the_next(seated):
    seated.leave("A")
    assert (send(seated, civ6(38, [0])), seated.phase.plays_as[2]) == ("C", "Philip II")


@pytest.mark.parametrize(
    ("data", "reason", "seems"),
    [
        (civ6(37, [2])[:-1], "this save is cut short", "to be cut short"),
        (civ5(37, 2), "is a save of Civilization V, and", "not to be a save of this kind"),
        (b"a letter", "is not a save that can be read", "not to be a save of this kind"),
        (OTHER_GAME, "from another game: its sides are Gorgo, Qin", "to be from another game"),
        (civ6(36, [2]), "it is of turn 36, and the game is in turn 37", "from an earlier turn"),
        (civ6(37, [1], body=b"1"), "still your turn: end it in the game", "their own turn"),
    ],
    ids=["cut", "kind", "unknown", "game", "earlier", "own"],
)
def test_a_wrong_file_is_refused_and_anyway_passes_it_with_all_told(seated, data, reason, seems):
    assert reason in refusal(seated, data) and "send anyway" in refusal(seated, data)
    assert reason in refusal(seated, data, Next(seat=0), Anyway(send=False))
    assert send(seated, data, Anyway()) == "C"
    assert told(seated)[-1].startswith("B sent the file anyway") and seems in told(seated)[-1]
    assert seated.phase.tell == (0, 2)
    assert seated.play({}).phase.tell == ()


def test_the_last_save_is_still_the_measure_after_a_file_that_could_not_be_read(seated):
    send(seated, b"a letter", Anyway())
    assert (seated.shown("A")["file"]["save"], seated.phase.turn) == (None, 37)
    assert "another game" in refusal(seated, OTHER_GAME)
    assert send(seated, civ6(38, [1])) == "B"


def test_a_table_can_start_again_with_another_game_and_take_that_back(seated):
    step = seated.last.open_step
    send(seated, OTHER_GAME, Anyway())
    assert (seated.phase.turn, seated.phase.plays_as) == (40, ())
    assert send(seated, civ6(41, [0], ["GORGO", "QIN", "TRAJAN"])) == "A"
    assert seated.apply(Rewind(step)).phase.plays_as == ("Gandhi", "Cleopatra", "Philip II")


def test_a_first_file_that_no_reader_knows_decides_that_none_is_read():
    table = Table(Relay, "ABC")
    assert "cut short" in refusal(table, civ6()[:99])
    assert [send(table, data) for data in (b"ours", civ6()[:99], civ6())] == list("BCA")
    assert (table.shown("A")["file"]["save"], table.phase.turn) == (None, 2)


def test_the_host_can_name_the_game_or_have_none_read():
    named = Table(Relay, "AB", {"game": "civ5"})
    assert "the game is one of Civilization V" in refusal(named, civ6())
    send(named, civ6(), Anyway())
    assert "the game is one of Civilization V" in refusal(named, civ6(37))
    assert send(Table(Relay, "AB", {"game": "any"}), civ6()[:99]) == "B"
    with pytest.raises(Refusal, match="game must be one of auto, any, civ5, civ6, civbe"):
        Table(Relay, "AB", {"game": "civ7"})


def test_a_seat_corrects_its_side_with_its_file(seated):
    assert send(seated, civ6(37, [1], body=b"1"), Side(name="Hojo")) == "C"
    assert told(seated)[0] == "B corrected their side, and plays Hojo."
    assert seated.phase.plays_as == ("Gandhi", "Hojo", "Cleopatra and Philip II")
    assert seated.phase.tell == (0, 2)


@pytest.mark.parametrize(("text", "to"), [("side gandhi", "C"), ("next A; side Gandhi", "A")])
def test_a_seat_that_was_sent_another_sides_turn_passes_it_on_by_naming_its_own(table, text, to):
    table.play({"B": text})
    assert (actor(table), table.phase.plays_as[1]) == (to, "Gandhi")
    assert table.rules.file(table.state, table.seat(to)).name == "a.sav"


@pytest.mark.parametrize(
    "text", ["side Cleopatra", "side Hojo\nnext B", "side Hojo\nwinners B", "send anyway"]
)
def test_no_other_list_does_without_a_file(table, text):
    assert [problem.code for problem in table.problems("B", text)] == ["no_file"]


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("Send anyway!", [Anyway()]),
        ("send it anyway - it is the right one", [Anyway()]),
        ("anyway true", [Anyway()]),
        ("anyway false", [Anyway(send=False)]),
        ("Side: philip ii.", [Side(name="Philip II")]),
        ("side Ghandi", ["unknown_side"]),
        ("side Philip", ["unknown_side"]),
        ("Send anyway?", []),
        ("Don't send anyway", []),
        ("Anyway, B has 3 cities", []),
        ("I will send B 200 gold", []),
        ("Side note: C is on my side", []),
    ],
)
def test_everyday_words_are_orders_only_in_their_exact_form(table, line, read):
    found = order_parsing.read_lines(table.rules, table.view("B"), [line])
    assert [*found.orders, *(problem.code for problem in found.problems)] == read


def test_a_record_replays_with_no_file_and_no_reader(seated, monkeypatch):
    send(seated, OTHER_GAME, Anyway())
    seated.leave("A")
    seated.leave("B")
    monkeypatch.setattr(registry, "readers", dict)
    assert verify(read_record(json.dumps(seated.record()).encode())).chain_only == ()


def test_a_record_of_the_first_release_replays_in_full():
    record = read_record(Path(__file__).with_name("record-0.1.0.json").read_bytes())
    assert (verify(record).last_step, verify(record).chain_only) == (7, ())


def test_a_game_that_was_stored_without_the_option_reads_no_file():
    rules = Relay(Options.model_validate_json('{"copy_to_all": false}'), Table(Relay).rules.seats)
    view = rules.view(rules.setup(None).state, 0)
    assert (rules.public_options().game, rules.examine(view, io.BytesIO(civ6()))) == ("any", None)
    assert Table(Relay).rules.options.game == "auto"
