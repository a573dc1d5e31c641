import json
import re
import tomllib
from copy import deepcopy
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.front.field import CITIES, blue, read, red, scenario, zones
from turnpost.engine import Dice, Refusal
from turnpost.rules.front import Front
from turnpost.rules.front.material import Scenarios
from turnpost.rules.front.scenario import Scenario
from turnpost.rules.front.theatre import Theatre
from turnpost.testing.table import Table

SCENARIOS = Scenarios()


def as_json(name):
    text = (files("turnpost.rules.front") / "scenarios" / f"{name}.toml").read_text()
    return json.loads(json.dumps(tomllib.loads(text), default=str))


@pytest.mark.parametrize("name", Scenarios.built_in)
def test_a_built_in_scenario_fits_the_schema_and_is_the_same_as_json_and_once_stored(name):
    jsonschema.validate(as_json(name), Scenario.model_json_schema())
    loaded = SCENARIOS.load(name)
    assert read(as_json(name)) == loaded == Scenario.model_validate_json(loaded.model_dump_json())


def test_the_full_scenario_is_large():
    full = SCENARIOS.load("amber-coast")
    assert len(full.map[0]) >= 40 and len(full.map) >= 30
    assert len(full.units) >= 100 and full.turns >= 12


def test_the_public_scenario_has_the_same_map_and_no_order_of_battle():
    full = SCENARIOS.load("amber-coast")
    public = SCENARIOS.public(full)
    assert public.units == [] and [side.replacements for side in public.sides] == [0, 0]
    assert Theatre(public).motor_costs == Theatre(full).motor_costs
    assert Theatre(public).zones == Theatre(full).zones
    assert len(SCENARIOS.preview(public).shapes) > 44 * 32


def test_the_manuals_example_can_be_played():
    page = (Path(__file__).parents[3] / "server/turnpost/rules/front/help/scenarios.md").read_text()
    example = "\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    table = Table(Front, material=SCENARIOS.read(example.encode()))
    for _ in range(6):
        table.play_bots()
    assert table.phase.turn == 2


def test_fixed_words_are_read_in_any_case():
    found = read(
        scenario(zones=zones(" Mud"), kinds={"fighter": {"arm": "AIR", "missions": ["Hunt ships"]}})
    )
    assert (found.zones[0].weather, found.zones[0].climate[0].chances) == ("mud", {"mud": 1})
    assert found.kinds["fighter"].missions == ["hunt_ships"]


def test_a_table_changes_only_the_figures_that_it_gives():
    kinds = read(scenario(kinds={"armour": {"attack": 9}})).kinds
    assert (kinds["armour"].attack, kinds["armour"].moves, kinds["infantry"].attack) == (9, 7, 4)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (
            scenario(blue("X", "infantri", "0505")),
            "units #1 (X), kind: there is no kind called 'infantri'; did you mean infantry",
        ),
        (scenario(blue("X", "infantry", "0501")), "units #1 (X), at: it needs land"),
        (scenario(blue("X", "infantry", "3005")), "3005 is off the map, which is 24 by 10"),
        (scenario(blue("X", "infantry")), "give the hex"),
        (scenario(blue("X", "fighter", "1608")), "an airfield of its side"),
        (scenario(blue("X", "warship", "0508")), "the sea or a port"),
        (scenario(blue("X", "infantry", reserve=True)), "a reserve needs an HQ"),
        (scenario(blue("X", "infantry", "0505", hq="Y"), red("Y", "hq", "0909")), "no HQ called"),
        (scenario(blue("X", "infantry", "2410")), "the enemy is in 2410"),
        (scenario(blue("blue depot", "infantry", "0505")), "another unit of this side"),
        (scenario(blue("X", "infantry", "0505", arrives="1939-01-01")), "starts later"),
        (
            scenario(blue("X", "infantry", "0505", strenght=3)),
            "units #1 (X), strenght: there is no such field",
        ),
        (scenario(start="01/02/1940"), "start: write a date as year, month and day"),
        (scenario(units=[]), "Blue starts with no ground unit"),
        (scenario(map=["...", ".."]), "map: row 2 has 2 hexes, but row 1 has 3"),
        (scenario(map=["." * 24] * 9 + ["." * 23 + "?"]), "hex 2410 has the unknown symbol '?'"),
        (scenario(zone_map=["12"]), "like the map"),
        (scenario(rails=[["0503", "0501"]]), "rails #1: it runs into the sea at 0502"),
        (scenario(rails=[["0103", "2403"] * 1500]), "at most 50000 hexes"),
        (
            scenario(cities=[*CITIES, {"name": "Dry", "at": "0909", "port": True}]),
            "cities #6 (Dry), port: there is no sea",
        ),
        (scenario(combat=[{"odds": 100, "results": ["DR"]}]), "combat #1, results #1: write"),
        (scenario(kinds={"armour": {"missions": ["bomb"]}}), "ground units have no bomb mission"),
        (
            scenario(
                sides=[{"name": name, "supply": ["0505"], "victory": 2} for name in ("Blue", "Red")]
            ),
            "both could win",
        ),
    ],
)
def test_a_wrong_scenario_is_refused_with_the_place_and_the_cause(document, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read(document)


def places(value, path=()):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, item in inner:
        yield (*path, key)
        yield from places(item, (*path, key))


TUTORIAL = SCENARIOS.load("tutorial").model_dump(mode="json")
VALUES = st.sampled_from(
    [
        None,
        True,
        False,
        0,
        1,
        2,
        8,
        60,
        -1,
        10**30,
        1.5,
        "",
        "0101",
        "0905",
        "9999",
        "hq",
        "air",
        "naval",
        "Ostmere",
        "I Corps",
        "1941-06-02",
        "9999-12-31",
        "\ud800",
        [],
        {},
        [[]],
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(places(TUTORIAL))), VALUES), min_size=1, max_size=2))
def test_a_damaged_scenario_is_refused_or_can_be_played(changes):
    document = deepcopy(TUTORIAL)
    for path, value in sorted(changes, key=lambda change: -len(change[0])):
        parent = document
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = value
    try:
        table = Table(Front, material=read(document))
    except Refusal as refusal:
        assert str(refusal).encode()
        return
    for _ in range(6):
        view = table.view("AB"[table.state.actor])
        table.play({"AB"[view.seat]: table.rules.bot(view, Dice("fuzz"))})
    assert table.rules.describe(table.view("A")) and table.rules.draw(table.view("B")).shapes
