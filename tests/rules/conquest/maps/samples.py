"""One small map in each of the three formats."""

import json

import pytest

from turnpost.engine import Refusal
from turnpost.rules.conquest.maps import Maps

DOMINATION = """\
; three places
name Fjords Map

[files]
pic fjords_pic.png

[continents]
Outer_Isles 3 #fff780
Mainland 2 red

[countries]
1 Île_Verte 1 10 10
2 Sönke 1 200 10
3 1066 2 200 150

[borders]
1 2
2 1 3
3 2 1
"""

CONQUEST = """\
[Map]
author=
image=Fjords.bmp

[Continents]
Outer Isles=3
Mainland=2

[Territories]
Île Verte,10,10,Outer Isles,Sönke
Sönke,200,10,Outer Isles,Île Verte,1066

1066,200,150,Mainland,Sönke,Île Verte
"""

WARZONE = """\
{"name": "Fjords",
 "territories": [
  {"id": "1", "name": "Île Verte", "connectedTo": [2], "coords": "10,10"},
  {"id": "2", "name": "Sönke", "connectedTo": [1, 3], "coords": "200.0,10"},
  {"id": 3, "name": "1066", "connectedTo": ["2", 1], "coords": "200,150"}],
 "bonuses": [
  {"id": "1", "name": "Outer Isles", "value": "3", "territoryIDs": [1, 2]},
  {"id": "2", "name": "Mainland", "value": 2, "territoryIDs": [3]}]}
"""

SAMPLES = {"domination": DOMINATION, "conquest": CONQUEST, "warzone": WARZONE}

SHARED_MAPS = {
    "warzone_medium_earth.json": (131, 27),
    "domination_bigeurope.map": (180, 18),
    "conquest_africa.map": (41, 7),
    "conquest_3d_cliff.map": (21, 5),
}


def read(text):
    return Maps().read(text.encode())


def edited(sample, old, new):
    assert old in SAMPLES[sample]
    return SAMPLES[sample].replace(old, new)


def problems(text):
    with pytest.raises(Refusal) as refused:
        read(text)
    return refused.value.problems


def linked(links):
    """A Warzone file without coordinates or bonuses."""
    territories = [{"id": id, "name": f"T{id}", "connectedTo": to} for id, to in links.items()]
    return json.dumps({"territories": territories})


def grid(side):
    steps = ((0, 1), (1, 0), (0, -1), (-1, 0))
    cells = {(x, y): x * side + y for x in range(side) for y in range(side)}
    return {
        id: [cells[x + dx, y + dy] for dx, dy in steps if (x + dx, y + dy) in cells]
        for (x, y), id in cells.items()
    }
