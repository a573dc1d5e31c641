"""A small scenario to vary, and short ways to play it."""

import json

from turnpost.engine import Dice
from turnpost.rules.hexes.geometry import parse_hex
from turnpost.rules.regimes import Regimes, sequence
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.start import first_state
from turnpost.testing.table import Table

WEST = {"name": "West", "symbol": "W"}
EAST = {"name": "East", "symbol": "E"}
SOUTH = {"name": "South", "symbol": "S"}

WESTON = {"name": "Weston", "at": "0102"}
EASTON = {"name": "Easton", "at": "1602"}


def unit(name, at, regime="West", troops=None, **more):
    return {"name": name, "regime": regime, "at": at, "troops": troops or {"rifles": 100}, **more}


def hq(name="HQ", at="0102", regime="West", troops=None, **more):
    return unit(name, at, regime, troops or {"trucks": 10}, is_hq=True, **more)


def event(moment, *effects, name="Event", **more):
    return {"name": name, "moment": moment, "effects": list(effects), **more}


def document(**changes):
    """A plain of 16 by 3 hexes. West holds columns 1 to 8, and East the rest."""
    return {
        "rules": "regimes",
        "name": "Plain",
        "map": ["." * 16] * 3,
        "owners": ["W" * 8 + "E" * 8] * 3,
        "regimes": [WEST, EAST],
        "locations": [WESTON, EASTON],
        **changes,
    }


def scenario(**changes):
    return Regimes.material_type.read(json.dumps(document(**changes)).encode())


def three(south=None, east=None, **changes):
    """The same plain, with South on its last two hexes."""
    return {
        "regimes": [WEST, EAST | (east or {}), SOUTH | (south or {})],
        "owners": ["W" * 8 + "E" * 8] * 2 + ["W" * 8 + "E" * 6 + "SS"],
        "locations": [WESTON, EASTON, {"name": "Sutton", "at": "1603", "output": 100}],
        **changes,
    }


def table(seats="AB", **changes):
    return Table(Regimes, seats, material=scenario(**changes))


def begun(seats="AB", **changes):
    """With West's first turn open."""
    opened = table(seats, **changes)
    opened.begin("A")
    return opened


def unstarted(**changes):
    atlases = {None: Atlas(scenario(**changes))}
    return Game(atlases, 2, first_state(atlases, None, []), Dice("test"))


def started(**changes):
    """At West's first turn, before its set-up, so that steps can be run one at a time."""
    game = unstarted(**changes)
    sequence.start_game(game)
    sequence.run(game, sequence.NEXT_REGIME + sequence.NEW_ROUND)
    game.events.clear()
    return game


def run(game, *names):
    """Run the loop's own steps of those names."""
    lists = [steps for steps in vars(sequence).values() if isinstance(steps, list)]
    steps = {step.name: step for steps in lists for step in steps}
    sequence.run(game, [steps[name] for name in names])


def end_turn(played, name):
    if played.phase.gate == "turn":
        played.begin(name)
    played.play({name: "end turn"})


def at(name):
    return parse_hex(name)


def army(played, regime=0):
    return played.state.regimes[regime].units


def data(played, name, kind):
    """The data of the last step's events of one kind, as that seat sees them."""
    return [one["data"] for one in played.report(name) if one["kind"] == kind]


def owners(played, row=2):
    """One row of the plain's owners."""
    return played.state.owners[16 * (row - 1) : 16 * row]
