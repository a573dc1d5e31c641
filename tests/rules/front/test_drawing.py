from tests.rules.front.field import Field, blue, red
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


def test_every_unit_in_sight_is_named_with_its_hex_and_the_letter_on_its_counter():
    game = Field(
        blue("Garrison", "artillery", "1006"),
        red("Raiders", "armour", "1007"),
        red("Hidden", "armour", "2209"),
    )
    drawing = game.rules.draw(game.view("A"))
    found = [shape for shape in drawing.shapes if isinstance(shape, Label)]
    rows = {
        name: [label.text for label in found if label.centre[1] == height(found, name)]
        for name in ("Garrison", "Raiders")
    }
    for name, at in (("Garrison", "1006"), ("Raiders", "1007")):
        tag, place = rows[name][rows[name].index(name) - 2 :][:2]
        assert place == at
        assert height(found, tag) < height(found, name) < drawing.height
    assert "Hidden" not in {label.text for label in found}
