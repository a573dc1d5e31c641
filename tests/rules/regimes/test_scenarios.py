import json
import re
import tomllib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.regimes.world import EAST, WEST, WESTON, event, hq, scenario, unit
from turnpost.engine import Refusal
from turnpost.rules.regimes import Regimes
from turnpost.testing.table import Table

SCENARIOS = Regimes.material_type
WAKE = {"type": "wake"}


def source(name):
    return (files("turnpost.rules.regimes") / "scenarios" / f"{name}.toml").read_text("utf-8")


def fires(name, other, times=1, moment=None):
    return event(moment, *[{"type": "fire", "event": other}] * times, name=name)


@pytest.mark.parametrize("name", SCENARIOS.built_in)
def test_a_built_in_scenario_fits_the_schema_survives_storage_and_has_a_preview(name):
    loaded = SCENARIOS.load(name)
    jsonschema.validate(tomllib.loads(source(name)), SCENARIOS.model.model_json_schema())
    assert SCENARIOS.model.model_validate_json(loaded.model_dump_json()) == loaded
    assert SCENARIOS.read(loaded.model_dump_json().encode()) == loaded
    assert SCENARIOS.preview(SCENARIOS.public(loaded)) == SCENARIOS.preview(loaded)


def test_the_example_in_the_authors_guide_can_be_played():
    guide = (
        Path(__file__).parents[3] / "server/turnpost/rules/regimes/help/scenarios.md"
    ).read_text("utf-8")
    example = re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1]
    played = Table(Regimes, material=SCENARIOS.read(example.encode()))
    while not played.phase.over:
        played.play_bots()
    assert played.phase.turn > 1


def test_a_file_saved_on_windows_reads_the_same():
    saved = source("tutorial").replace("\n", "\r\n").encode("utf-16")
    assert SCENARIOS.read(saved) == SCENARIOS.load("tutorial")


def test_an_accent_is_the_same_however_it_is_encoded():
    read = scenario(units=[hq("Arme\u0301e"), unit("Foot", "0202", hq="Arm\u00e9e")])
    assert read.units[0].name == read.units[1].hq


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"regimes": [one | {"asleep": True} for one in (WEST, EAST)]}, "every regime is asleep"),
        ({"regimes": [one | {"playable": False} for one in (WEST, EAST)]}, "no regime is playable"),
        ({"regimes": [WEST | {"uber": "East"}, EAST | {"uber": "West"}]}, "unter-regime itself"),
        ({"regimes": [WEST | {"allies": ["Eest"]}, EAST]}, "did you mean East"),
        ({"events": [fires("A", "B"), fires("B", "A")]}, "for ever: . fires . fires ."),
        ({"events": [fires("A", "A")]}, "for ever: A fires A"),
        (
            {
                "events": [
                    fires("A", "B", 100, "round"),
                    fires("B", "C", 100),
                    event(None, WAKE, name="C"),
                ]
            },
            "3000 effects in all",
        ),
        (
            {
                "events": [fires(f"E{n}", f"E{n + 1}") for n in range(25)]
                + [event(None, WAKE, name="E25")]
            },
            "at most 20 deep",
        ),
        (
            {"events": [event("round", {"type": "disband", "unit": "Ghost"})]},
            r"events #1 \(Event\), effects #1, unit: there is no unit called 'Ghost'",
        ),
        ({"events": [event("round", {"type": "owner", "at": "4040"})]}, "4040 is off the map"),
        ({"events": [event("round", {"type": "scout"})]}, "only a card can choose one"),
        ({"events": [event("round", {"type": "variable", "variable": "x"})]}, "no variable called"),
        ({"events": [event("round", {"type": "python", "code": "1"})]}, "must be one of"),
        ({"events": [event("round", WAKE, conditions=[{"type": "round"}])]}, "give at_least"),
        (
            {
                "events": [event(None, {"type": "scout"})],
                "cards": [{"name": "C", "event": "Event"}],
            },
            "needs a chosen hex",
        ),
        ({"cards": [{"name": "C"}]}, "give either the event"),
        ({"cards": [{"name": "C", "leads_to": "war-room"}]}, "no built-in scenario called"),
        ({"units": [unit("Foot", "1704")]}, r"units #1 \(Foot\), at: hex 1704 is off the map"),
        ({"units": [unit("Foot", "0202", troops={"rifle": 1})]}, "did you mean rifles"),
        ({"units": [unit("Foot", "0202", regime="west")]}, "did you mean West"),
        ({"units": [unit("Foot", "0202"), unit("FOOT", "0302")]}, "has the same name"),
        ({"units": [unit("One", "0202"), unit("Two", "0202", "East")]}, "already stands there"),
        ({"units": [unit("One, Two", "0202")]}, "not ','"),
        ({"units": [hq("A", hq="B"), hq("B", hq="A")]}, "runs in a circle"),
        ({"units": [hq(regime="East"), unit("Foot", "0202", hq="HQ")]}, "no HQ of its regime"),
        ({"units": [unit(f"U{n}", "0202") for n in range(151)]}, "a regime may have 150"),
        ({"locations": [WESTON | {"produces": {"supply": 60, "rifles": 60}}]}, "add up to 120%"),
        ({"map": ["~" * 16] * 3}, "hex 0102 is at sea"),
        ({"map": ["x" * 16] * 3}, "unknown symbol 'x'"),
        ({"owners": ["WE"]}, "this is 2 by 1, but the map is 16 by 3"),
        ({"roads": [["0102", "2002"]]}, "2002 is off the map"),
        ({"stats": ["gold"]}, "no series called 'gold'"),
        ({"rule_variables": {"338": True}}, "there is no such field"),
    ],
)
def test_a_faulty_scenario_is_refused_with_the_place_and_the_cause(changes, message):
    with pytest.raises(Refusal, match=message):
        scenario(**changes)


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key), child
        if isinstance(child, dict | list):
            yield from places(child, (*path, key))


FULL = json.dumps(tomllib.loads(source("five-crowns")))
PLACES = list(places(json.loads(FULL)))
ODDITIES = [None, 0, -1, 1, 100, 10**30, 1.5, True, "", "?", "0101", "9999", [], {}, "\ud800"]


@st.composite
def mutations(draw):
    """One value swapped for an odd one, or for another that the file has under the same key."""
    path, _ = draw(st.sampled_from(PLACES))
    kin = [value for other, value in PLACES if other[-1] == path[-1]]
    return path, draw(st.sampled_from(kin) | st.sampled_from(ODDITIES))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(mutations(), min_size=1, max_size=2))
def test_a_mangled_scenario_is_refused_or_can_be_played(changes):
    document = json.loads(FULL)
    for path, value in changes:
        with suppress(LookupError, TypeError):
            table = document
            for key in path[:-1]:
                table = table[key]
            table[path[-1]] = json.loads(json.dumps(value))
    try:
        played = Table(Regimes, "A", material=SCENARIOS.read(json.dumps(document).encode()))
    except Refusal as refusal:
        assert str(refusal).encode()
        return
    if not played.phase.over:
        played.play({})
    assert all(one["text"] for one in played.report())
    assert played.rules.describe(played.view("A")) and played.rules.draw(played.view("A"))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, 3000), st.integers(0, 30), st.binary(max_size=8))
def test_damaged_bytes_are_refused_or_read(start, length, patch):
    whole = source("tutorial").encode()
    try:
        assert SCENARIOS.read(whole[:start] + patch + whole[start + length :]).rules == "regimes"
    except Refusal as refusal:
        assert refusal.problems
