"""A small battlefield for tests. Blue (seat A) has the initiative; Red is seat B."""

import json

from turnpost.rules.front import Front
from turnpost.rules.front.material import Scenarios
from turnpost.rules.hexes.geometry import hex_name
from turnpost.testing.table import Table

MAP = ["~" * 24, "~" * 24, *["." * 24] * 8]
CITIES = [
    {"name": "Blueport", "at": "0203", "owner": "Blue", "port": True},
    {"name": "Bluefield", "at": "0508", "owner": "Blue"},
    {"name": "Midtown", "at": "1006"},
    {"name": "Redfield", "at": "1608", "owner": "Red"},
    {"name": "Redport", "at": "1903", "owner": "Red", "port": True},
]


def blue(name, kind, at=None, strength=5, **more):
    return {"side": "Blue", "name": name, "kind": kind, "at": at, "strength": strength, **more}


def red(*args, **more):
    return blue(*args, **more) | {"side": "Red"}


def scenario(*units, **changes):
    return {
        "rules": "front",
        "name": "Field",
        "start": "1940-01-01",
        "turns": 10,
        "map": MAP,
        "sides": [
            {"name": "Blue", "supply": ["0106"], "replacements": 4},
            {"name": "Red", "supply": ["2006"], "replacements": 4},
        ],
        "cities": CITIES,
        "zones": zones("clear"),
        "units": [
            *units,
            blue("Blue Depot", "infantry", "0110"),
            red("Red Depot", "infantry", "2410"),
        ],
    } | changes


def zones(weather, later=None):
    season = {"chances": {later or weather: 1}}
    return [{"name": name, "weather": weather, "climate": [season]} for name in "VWXYZ"]


def always(result):
    """A combat table with one result."""
    return [{"odds": 100, "results": [result]}]


def read(document):
    return Scenarios().read(json.dumps(document).encode())


class Field(Table):
    def __init__(self, *units, **changes):
        super().__init__(Front, material=read(scenario(*units, **changes)))

    @property
    def actor(self):
        return self.rules.names[self.phase.actors[0]]

    def order(self, *lines):
        self.play({self.actor: "\n".join(lines)})
        return self

    def end(self, *lines):
        return self.order(*lines, "end phase")

    def until(self, letter, turn=None):
        while self.state.letter != letter or self.state.turn < (turn or 0):
            self.end()
        return self

    def next_turn(self):
        return self.until("f").end()

    def refusals(self, *lines):
        return [problem.code for problem in self.problems(self.actor, "\n".join(lines))]

    def unit(self, name):
        """As its own side sees it; None if it isn't in play."""
        units = (unit for seat in "AB" for unit in self.view(seat).units)
        return next((unit for unit in units if unit.name == name), None)

    def where(self, name):
        return hex_name(self.unit(name).at)

    def owner(self, city):
        return next(one["owner"] for one in self.shown("A")["cities"] if one["name"] == city)

    def contacts(self, seat):
        return [enemy.name for enemy in self.view(seat).contacts]

    def events(self, kind, seat=None):
        return [event["data"] for event in self.report(seat) if event["kind"] == kind]
