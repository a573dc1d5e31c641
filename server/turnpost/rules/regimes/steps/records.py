"""Statistics and models."""

from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.scenario.forces import Design
from turnpost.rules.regimes.state import TroopModel
from turnpost.rules.regimes.steps.victory import victory_points

TROOPS = "troops"


def resize_stats(game: Game) -> None:
    """Each series starts the round at its last value, which a sleeping regime's keeps."""
    for regime in game.state.regimes:
        for name in dict.fromkeys([TROOPS, *game.atlas.scenario.stats]):
            series = regime.stats.setdefault(name, [])
            series.append(series[-1] if series else 0)


def troop_stats(game: Game) -> None:
    for regime in game.state.regimes:
        regime.stats[TROOPS][-1] = sum(unit.size for unit in regime.units.values())


def extra_stats(game: Game) -> None:
    state, regime = game.state, game.active
    measures = {
        "victory_points": victory_points(game, state.active),
        "political_points": regime.points,
        "hexes": state.owners.count(game.atlas.symbols[state.active]),
        "supply": sum(unit.supply for unit in regime.units.values()),
    }
    for name in game.atlas.scenario.stats:
        regime.stats[name][-1] = (measures | state.variables)[name]


def initial_models(game: Game) -> None:
    for number, regime in enumerate(game.state.regimes):
        designs, new = game.atlas.scenario.regimes[number].designs, {}
        for kind in game.atlas.troop_types.values():
            if kind.name not in regime.models and kind.from_round <= game.state.round:
                design = designs.get(kind.name, Design())
                new[kind.name] = design.name or kind.name
                regime.models[kind.name] = TroopModel(
                    new[kind.name],
                    attack=kind.attack * design.attack // 100,
                    defence=max(1, kind.defence * design.defence // 100),
                )
        if new:
            game.tell("models", number, {"models": new}, routine=game.state.round == 1)
