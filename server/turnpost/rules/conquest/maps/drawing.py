"""A map as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from turnpost.engine.drawing import Circle, Drawing, Label, Shape
from turnpost.rules.conquest.maps.model import Map


@dataclass(frozen=True)
class Mark:
    """How one territory is shown."""

    colour: str | None
    """None is fog."""
    label: str = ""


def draw_map(
    map: Map, marks: Mapping[int, Mark], legend: Sequence[tuple[str, str]] = ()
) -> Drawing:
    shapes: list[Shape] = []
    for territory in map.territories:
        mark = marks.get(territory.id, Mark(None))
        shapes.append(Circle(territory.centre, 12, mark.colour or "#8794a1"))
        shapes.append(Label(territory.centre, mark.label, 12))
    return Drawing(map.width, map.height, "#dbe9f1", shapes, legend)
