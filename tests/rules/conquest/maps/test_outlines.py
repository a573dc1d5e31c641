import json
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.rules.conquest.maps import measures
from tests.rules.conquest.maps.samples import CONQUEST, SHAPES, linked, mask, read, saved, svg
from tests.shared import DATA, needs_shared_data
from turnpost.engine import Refusal
from turnpost.engine.drawing import Polygon
from turnpost.rules.conquest.maps import Maps, Mark, draw_map
from turnpost.rules.conquest.maps.outlines.svg import MAX_ELEMENTS, MAX_NUMBERS_IN_A_SHAPE

FJORDS = read(CONQUEST)
FIRST = '<path id="Territory_1" d="M0,0 h100 v100 h-100 z"/>'


def outlined(file, map=FJORDS):
    return Maps().add_outlines(map, file if isinstance(file, bytes) else file.encode())


def with_first(shape):
    return svg(SHAPES.replace(FIRST, shape))


def edges(land):
    return [ends for ring in land.outline for ends in zip(ring, ring[1:] + ring[:1], strict=True)]


def holds(land, point):
    x, y = point
    crossed = (
        a
        for a, b in edges(land)
        if (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
    )
    return sum(1 for _ in crossed) % 2 == 1


def owners(map, *points):
    """At points of the 300 by 100 that the samples cover."""
    scale = (map.width - 140) / 300
    moved = [(70 + x * scale, 70 + y * scale) for x, y in points]
    return [[land.id for land in map.territories if holds(land, point)] for point in moved]


def assert_sound(map):
    for land in map.territories:
        assert [other for other in map.territories if holds(other, land.centre)] == [land]
    for route in map.routes:
        ends = [land for land in map.territories if holds(land, route[0]) or holds(land, route[-1])]
        for land in map.territories:
            near = min(
                measures.distance(land.centre, *piece) for piece in measures.segments([route])
            )
            assert land in ends or near > 35, land.name


@pytest.mark.parametrize("file", [svg(SHAPES), mask(), mask("PNG"), mask("BMP")], ids="SGPB")
def test_neighbours_share_a_border_and_an_island_gets_routes(file):
    map = outlined(file)
    assert owners(map, (3, 3), (97, 97), (103, 50), (225, 25), (275, 25)) == [
        [1],
        [1],
        [2],
        [],
        [3],
    ]
    one, two, _ = ({frozenset(edge) for edge in edges(land)} for land in map.territories)
    assert one & two
    assert len(map.routes) == 2
    assert_sound(map)
    rules = {"territories": {"__all__": {"id", "name", "neighbors"}}, "bonuses": True, "name": True}
    assert map.model_dump(include=rules) == FJORDS.model_dump(include=rules)


@pytest.mark.parametrize(
    "shape",
    [
        '<rect id="Territory_1" width="100" height="100"/>',
        '<polygon id="territory_01" points="0,0 100,0 100,100 0,100"/>',
        '<g transform="translate(100)"><g transform="scale(-10 10)">'
        '<path id="Territory_1" transform="rotate(90)" d="M0 0H10V-10H0z"/></g></g>',
        '<g id="Territory_1"><path d="M0 0h50v100H0z"/><path d="M50 0h50v100H50z"/></g>',
        '<defs><rect id="Territory_1" width="9" height="9"/></defs>' + FIRST,
        FIRST + '<script>alert(1)</script><text onload="x()">Hi</text><path d="M-900 0h9v9z"/>',
        '<path id="Territory_1" d="M0,0 h100 v100 h-100' + "z" * 20_000 + '"/>',
    ],
    ids=["rect", "polygon", "transforms", "group", "defs", "decoration", "closes"],
)
def test_the_same_square_drawn_another_way_gives_the_same_map(shape):
    assert outlined(with_first(shape)) == outlined(svg(SHAPES))


def test_an_svg_is_read_as_editors_save_it():
    doctype = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">'
    text = f'\n<?xml version="1.0" encoding="UTF-8"?>\n{doctype}\n{svg(SHAPES)}'
    assert outlined(text.replace("\n", "\r\n").encode("utf-16")) == outlined(svg(SHAPES))


def test_curves_holes_and_enclaves_keep_their_shape():
    ring = '<path id="Territory_1" fill-rule="evenodd" d="M0 0h100v100H0zm10 10h20v20H10z"/>'
    island = '<path id="Territory_3" d="M250,0 h50 v50 h-50 z"/>'
    enclave = '<circle cx="60" cy="60" r="20"/><path d="M250,0 h50 c0,40 -10,50 -50,50z"/>'
    map = outlined(with_first(ring).replace(island, f'<g id="Territory_3">{enclave}</g>'))
    assert owners(map, (20, 20), (60, 60), (60, 78), (77, 77), (285, 35), (297, 47)) == [
        [],
        [3],
        [3],
        [1],
        [3],
        [],
    ]
    assert_sound(map)
    drawing = draw_map(map, {1: Mark("#111111"), 3: Mark("#333333")})
    fills = [shape.fill for shape in drawing.shapes if isinstance(shape, Polygon)]
    assert fills[-3:] == ["#111111", "#333333", "#111111"]


def huge_png(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    small = saved(Image.new("L", (1, 1)))
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def noise():
    return saved(Image.frombytes("L", (1201, 1200), bytes([1, 2, 3]) * (1201 * 400)))


REFUSED = {
    "'Île Verte' (territory 1) has no outline: the SVG has no shape": lambda: with_first(""),
    "'1066' (territory 3) has no outline: no pixel": lambda: mask(third=255),
    "have territory 9, which the map doesn't": lambda: mask(third=9),
    "have territory 7, which the map doesn't": lambda: with_first(
        FIRST + FIRST.replace("_1", "_7")
    ),
    "'Île Verte' (territory 1) is the id of two": lambda: with_first(FIRST * 2),
    "'Île Verte' (territory 1) has a path or": lambda: with_first(FIRST.replace("h100", "L5")),
    "has a polygon or": lambda: with_first(f'<polygon id="Territory_1" points="{"1" * 99_999}"/>'),
    "or a transform that can't": lambda: with_first(f'<g transform="matrix(1)">{FIRST}</g>'),
    "(territory 1) has coordinates that are too": lambda: with_first(
        FIRST.replace("h100", "h1e999")
    ),
    "(territory 1) can't be seen": lambda: with_first(FIRST.replace("M0,0", "M100,0")),
    "may not declare entities": lambda: (
        '<!DOCTYPE svg [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + svg("&b;")
    ),
    "or a DTD of its own": lambda: '<!DOCTYPE svg SYSTEM "beside.dtd">' + svg(SHAPES),
    "may not refer to other files": lambda: svg(SHAPES + '<image xlink:href="beside.png"/>'),
    "may not hold clones": lambda: svg(SHAPES + '<g id="a"><use href="#a"/></g>'),
    "nested 64 deep": lambda: svg("<g>" * 100_000),
    "100000 elements": lambda: svg("<g/>" * MAX_ELEMENTS),
    "Territory_1 passes that": lambda: with_first(
        FIRST.replace("z", "h1" * MAX_NUMBERS_IN_A_SHAPE)
    ),
    "1000 characters": lambda: svg(f'<g transform="{"scale(1)" * 200}"/>'),
    "borders of all territories": lambda: with_first(FIRST.replace("z", "l300 1l-300 -1" * 900)),
    "at most 2000000 pixels long": noise,
    "at most 4000 pixels wide": lambda: huge_png(4001),
    "4000 pixels wide and high": lambda: huge_png(100_000),
    "damaged": lambda: mask("PNG")[:80],
    "a JPEG blurs": lambda: mask("JPEG"),
    "neither an SVG nor a picture": lambda: CONQUEST,
    "it starts with 'html'": lambda: "<html></html>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_outlines_are_refused_with_their_cause(cause):
    with pytest.raises(Refusal) as refused:
        outlined(REFUSED[cause]())
    assert cause in str(refused.value)


@given(st.lists(st.sampled_from([1, 2, 3, 255]), min_size=20, max_size=20))
def test_any_mask_gives_each_pixel_to_its_own_territory_alone(greys):
    greys = [1, 2, 3, 3, 3, *greys, 1, 1, 1, 1, 1]
    picture = Image.frombytes("L", (5, 6), bytes(greys)).resize((50, 60), Image.Resampling.NEAREST)
    map = outlined(saved(picture))
    side = (map.width - 140) / 5
    for number, grey in enumerate(greys):
        point = [70 + side * (place + 0.5) for place in divmod(number, 5)[::-1]]
        assert [land.id for land in map.territories if holds(land, point)] == [grey] * (grey < 255)


@needs_shared_data
def test_the_real_mask_fits_its_map():
    plain = Maps().read((DATA / "maps" / "domination_bigeurope.map").read_bytes())
    map = outlined((DATA / "maps" / "outlines" / "bigeurope_map.gif").read_bytes(), plain)
    assert_sound(map)
    assert 20 < len(map.routes) < 50


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "ids"), [("Arrakis_DuneGF9_Boardgame", range(42)), ("simple-test", range(1, 6))]
)
def test_a_real_svg_gives_every_territory_land_and_nothing_else(name, ids):
    plain = read(linked({id: [ids[1]] if id == ids[0] else [] for id in ids}))
    map = outlined((DATA / "maps" / "outlines" / f"{name}.svg").read_bytes(), plain)
    assert_sound(map)
    assert "<" not in json.dumps(map.model_dump())
