from tests.rules.front.field import Field, blue
from turnpost.engine.drawing import Label


def labels(*units):
    game = Field(blue("Garrison", "artillery", "1006"), *units)
    shapes = game.rules.draw(game.view("A")).shapes
    return [shape for shape in shapes if isinstance(shape, Label)]


def height(found, text):
    return next(label.centre[1] for label in found if label.text == text)


def test_no_counter_is_drawn_over_a_citys_name():
    texts = [label.text for label in labels()]
    assert texts.index("Midtown") > texts.index("ART")


def test_a_citys_name_moves_above_it_when_a_counter_stands_below():
    alone, crowded = labels(), labels(blue("Picket", "armour", "1007"))
    assert height(crowded, "Midtown") < height(crowded, "ART") < height(alone, "Midtown")
