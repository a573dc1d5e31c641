import random

import pytest

from turnpost.engine import registry
from turnpost.engine.colours import seat_colour, seat_colours
from turnpost.testing import Table

RED, BLUE = seat_colours(["Red", "Blue"])


def strongest(colour):
    channels = bytes.fromhex(colour[1:])
    return "rgb"[channels.index(max(channels))]


def test_a_name_claims_its_colour_and_moves_only_those_that_are_like_it():
    assert (strongest(RED), strongest(BLUE)) == ("r", "b")
    assert seat_colours(["Fred", "Bluebell"]) == (seat_colour(0), seat_colour(1))
    painted = seat_colours(["Ann", "team BLUE", "Cy", "Red1", "Red2"])
    assert painted == (seat_colour(1), BLUE, seat_colour(2), RED, seat_colour(4))


def test_no_two_seats_ever_share_a_colour():
    words = "red blue green yellow orange purple violet pink cyan teal gold white grey gray Ann"
    chance = random.Random(1)
    for _ in range(200):
        names = chance.choices(words.split(), k=chance.randint(1, 40))
        assert len(set(seat_colours(names))) == len(names), names


@pytest.mark.parametrize("name", ["conquest", "front", "regimes"])
def test_the_picture_and_the_board_paint_red_red_and_blue_blue(name):
    table = Table(registry.rule_set(name), ["Red", "Blue"])
    view = table.view("Red")
    drawing = table.rules.draw(view)
    assert [colour for colour, _ in drawing.legend[:2]] == [RED, BLUE]
    assert list(table.rules.colours(view).values())[:2] == [RED, BLUE]
    fills = {getattr(shape, "fill", None) for shape in drawing.shapes}
    assert RED in fills and not fills & {seat_colour(0), seat_colour(1)}
