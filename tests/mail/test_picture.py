import io

import pytest
from PIL import Image

from turnpost.engine.drawing import Circle, Drawing, Label, Line, Polygon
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


def test_a_label_is_centred_and_loses_only_its_accents():
    image = painted([Label((450, 225), "Zoë Øß", 40)])
    left, top, right, bottom = image.convert("L").point(lambda grey: grey < 128).getbbox()
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((450, 225), abs=5)
    assert image == painted([Label((450, 225), "Zoe Oss", 40)])


def test_the_legend_goes_below_and_wraps():
    one, many = (painted(legend=[("#ff0000", "Ann of Alaska")] * count) for count in (1, 40))
    assert 450 < one.height < many.height
    assert one.getpixel((20, 470)) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize(("width", "height"), [(1e6, 1e6), (1e6, 1), (0, 0)])
def test_any_drawing_is_bounded_in_pixels(width, height):
    shapes = [Polygon([], "#000000"), Label((0, 0), "", 0), Circle((0, 0), 0, None, "#000000")]
    assert max(painted(shapes, width, height).size) <= MAX_SIDE
