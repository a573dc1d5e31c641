import csv
import io
import logging
import random
import tracemalloc
from importlib.metadata import EntryPoint

import pytest

from tests.saves.made import PASSWORD, SIDES, civ5, civ6, number
from tests.shared import DATA, needs_shared_data
from turnpost import saves
from turnpost.saves import CutShort, Save, SaveReader, Unreadable, registry

REAL = DATA / "saves"
MADE = {"civ5": civ5(), "civbe": civ5(start=b"CIVBE"), "civ6": civ6()}


def read(data):
    return saves.read(io.BytesIO(data))


def read_unguarded(game, data):
    """`saves.read` would hide a reader's crash."""
    try:
        return saves.readers()[game].read(io.BytesIO(data))
    except (Unreadable, EOFError):
        return None


def expected():
    with (REAL / "EXPECTED.tsv").open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


@needs_shared_data
def test_real_saves_read_as_their_games_own_parsers_read_them():
    assert len(expected()) > 10
    for name, game, turn, to_move, _ in expected():
        data = (REAL / name).read_bytes()
        found = read(data)
        if turn:
            marked = list(map(int, to_move.split(",")))
            assert (found.game, found.turn, found.to_move) == (game, int(turn), marked), name
        else:
            assert found == CutShort(game=game), name
        for size in (len(data) - 1, len(data) - 300, len(data) // 2, 5000):
            assert read(data[:size]) == CutShort(game=game), (name, size)


@needs_shared_data
def test_real_saves_name_their_leaders_and_leave_out_unused_slots():
    def sides(name):
        return read((REAL / name).read_bytes()).sides

    assert sides("000144.Civ6Save") == ["Qin", "Gorgo", "Cleopatra", "Victoria"]
    assert sides("000203.Civ6Save") == sides("000144.Civ6Save")
    assert len(sides("emptycivslots.Civ6Save")) == 4
    assert sides("newSlack19-after.Civ5Save")[4:] == ["Harald", "Casimir", "Napoleon", "Pachacuti"]


@pytest.mark.parametrize("turn", [0, 64, 341])
def test_a_save_gives_its_turn_its_sides_and_who_is_to_move(turn):
    made = civ5(turn, 2), civ5(turn, 2, start=b"CIVBE"), civ6(turn, [2])
    assert list(map(read, made)) == [
        Save(game=game, turn=turn, to_move=[2], sides=SIDES) for game in MADE
    ]


def test_sides_are_counted_among_the_slots_in_use():
    leaders = ["GANDHI", None, "HOJO"]
    for found in read(civ5(1, 2, leaders)), read(civ6(1, [2], leaders)):
        assert (found.sides, found.to_move) == (["Gandhi", "Hojo"], [1])


def test_a_large_game_has_all_its_sides():
    leaders = [f"KING_{number}" for number in range(14)]
    for found in read(civ5(1, 13, leaders)), read(civ6(1, [13], leaders)):
        assert (len(found.sides), found.awaited) == (14, "King 13")


def test_a_save_may_mark_no_side_or_several():
    assert read(civ5(to_move=63)).to_move == read(civ6(to_move=[])).to_move == []
    assert read(civ6(to_move=[2, 3])).awaited == "Philip II and Hojo"


def test_leaders_are_told_apart_and_nothing_else_passes_for_one():
    leaders = ["HOJO", "HOJO", "VICTORIA\0AT", f"<{PASSWORD}>", "HOJO_2"]
    sides = ["Hojo", "Hojo 2", "Victoria", "Player 4", "Hojo 2 2"]
    assert read(civ6(leaders=leaders)).sides == sides


def test_a_tag_inside_a_text_is_no_tag():
    disguised = number(5, 0x21 << 24 | 20, 1) + bytes.fromhex("9d2ce6bd") + number(2, 0, 0, 99)
    assert read(civ6(more={"00000001": disguised})).turn == 36


@pytest.mark.parametrize("game", MADE)
def test_a_save_that_is_cut_anywhere_is_cut_short(game):
    data = MADE[game]
    assert {read(data[:size]).model_dump_json() for size in range(5, len(data))} == {
        CutShort(game=game).model_dump_json()
    }


@pytest.mark.parametrize("data", [b"", b"CIV", b"PK\x03\x04", b"CIV5" + bytes(99) + b"\xff\xff"])
def test_no_reader_knows_other_files(data):
    assert read(data) is None


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=needs_shared_data)])
def test_no_bytes_crash_a_reader_or_bring_out_a_password(real):
    dice = random.Random(17)
    originals = [(row[1], (REAL / row[0]).read_bytes()) for row in expected()] if real else []
    odd = [number(value) for value in (0, 1, 10, 11, 64, 2**24 + 1, 2**31, 2**32 - 1)]
    survived = 0
    for game, original in originals or MADE.items():
        for _ in range(40 if real else 1000):
            data = bytearray(original)
            for _ in range(dice.randint(1, 4)):
                at = dice.randrange(min(len(data), 20_000)) * dice.choice([1, 1, 1, -1])
                put = dice.choice([*odd, dice.randbytes(dice.randrange(9))])
                data[at : at + dice.choice([0, len(put), len(put), 40])] = put
            found = read_unguarded(game, bytes(data))
            survived += found is not None
            assert PASSWORD not in str(found).lower()
    assert survived > 50


class Counting(io.BytesIO):
    taken = 0

    def read(self, size=-1):
        data = super().read(size)
        self.taken += len(data)
        return data


@pytest.mark.parametrize(
    "make",
    [
        lambda: civ6(more={"00000001": number(11, 0, 0, 2**32 - 1) + bytes(20 << 20)}),
        lambda: civ6(more={"00000001": number(11, 0, 0, 1) * 10_000}),
        lambda: civ6(more={"00000001": number(5, 0x21FFFFFF, 2**32 - 1) + bytes(20 << 20)}),
        lambda: b"CIV5" + number(8, 0, 0, 1) + number(64) * (5 << 20) + b"\0\0\xff\xff",
    ],
    ids=["endless", "deep", "long", "all_lists"],
)
def test_a_reader_gives_up_on_a_header_without_end_and_never_holds_the_file(make, caplog):
    file = Counting(make())
    tracemalloc.start()
    found = saves.read(file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (found, caplog.text) == (None, "")
    assert file.taken < 6 << 20 and peak < 10 << 20


class Clumsy(SaveReader):
    name, title, extension = "a_clumsy", "Clumsy", ".sav"

    def read(self, file):
        raise ValueError(file.read())


def test_a_broken_plug_in_stops_no_other_and_logs_nothing_of_the_file(monkeypatch, caplog):
    points = [
        EntryPoint("a_clumsy", f"{__name__}:Clumsy", "turnpost.saves"),
        EntryPoint("absent", "no_such_module:Reader", "turnpost.saves"),
        *registry.entry_points(group="turnpost.saves"),
    ]
    monkeypatch.setattr(registry, "entry_points", lambda group: points)
    monkeypatch.setattr(registry, "readers", registry.readers.__wrapped__)
    with caplog.at_level(logging.ERROR):
        assert read(civ6()).game == "civ6"
    assert "a_clumsy failed with ValueError" in caplog.text and "absent can't be" in caplog.text
    assert PASSWORD not in caplog.text
