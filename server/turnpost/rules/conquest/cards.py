"""What each card does when it is played."""

from collections.abc import Callable, Mapping
from typing import Any

from turnpost.engine import seat_ref
from turnpost.rules.conquest import moves
from turnpost.rules.conquest.fields import NEUTRAL, CardName
from turnpost.rules.conquest.game import percent_of
from turnpost.rules.conquest.orders import Play
from turnpost.rules.conquest.state import Effect
from turnpost.rules.conquest.turn import Turn


def play(turn: Turn, seat: int, order: Play) -> bool:
    """A card takes its slot even if it fails."""
    _CARDS[order.card](turn, seat, order)
    return True


def _reinforce(turn: Turn, seat: int, order: Play) -> None:
    armies = turn.options.cards.settings(order.card).armies
    turn.to_deploy[seat] += armies
    _report(turn, seat, order, armies=armies)


def _take_priority(turn: Turn, seat: int, order: Play) -> None:
    turn.priority[seat] += 1
    _report(turn, seat, order)


def _blockade(turn: Turn, seat: int, order: Play) -> None:
    territory = turn.territories.number(order.territory)
    if turn.state.owners[territory] != seat:
        _report(turn, seat, order, failed="not_held")
        return
    percent = turn.options.cards.settings(order.card).percent
    armies = percent_of(turn.state.armies[territory], percent)
    _give_up(turn, seat, order, territory, NEUTRAL, armies)


def _gift(turn: Turn, seat: int, order: Play) -> None:
    territory = turn.territories.number(order.territory)
    assert order.seat is not None
    if turn.state.owners[territory] != seat:
        _report(turn, seat, order, failed="not_held")
    elif order.seat in turn.state.out:
        _report(turn, seat, order, failed="seat_out")
    else:
        _give_up(turn, seat, order, territory, order.seat, turn.state.armies[territory])


def _give_up(turn: Turn, seat: int, order: Play, territory: int, owner: int, armies: int) -> None:
    watchers = turn.sight.of(territory)
    turn.state.owners[territory] = owner
    turn.state.armies[territory] = turn.spent[territory] = armies
    turn.log.add(
        "card",
        seat,
        _targets(turn, order) | {"armies": armies},
        told=turn.sight.insiders(seat, owner),
        noticed=watchers.owner,
        hidden={"armies": watchers.armies},
    )


def _airlift(turn: Turn, seat: int, order: Play) -> None:
    source, target = turn.territories.number(order.source), turn.territories.number(order.to)
    armies = min(order.armies or 0, turn.movable(source))
    if not all(turn.game.allied(seat, turn.state.owners[end]) for end in (source, target)):
        _report(turn, seat, order, failed="not_held")
    elif not armies:
        _report(turn, seat, order, failed="no_armies")
    else:
        moves.transfer(turn, seat, source, target, armies, order.card)


def _bomb(turn: Turn, seat: int, order: Play) -> None:
    territory = turn.territories.number(order.territory)
    killed = turn.state.armies[territory] // 2
    turn.state.armies[territory] -= killed
    turn.log.add(
        "card",
        seat,
        _targets(turn, order) | {"killed": killed},
        told=turn.sight.insiders(seat, turn.state.owners[territory]),
        noticed=turn.sight.of(territory).armies,
        actor=0,
    )


def _watch(turn: Turn, seat: int, order: Play) -> None:
    if order.seat is not None:
        target = order.seat
    elif order.bonus is not None:
        target = turn.game.atlas.bonuses.number(order.bonus)
    else:
        target = turn.territories.number(order.territory)
    turn.sight.add(_last(turn, seat, order, [target]))
    _report(turn, seat, order)


def _impose(turn: Turn, seat: int, order: Play) -> None:
    """Diplomacy and sanctions come after the turn's attacks and income, so they bite next turn."""
    targets = [one for one in order.seats or (order.seat,) if one is not None]
    _last(turn, seat, order, targets)
    turn.log.add("card", seat, _targets(turn, order), told=turn.sight.insiders(seat, *targets))


def _last(turn: Turn, seat: int, order: Play, targets: list[int]) -> Effect:
    last_turn = turn.state.turn + turn.options.cards.settings(order.card).turns
    turn.state.effects.append(Effect(order.card, seat, targets, last_turn))
    return turn.state.effects[-1]


def _report(turn: Turn, seat: int, order: Play, **more: Any) -> None:
    """For a card that leaves no mark on the map."""
    turn.log.add("card", seat, _targets(turn, order) | more, told=turn.sight.insiders(seat))


def _targets(turn: Turn, order: Play) -> dict[str, Any]:
    data = order.model_dump(exclude={"type"}, exclude_none=True)
    for key in ("territory", "from", "to", "bonus"):
        if key in data:
            directory = turn.game.atlas.bonuses if key == "bonus" else turn.territories
            data[key] = directory.ids[directory.number(data[key])]
    if order.seat is not None:
        data["seat"] = seat_ref(order.seat)
    if order.seats is not None:
        data["seats"] = [seat_ref(one) for one in order.seats]
    return data


_CARDS: Mapping[CardName, Callable[[Turn, int, Play], None]] = {
    "reinforcement": _reinforce,
    "order_priority": _take_priority,
    # The delay itself is in how the lists are woven together.
    "order_delay": _report,
    "blockade": _blockade,
    "emergency_blockade": _blockade,
    "airlift": _airlift,
    "gift": _gift,
    "bomb": _bomb,
    "spy": _watch,
    "reconnaissance": _watch,
    "surveillance": _watch,
    "diplomacy": _impose,
    "sanctions": _impose,
}
