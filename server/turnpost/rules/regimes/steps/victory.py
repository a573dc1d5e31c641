"""How a game is decided."""

from collections.abc import Sequence
from itertools import combinations

from turnpost.rules.regimes.game import Game, Position

MAX_IDLE_ROUNDS = 20
"""How long every regime may sleep, waiting for an event to wake one."""


def victory_points(game: Position, regime: int) -> int:
    """With those of its unter-regimes."""
    holders = (regime, *game.unters_of(regime))
    locations = game.atlas.locations.values()
    return sum(location.victory for location in locations if game.owner(location.at) in holders)


def check_winner(game: Game) -> None:
    state, scenario = game.state, game.atlas.scenario
    if not scenario.is_campaign_room:
        _mark_defeats(game)
    goal, leaders = scenario.victory_points, _leaders(game)
    if goal and leaders and victory_points(game, leaders[0]) >= goal and _one_side(game, leaders):
        decide(game, leaders, "victory points")
    elif state.round > scenario.last_round:
        _rule(game, "last round")
    elif state.round - state.played_round > MAX_IDLE_ROUNDS:
        _rule(game, "every regime is asleep")
    check_survivors(game)


def check_survivors(game: Game) -> None:
    """The game ends when only allies are left of it, or when no seat is."""
    contenders = _contenders(game)
    if len(contenders) < len(game.everyone) and _one_side(game, contenders):
        decide(game, contenders, "last side standing")
    elif len(game.out) == game.seats:
        _rule(game, "no seat is left")


def decide(game: Game, victors: Sequence[int], verdict: str) -> None:
    """Their allies share the victory. The first verdict stands."""
    state = game.state
    if state.verdict is None:
        state.verdict = verdict
        state.winners = [
            regime
            for regime in _contenders(game)
            if any(game.allied(regime, victor) for victor in victors)
        ]
        names = [game.atlas.names[regime] for regime in state.winners]
        game.announce("verdict", None, {"winners": names, "reason": verdict})


def sound(game: Game) -> None:
    state = game.state
    for number, regime in enumerate(state.regimes):
        if number in state.winners:
            regime.sound = "victory"
        elif regime.defeated or state.verdict:
            regime.sound = "defeat"
        else:
            regime.sound = "start_turn" if number == state.active else None


def _mark_defeats(game: Game) -> None:
    for number, regime in enumerate(game.state.regimes):
        # A sleeper may have nothing until the event that wakes it.
        began_asleep = regime.asleep and game.atlas.symbols[number] not in game.state.original
        if not (regime.defeated or regime.units or game.works_of(number) or began_asleep):
            regime.defeated = True
            game.announce("defeated", number, {})


def _rule(game: Game, verdict: str) -> None:
    """The most victory points win. A tie between regimes that aren't allies is a draw."""
    leaders = _leaders(game)
    decide(game, leaders if _one_side(game, leaders) else [], verdict)


def _contenders(game: Game) -> list[int]:
    return [regime for regime in game.everyone if game.can_win(regime)]


def _leaders(game: Game) -> list[int]:
    points = {regime: victory_points(game, regime) for regime in _contenders(game)}
    return [regime for regime in points if points[regime] == max(points.values())]


def _one_side(game: Game, regimes: Sequence[int]) -> bool:
    return all(game.allied(one, other) for one, other in combinations(regimes, 2))
