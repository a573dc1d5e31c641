"""The fog of war: which hexes and enemies a side can see."""

from turnpost.rules.front.state import PHASES, Unit
from turnpost.rules.front.war import Position
from turnpost.rules.hexes.geometry import Hex


def sight(position: Position, side: int) -> set[Hex]:
    state, grid, house = position.state, position.theatre.grid, position.house
    if state.ending:
        return set(grid.hexes)
    posts = {at: house.sight for at, owner in state.owners.items() if owner == side}
    units = position.units(side=side)
    posts |= {
        unit.at: house.sight for unit in units if unit.at and position.kind(unit).arm != "air"
    }
    if PHASES[state.letter] != "deploy":
        for unit in units:
            if unit.mission == "recon":
                posts[unit.at] = max(house.recon_radius, posts.get(unit.at, 0))
    return {at for post, radius in posts.items() for at in grid.within(post, radius)}


def spotted(position: Position, side: int, in_sight: set[Hex]) -> list[Unit]:
    """Sorted by what can be seen of them, since their place in the roster can't."""
    seen = [unit for unit in position.units(side=1 - side) if unit.at in in_sight]
    return sorted(seen, key=lambda unit: (unit.at, position.name(unit)))
