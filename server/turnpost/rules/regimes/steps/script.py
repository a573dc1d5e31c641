"""Running scripted events and action cards."""

from collections.abc import Iterable
from fractions import Fraction

from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.regimes.effects import Cause
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.scenario import script
from turnpost.rules.regimes.scenario.script import CardSpec, Condition, EventSpec, Moment


def run_events(game: Game, moment: Moment) -> None:
    atlas, state = game.atlas, game.state
    for event in atlas.scenario.events:
        if event.moment != moment:
            continue
        regime = state.active if event.regime is None else atlas.names.index(event.regime)
        # A round is nobody's, so its events needn't wait for their regime's turn.
        if regime != state.active and moment != "round":
            continue
        ran_for = state.fired.get(event.name, [])
        if regime in ran_for or (ran_for and event.repeat == "never"):
            continue
        if _fire(Cause(game, regime), event) and event.repeat != "always":
            state.fired[event.name] = [*ran_for, regime]


def deck_cards(game: Game) -> None:
    game.active.hand = [card.name for card in game.atlas.cards.values() if _is_dealt(game, card)]


def auto_events(game: Game) -> None:
    for card in [game.atlas.cards[name] for name in game.active.hand]:
        if card.automatic:
            if card.cost <= game.active.points:
                play_card(game, card)
            else:
                game.active.hand.remove(card.name)


def play_card(game: Game, card: CardSpec, at: Hex | None = None, unit: str | None = None) -> None:
    regime = game.active
    regime.points -= card.cost
    regime.hand.remove(card.name)
    if card.name in regime.gifts:
        regime.gifts.remove(card.name)
    if card.once and card.name not in regime.spent:
        regime.spent.append(card.name)
    game.tell("card", game.state.active, {"card": card.name, "cost": card.cost})
    if card.event is not None:
        _fire(Cause(game, game.state.active, at, unit), game.atlas.events[card.event])


def _is_dealt(game: Game, card: CardSpec) -> bool:
    if card.leads_to and len(game.atlases[card.leads_to].scenario.playable) < game.seats:
        return False
    return card.name in game.active.gifts or (
        card.deck
        and card.name not in game.active.spent
        and (not card.regimes or game.atlas.names[game.state.active] in card.regimes)
        and _all_hold(Cause(game, game.state.active), card.conditions)
    )


def _fire(cause: Cause, event: EventSpec) -> bool:
    """Whether its conditions held. The scenario's reader has ruled out endless firing."""
    if not _all_hold(cause, event.conditions):
        return False
    for effect in event.effects:
        if isinstance(effect, script.Fire):
            _fire(cause, cause.game.atlas.events[effect.event])
        else:
            cause.apply(effect)
    return True


def _all_hold(cause: Cause, conditions: Iterable[Condition]) -> bool:
    return all(_test(cause, condition) != condition.negated for condition in conditions)


def _test(cause: Cause, test: Condition) -> bool:
    game, state = cause.game, cause.game.state
    match test:
        case script.RoundIs():
            return _within(test, state.round)
        case script.VariableIs():
            return _within(test, state.variables[test.variable])
        case script.PointsAre():
            return _within(test, state.regimes[cause.whose(test.regime)].points)
        case script.Holds():
            return game.owner(test.at) == cause.whose(test.regime)
        case script.HasUnit():
            return test.unit in state.regimes[cause.whose(test.regime)].units
        case script.RelationIs():
            stances = state.regimes[cause.whose(test.regime)].stances
            return stances[cause.whose(test.other)] == test.stance
        case script.IsAsleep():
            return state.regimes[cause.whose(test.regime)].asleep
        case script.Chance():
            return game.dice.chance(Fraction(test.percent, 100))


def _within(limits: script.Range, value: int) -> bool:
    too_low = limits.at_least is not None and value < limits.at_least
    return not too_low and (limits.at_most is None or value <= limits.at_most)
