"""A view as a picture."""

from turnpost.engine import Drawing
from turnpost.engine.colours import seat_colours
from turnpost.rules.conquest.fields import NEUTRAL
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.maps import Map, Mark, draw_map
from turnpost.rules.conquest.maps.drawing import FOG
from turnpost.rules.conquest.view import View

NEUTRAL_COLOUR = "#e4dfd1"
PICKABLE_COLOUR = "#a8dba0"


def draw(game: Game, source: Map, view: View) -> Drawing:
    colours: dict[int | None, str] = dict(enumerate(seat_colours(game.names)))
    legend = [(colours[seat], name) for seat, name in enumerate(game.names) if seat not in view.out]
    colours[NEUTRAL] = NEUTRAL_COLOUR
    if pickable := set(view.pickable):
        legend = [(PICKABLE_COLOUR, "pickable")]
    marks = {
        land.id: Mark(
            PICKABLE_COLOUR if land.id in pickable else colours.get(land.owner),
            "" if land.armies is None else _short(land.armies),
        )
        for land in view.territories
    }
    legend.append((NEUTRAL_COLOUR, "neutral"))
    if any(land.owner is None for land in view.territories):
        legend.append((FOG, "fog"))
    return draw_map(source, marks, legend)


def _short(count: int) -> str:
    for letter in ("", "k", "M", "B"):
        if count < 10_000:
            return f"{count}{letter}"
        count //= 1000
    return f"{count}T"
