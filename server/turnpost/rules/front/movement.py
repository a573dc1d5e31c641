"""Where a unit can go. The same rules serve the true position and what a side knows of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from turnpost.rules.front.tables import Kind, Weather
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.hexes.geometry import Hex, neighbours
from turnpost.rules.hexes.paths import Reach, reach


@dataclass(frozen=True)
class Lines:
    """The ground units of both sides, from one side's point of view."""

    friends: Counter[Hex]
    enemies: set[Hex]
    enemy_zones: set[Hex]
    """Of control."""

    @classmethod
    def between(cls, friends: Iterable[Hex], enemies: Iterable[tuple[Hex, Kind]]) -> "Lines":
        ground = [(at, kind) for at, kind in enemies if kind.arm == "ground"]
        zones = {near for at, kind in ground if not kind.hq for near in neighbours(at)}
        return cls(Counter(friends), {at for at, _ in ground}, zones)

    def is_open(self, at: Hex) -> bool:
        """To supply and to a retreat. A friendly unit cancels an enemy zone of control."""
        return at not in self.enemies and (at not in self.enemy_zones or self.friends[at] > 0)

    def shift(self, start: Hex, end: Hex) -> None:
        self.friends[start] -= 1
        self.friends[end] += 1


@dataclass(frozen=True)
class Marcher:
    kind: Kind
    at: Hex
    moves: int
    has_moved: bool


def marches(
    theatre: Theatre,
    weather: Sequence[Weather],
    lines: Lines,
    unit: Marcher,
    goal: Hex | None = None,
) -> Reach:
    """The hexes that a ground unit can get to, whether or not they have room for it."""
    costs, zones = theatre.costs(unit.kind), theatre.zones
    extra = [theatre.scenario.weather[name].move for name in weather]

    def steps(at: Hex) -> Iterator[tuple[Hex, int]]:
        in_zone = at in lines.enemy_zones
        if not unit.moves or (in_zone and at != unit.at):
            return
        # However bad the going, a unit that hasn't moved can make one hex.
        one_hex_is_sure = at == unit.at and not unit.has_moved
        for onward, clear_cost in costs[at].items():
            if lines.is_open(onward) if in_zone else onward not in lines.enemies:
                cost = clear_cost + extra[zones[onward]]
                yield onward, min(cost, unit.moves) if one_hex_is_sure else cost

    return reach([unit.at], steps, unit.moves, goal=goal)


def waters(theatre: Theatre, kind: Kind, start: Hex) -> Reach:
    """The sea within a ship's range."""
    return reach([start], lambda at: ((sea, 1) for sea in theatre.coast(at)), kind.moves)


def station(theatre: Theatre, in_range: Reach, target: Hex) -> Hex | None:
    """The sea hex from which a ship does its work at `target`; None if it can't get there."""
    spots = [target] if theatre.terrain[target].sea else theatre.coast(target)
    return min((at for at in spots if at in in_range), key=in_range.costs.__getitem__, default=None)
