import io

import pytest
from PIL import Image

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Polygon
from turnpost.mail import lettering
from turnpost.mail.picture import MAX_SIDE, paint


def painted(shapes=(), width=900, height=450, legend=()):
    png = paint(Drawing(width, height, "#ffffff", shapes, legend))
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGB")


def test_shapes_stand_where_they_were_drawn_and_later_ones_cover_earlier_ones():
    image = painted(
        [
            Polygon([(0, 0), (400, 0), (0, 400)], "#ff0000", "#000000", 2),
            Circle((100, 100), 30, "#0000ff"),
            Line([(500, 100), (800, 100)], "#00ff00", 6),
        ]
    )
    for place, colour in {
        (20, 20): (255, 0, 0),
        (100, 100): (0, 0, 255),
        (600, 100): (0, 255, 0),
        (600, 300): (255, 255, 255),
    }.items():
        assert image.getpixel(place) == pytest.approx(colour, abs=4)


def test_edges_are_smooth():
    assert len(painted([Circle((200, 200), 150, "#000000")]).getcolors()) > 3


def test_a_label_is_centred_or_flush_left():
    image = painted([Label((450, 225), "Zoë Øß", 40)])
    left, top, right, bottom = image.convert("L").point(lambda grey: grey < 128).getbbox()
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((450, 225), abs=5)
    flush = painted([Label((450, 225), "Ann", 40, flush_left=True)])
    assert flush.convert("L").point(lambda grey: grey < 128).getbbox()[0] == pytest.approx(
        450, abs=3
    )


NAMESAKES = [
    ("Москва", "Казань"),
    ("Αθήνα", "Πάτρα"),
    ("北京", "東京"),
    ("서울", "부산"),
    ("حلب", "حمص"),
    ("दिल्ली", "दुल्लू"),
]
"""As boxes, the two of each pair would look the same."""


@pytest.mark.parametrize(("one", "other"), NAMESAKES)
def test_names_in_any_script_can_be_told_apart_on_the_map_and_in_the_legend(one, other):
    assert painted([Label((450, 225), one, 40)]) != painted([Label((450, 225), other, 40)])
    assert painted(legend=[("#ff0000", one)]) != painted(legend=[("#ff0000", other)])


def test_a_name_keeps_its_script_if_a_font_has_it_and_is_spelt_in_latin_if_none_has(monkeypatch):
    if lettering._is_installed("DejaVuSans.ttf"):
        assert lettering.set_in_type("Łódź – Москва", 12)[0] == "Łódź – Москва"
    monkeypatch.setattr(lettering, "_is_installed", lambda name: False)
    assert lettering.set_in_type("Москва 北京 दिल्ली", 12)[0] == "Moskva BeiJing dilli"


def test_the_legend_goes_below_and_wraps():
    one, many = (painted(legend=[("#ff0000", "Ann of Alaska")] * count) for count in (1, 40))
    assert 450 < one.height < many.height
    assert one.getpixel((20, 470)) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize(("width", "height"), [(1e6, 1e6), (1e6, 1), (0, 0)])
def test_any_drawing_is_bounded_in_pixels(width, height):
    shapes = [Polygon([], "#000000"), Label((0, 0), "", 0), Circle((0, 0), 0, None, "#000000")]
    assert max(painted(shapes, width, height).size) <= MAX_SIDE
