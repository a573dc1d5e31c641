import json
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnpost.engine import Model, Refusal
from turnpost.rules.hexes.files import MAX_BYTES, read_scenario
from turnpost.rules.hexes.geometry import HexRef, hex_at
from turnpost.rules.hexes.rows import Rows, grid_of, symbols, write_rows


class Town(Model):
    name: str
    at: HexRef


class Sketch(Model):
    rules: Literal["sketch"]
    name: str
    map: Rows
    towns: list[Town]


TEXT = '''# A title with [[[ and "quotes
rules = "sketch"
name = "Côte d'Émeraude"
map = """
. . f

 ~ . .
"""
towns = [{ name = "Évry", at = "0201" }]
'''
SKETCH = Sketch(
    rules="sketch",
    name="Côte d'Émeraude",
    map=["..f", "~.."],
    towns=[Town(name="Évry", at=hex_at(2, 1))],
)


def read(text, **more):
    return read_scenario(
        text if isinstance(text, bytes) else text.encode(), Sketch, "sketch", **more
    )


def problem(text, **more):
    with pytest.raises(Refusal) as refusal:
        read(text, **more)
    return refusal.value.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [TEXT, SKETCH.model_dump_json(indent=1)], ids=["toml", "json"])
def test_a_file_reads_the_same_however_it_was_saved(text, line_end, encoding):
    assert read(text.replace("\n", line_end).encode(encoding)) == SKETCH


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (TEXT.replace('"sketch"', '"other"'), "other_rules"),
        ("", "no_rules"),
        ('{"rules": "sketch", "rules": "sketch"}', "bad_syntax"),
        ("a = " + "9" * 5000, "bad_syntax"),
        ("a = " + "[" * 100_000, "too_deep"),
        ('{"a":' * 100_000, "too_deep"),
        ("a" + '."b"' * 100_000 + " = 1", "too_deep"),
        (" " * (MAX_BYTES + 1), "too_large"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_cannot_be_a_scenario_is_refused(text, code):
    assert problem(text).code == code


def test_no_break_spaces_are_spaces():
    assert read(TEXT.replace(" ", "\xa0")) == SKETCH


def test_a_syntax_error_names_its_line():
    assert problem(TEXT.replace('"0201"', "0201")).line == 9


def test_a_wrong_value_is_named_by_its_place():
    assert problem(TEXT.replace("0201", "B1")).message.startswith(
        "towns #1 (Évry), at: 'B1' is not"
    )
    found = problem(TEXT, faults=lambda sketch: [(("towns", 0, "at"), "too wet")])
    assert (found.message, found.field) == ("towns #1 (Évry), at: too wet", "towns.0.at")


def test_dots_and_brackets_in_a_map_are_not_nesting():
    assert read(TEXT.replace(". . f\n\n ~ . .", "." * 40 + "[" * 40)).map == ["." * 40 + "[" * 40]


def test_a_map_past_the_limit_is_refused():
    document = SKETCH.model_dump(mode="json") | {"map": ["." * 201] * 200}
    assert "40000 hexes" in problem(json.dumps(document)).message


def test_a_map_is_written_with_its_numbers():
    written = write_rows(grid_of(SKETCH.map), symbols(SKETCH.map).get)
    assert written.splitlines() == ["   0 0 0", "   1 2 3", "01 . . f", "02  ~ . ."]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.integers(0, len(TEXT)),
    st.integers(0, 9),
    st.binary(max_size=6) | st.text("\"'[]{}.=\n\\#", max_size=6).map(str.encode),
)
def test_damaged_bytes_are_read_or_refused(start, length, noise):
    data = TEXT.encode()
    try:
        assert read(data[:start] + noise + data[start + length :]).rules == "sketch"
    except Refusal as refusal:
        assert str(refusal).encode()
