"""What units and locations regain between turns."""

from collections.abc import Callable

from turnpost.rules.regimes import formulas
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.state import Unit


def readiness(game: Game, number: int) -> None:
    def gain(unit: Unit) -> int:
        change = formulas.readiness_change(game.atlas.rules, unit.supplied)
        return formulas.clamp(unit.readiness + change) - unit.readiness

    _grow(game, number, "readiness", gain)
    for unit in game.state.regimes[number].units.values():
        unit.ap = formulas.action_points(unit.readiness, unit.supplied)


def entrench(game: Game, number: int) -> None:
    def gain(unit: Unit) -> int:
        room = game.atlas.entrench_cap(unit.at) - unit.entrenchment
        return formulas.clamp(game.atlas.average(unit.troops, "entrench"), room)

    _grow(game, number, "entrenchment", gain)


def morale(game: Game, number: int) -> None:
    def gain(unit: Unit) -> int:
        base = game.atlas.average(unit.troops, "morale")
        regained = formulas.morale_gain(game.atlas.rules, base, unit.readiness)
        return formulas.clamp(regained, base - unit.morale)

    _grow(game, number, "morale", gain)


def experience(game: Game, number: int) -> None:
    rules = game.atlas.rules
    _grow(game, number, "experience", lambda unit: formulas.training_gain(rules, unit.experience))


def repair_locations(game: Game, number: int) -> None:
    for works in game.works_of(number):
        if mended := min(works.damage, game.atlas.rules.repair):
            works.damage -= mended
            game.tell("repaired", number, {"location": works.name, "damage": works.damage})


def _grow(game: Game, number: int, quality: str, gain: Callable[[Unit], int]) -> None:
    changes = {}
    for unit in game.state.regimes[number].units.values():
        if change := gain(unit):
            setattr(unit, quality, getattr(unit, quality) + change)
            changes[unit.name] = change
    if changes:
        game.tell("recovery", number, {"quality": quality, "units": changes})
