import pytest

from tests.rules.conquest.maps.samples import (
    CONQUEST,
    SAMPLES,
    SHARED_MAPS,
    WARZONE,
    edited,
    linked,
    read,
)
from tests.shared import DATA, needs_shared_data
from turnpost.rules.conquest.maps import Map, Maps, builder

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "stray spaces": lambda text: text.replace("\n", " \t\n  ").replace(" ", "  ").encode(),
    "empty rows": lambda text: text.replace("\n", "\n\n").encode(),
    "a title": lambda text: f"Our club's map, second try\n\n{text}".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def play_of(map):
    return (
        [(t.id, t.name.lower(), t.neighbors) for t in map.territories],
        [(b.id, b.name.lower(), b.value, b.territories) for b in map.bonuses],
    )


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_format_gives_the_same_map(sample):
    map = read(SAMPLES[sample])
    assert map == read(WARZONE)
    assert map.name == "Fjords"
    assert play_of(map) == (
        [(1, "île verte", (2,)), (2, "sönke", (1, 3)), (3, "1066", (2, 1))],
        [(1, "outer isles", 3, (1, 2)), (2, "mainland", 2, (3,))],
    )


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_how_a_file_was_saved_changes_nothing(sample, way):
    assert Maps().read(SAVED_AS[way](SAMPLES[sample])) == read(WARZONE)


@pytest.mark.parametrize(
    ("sample", "old", "new"),
    [
        ("domination", " #fff780", ""),
        ("domination", "2 red", "2 light red"),
        ("domination", "2 red", "2 255 0 0"),
        ("domination", "_", " "),
        ("domination", " 200 150", ""),
        ("domination", "\n2 1 3", "\n2\t1\t3 ; the hub"),
        ("domination", "\n2 1 3", "\n2 1 1 2\n2 3,"),
        ("domination", "[borders]", "[cards]\nInfantry 1\n[ Borders ] ; last"),
        ("domination", "3 2 1\n", "3 2 1\n\x1a"),
        ("conquest", "\n", ",,,\n"),
        ("conquest", ",", " , "),
        ("conquest", "=", " = "),
        ("conquest", "Mainland,Sönke,Île Verte", "MAINLAND,sonke,,Ile_verte,Sönke,1066"),
        ("conquest", ",200,150,", ",,,"),
        ("conquest", ",200,150,", ","),
        ("conquest", ",200,150,", ",-3.5,150,"),
        ("conquest", "[Map]\n", ""),
        ("conquest", "[Territories]", "[Cards]\nx\n[Territories]\n; north first"),
        ("warzone", "[1, 3]", "[1, 1, 2, 3.0]"),
        ("warzone", "[1, 2]", "[1, 2, 1]"),
        ("warzone", '"1066"', "1066"),
        ("warzone", '"200,150"', "null"),
        ("warzone", "territoryIDs", "territoryIds"),
    ],
)
def test_a_quirk_of_real_files_changes_nothing_in_play(sample, old, new):
    assert play_of(read(edited(sample, old, new))) == play_of(read(WARZONE))


@pytest.mark.parametrize("coords", ["[200, 150]", '{"x": 200, "y": "150"}', '" 200 , 150 "'])
def test_warzone_coordinates_come_in_several_shapes(coords):
    assert read(edited("warzone", '"200,150"', coords)) == read(WARZONE)


def test_a_map_is_found_inside_a_game():
    assert read(f'{{"name": "A game", "players": [{{}}], "map": {WARZONE}}}') == read(WARZONE)


def test_a_number_in_a_name_with_spaces_is_part_of_the_name():
    text = edited("domination", "3 1066 2", "3 Area 51 2").replace("Mainland", "Zone 9")
    map = read(text)
    assert map.territories[2].name == "Area 51"
    assert (map.bonuses[1].name, map.bonuses[1].value) == ("Zone 9", 2)


def test_an_exact_name_wins_over_one_in_another_case():
    map = read(CONQUEST.replace("1066", "SÖNKE"))
    assert [t.neighbors for t in map.territories] == [(2,), (1, 3), (2, 1)]


def test_a_territory_without_a_name_is_called_after_its_id():
    assert read(edited("warzone", '"1066"', '""')).territories[2].name == "Territory 3"


def test_huge_ids_survive_being_stored():
    huge = 2**70 + 1
    map = read(linked({0: [huge], huge: [0]}))
    assert map.territories[0].neighbors == (huge,)
    assert Map.model_validate_json(map.model_dump_json()) == map


@needs_shared_data
@pytest.mark.parametrize("name", SHARED_MAPS)
def test_a_real_map_loads_the_same_however_it_was_saved(name, monkeypatch):
    # Laying it out takes seconds, and depends on nothing but the map and the coordinates.
    monkeypatch.setattr(
        builder, "place", lambda map, spots: map.model_copy(update={"credit": repr(spots)})
    )
    path = DATA / "maps" / name
    map = Maps().read(path.read_bytes())
    assert (len(map.territories), len(map.bonuses)) == SHARED_MAPS[name]
    text = path.read_text("cp1252")
    for way in ("cr", "bom", "utf-16", "stray spaces"):
        assert Maps().read(SAVED_AS[way](text)) == map
    assert play_of(read(text.upper())) == play_of(map)
