import io
from dataclasses import replace

import pytest
from PIL import Image, ImageChops

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Polygon
from turnpost.mail import lettering, painting
from turnpost.mail.picture import MAX_SIDE, paint


def painted(shapes=(), width=900, height=450, legend=(), ground=0):
    return image_of(Drawing(width, height, "#ffffff", shapes, legend, ground))


def image_of(drawing):
    return Image.open(io.BytesIO(paint(drawing)), formats=["PNG"]).convert("RGB")


def most_apart(one, other):
    """Over blocks of pixels, since an edge may lie half a pixel to one side."""
    apart = ImageChops.difference(one.reduce(6), other.reduce(6))
    return max(most for _, most in apart.getextrema())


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


GROUND = [Polygon([(0, 0), (900, 0), (0, 450)], "#ffff00"), Label((700, 400), "Sea", 20)]
PIECES = [
    Polygon([(-20, 40), (300.3, 60), (150, 500)], "#ff0000", "#000000", 3),
    Line([(400, 20), (500, 200), (600, 30.7)], "#00ff00", 9),
    Circle((200.4, 200.6), 30, "#0000ff", "#000000", 4),
    Label((200.4, 200.6), "12", 24, "#ffffff"),
    Label((600, 300), "Alaska", 18, flush_left=True),
]


def test_a_picture_on_a_kept_ground_looks_like_one_painted_afresh():
    afresh = painted(GROUND + PIECES)
    assert most_apart(afresh, painted(GROUND + PIECES, ground=2)) < 40
    for left_out in PIECES:
        others = [piece for piece in PIECES if piece != left_out]
        assert most_apart(afresh, painted(GROUND + others, ground=2)) > 60


def test_a_ground_is_painted_once_and_keeps_nothing_of_an_earlier_picture(monkeypatch):
    calls, fresh = [], painting.fresh
    monkeypatch.setattr(painting, "fresh", lambda *given: calls.append(1) or fresh(*given))
    ground = [*GROUND, Label((50, 400), "Only here", 20)]
    bare = painted(ground, ground=3)
    assert painted(ground + PIECES, ground=3) != bare == painted(ground, ground=3)
    assert len(calls) == 1


def test_a_rule_set_that_counts_a_secret_as_ground_shows_it_to_nobody_else():
    secret = Circle((450, 225), 50, "#ff0000")
    for shape, colour in ((secret, (255, 0, 0)), (replace(secret, fill="#0000ff"), (0, 0, 255))):
        assert painted([shape], ground=1).getpixel((450, 225)) == colour


def test_many_long_lines_are_painted_without_stencils():
    lines = [Line([(0, n), (900, 450 - n)], "#000000") for n in range(100)]
    assert painted(GROUND + lines, ground=2) == painted(GROUND + lines)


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
