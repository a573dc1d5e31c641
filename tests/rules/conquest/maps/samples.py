"""One small map in each of the three formats."""

import io
import json

import pytest
from PIL import Image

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

ROW = """\
[Continents]
Road=2
[Territories]
A,0,0,Road,B,E
B,10,0,Road,A,C
C,20,0,Road,B,D
D,30,0,Road,C,E
E,40,0,Road,D
"""
"""The one-way link from A to E would run under the three others."""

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


def globe(around=15, rows=5):
    """A grid that closes on itself. Every three columns are a bonus."""
    links = {id: set() for id in range(around * rows)}
    for id in links:
        column, row = divmod(id, rows)
        below = [id + 1] * (row + 1 < rows)
        beside = [(id + rows) % len(links)] * (column % 3 < 2 or row % 2 == 0)
        for other in below + beside:
            links[id].add(other)
            links[other].add(id)
    lands = [{"id": id, "name": f"T{id}", "connectedTo": sorted(links[id])} for id in links]
    bonuses = [
        {"id": first, "value": 2, "territoryIDs": [*range(first, first + 3 * rows)]}
        for first in range(0, len(links), 3 * rows)
    ]
    return json.dumps({"name": "Globe", "territories": lands, "bonuses": bonuses})


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 100">{body}</svg>'


SHAPES = """
<path id="Territory_1" d="M0,0 h100 v100 h-100 z"/>
<path id="Territory_2" d="M100,0 h100 v100 h-100 z"/>
<path id="Territory_3" d="M250,0 h50 v50 h-50 z"/>
"""
"""For the three samples: two neighbours, and an island."""


def mask(kind="GIF", third=3):
    """The same as `SHAPES`."""
    picture = Image.new("L", (300, 100), 255)
    for grey, box in {1: (0, 0, 100, 100), 2: (100, 0, 200, 100), third: (250, 0, 300, 50)}.items():
        picture.paste(grey, box)
    return saved(picture, kind)


def saved(picture, kind="PNG"):
    file = io.BytesIO()
    picture.save(file, kind)
    return file.getvalue()
