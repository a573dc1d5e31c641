"""Carrying out moves: planned on what the side knew, and played on what is there."""

from turnpost.engine import Event, Glimpse
from turnpost.rules.front.movement import Marcher, marches
from turnpost.rules.front.sight import sight, spotted
from turnpost.rules.front.state import Unit
from turnpost.rules.front.war import War
from turnpost.rules.hexes.geometry import Hex, hex_name


class March:
    """The moves of one list."""

    def __init__(self, war: War, side: int) -> None:
        self.war = war
        self.known = war.lines(side, spotted(war, side, sight(war, side)))
        self.actual = war.lines(side)
        self.watched = sight(war, 1 - side)

    def move(self, unit: Unit, goal: Hex) -> None:
        war = self.war
        marcher = Marcher(war.kind(unit), unit.at, war.moves_left(unit), unit.spent > 0)
        ways = marches(war.theatre, war.state.weather, self.known, marcher, goal)
        if goal not in ways or self.known.friends[goal] >= war.house.stacking:
            # An earlier move of this list was stopped short.
            war.confide("order_lapsed", unit.side, unit=war.name(unit))
            return
        path = self._as_far_as_it_gets(unit, ways.path(goal))
        end = path[-1]
        stopped = end != goal
        unit.spent += (
            marcher.moves if stopped or end in self.actual.enemy_zones else ways.costs[end]
        )
        self.known.shift(unit.at, end)
        war.put(unit, end)
        self._report(unit, path, stopped)

    def _as_far_as_it_gets(self, unit: Unit, planned: list[Hex]) -> list[Hex]:
        path = planned[:1]
        for at in planned[1:]:
            if at in self.actual.enemies:
                break
            path.append(at)
            if at in self.actual.enemy_zones:
                break
        while len(path) > 1 and not self.war.room(unit.side, path[-1]):
            path.pop()
        return path

    def _report(self, unit: Unit, path: list[Hex], stopped: bool) -> None:
        name = self.war.name(unit)
        data = {"unit": name, "path": [hex_name(at) for at in path], "stopped": stopped}
        ends = {"from": path[0], "to": path[-1]}
        seen = {key: hex_name(at) for key, at in ends.items() if at in self.watched}
        glimpse = Glimpse((1 - unit.side,), unit.side, {"unit": name, **seen})
        glimpses = (glimpse,) if seen and len(path) > 1 else ()
        self.war.events.append(Event("move", unit.side, data, (unit.side,), glimpses))
