"""Carrying out a regime's orders."""

from collections.abc import Sequence

from turnpost.engine import Refusal
from turnpost.rules.regimes import combat, marching, orders, sight, units
from turnpost.rules.regimes.checks import vet
from turnpost.rules.regimes.formulas import clamp
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.steps.script import play_card
from turnpost.rules.regimes.view import View, look


def play_list(game: Game, given: Sequence[orders.Order]) -> bool:
    """Whether it ends the turn.

    Each order is vetted afresh, since a battle or the fog may have undone the plan.
    """
    active = game.state.active
    game.state.lists += 1
    for index, order in enumerate(given):
        if isinstance(order, orders.EndTurn) or game.state.verdict:
            return True
        view = look(game, active)
        try:
            _carry_out(game, view, vet(Outlook(game.atlas, view), order))
        except Refusal as refusal:
            game.tell("order_failed", active, {"index": index, "reason": str(refusal)})
        sight.sweep(game, active)
    return not given


def _carry_out(game: Game, view: View, order: orders.Order) -> None:
    army = game.active.units
    match order:
        case orders.Move():
            marching.move(game, Outlook(game.atlas, view), army[order.unit], order.to)
        case orders.Attack():
            combat.attack(game, order.at, [army[name] for name in order.units])
        case orders.SetProduction():
            works = next(one for one in game.state.works.values() if one.name == order.location)
            works.produces, works.hq = dict(order.shares), order.hq
            _confirm(game, "production_set", order)
        case orders.Transfer():
            source, target = army[order.source], army[order.to]
            units.transfer(game.atlas, source, target, order.troops, order.count, order.by)
            _confirm(game, "transferred", order)
        case orders.ChangeHq():
            unit = army[order.unit]
            unit.hq = order.hq
            unit.readiness = clamp(unit.readiness - game.atlas.rules.change_hq_readiness)
            _confirm(game, "hq_changed", order)
        case orders.PlayCard():
            play_card(game, game.atlas.cards[order.card], order.at, order.unit)


def _confirm(game: Game, kind: str, order: orders.Order) -> None:
    game.tell(kind, game.state.active, order.model_dump(mode="json", exclude={"type"}))
