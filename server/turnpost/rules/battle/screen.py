"""Whether each order is enabled when its moment comes, and what it does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from turnpost.engine import Dice, Event, NameIndex, Problem, fold
from turnpost.rules.battle.fight import fight
from turnpost.rules.battle.options import SIDES, Options, Side
from turnpost.rules.battle.orders import LEADS_TO, Button, Order, Place, Press, SetDie, enabled
from turnpost.rules.battle.state import FactionState, State, UnitState, View, blank

MAX_FIGHTS = 50


def factions_of(view: View) -> NameIndex[str]:
    return NameIndex("faction", ((faction.name, faction.name) for faction in view.factions))


def problems(view: View, orders: Sequence[Order]) -> Iterator[Problem]:
    if not view.enabled:
        yield Problem("not_gm", "only the GM gives orders, and only until the game is over")
        return
    if not orders:
        yield Problem("no_orders", f"send one of: {', '.join(view.enabled)}", incomplete=True)
    stage, known = view.phase, factions_of(view)
    sides: dict[str, Side | None] = {one.name: one.side for one in view.factions if one.side}
    for index, order in enumerate(orders):
        now = enabled(stage, sides.values())
        if order.type not in now:
            yield Problem("not_enabled", _why_not(order, now), index)
        elif isinstance(order, Place):
            found = known.find(order.faction)
            if isinstance(found, Problem):
                yield replace(found, index=index)
            else:
                sides[found] = order.side
        elif isinstance(order, Press):
            stage = LEADS_TO[order.type]
            if order.type == "stop":
                sides.clear()
    fights = [index for index, order in enumerate(orders) if order.type == "fight"]
    if len(fights) > MAX_FIGHTS:
        message = f"a list may fight at most {MAX_FIGHTS} rounds"
        yield Problem("too_many_fights", message, fights[MAX_FIGHTS])


def _why_not(order: Order, now: list[str]) -> str:
    if not now:
        return "nothing can follow `finish`"
    if order.type == "start" and "place" in now:
        return "`start` needs a faction on each side"
    return f"`{order.type}` is not enabled at that moment, only {', '.join(now)}"


def execute(options: Options, state: State, orders: Sequence[Order], dice: Dice) -> list[Event]:
    numbers = {fold(card.name): number for number, card in enumerate(options.factions)}
    events = []
    for order in orders:
        match order:
            case Place():
                number = numbers[fold(order.faction)]
                state.factions[number].side = order.side
                data = {"faction": options.factions[number].name, "side": order.side}
                events.append(Event("place", data=data, routine=True))
            case SetDie():
                state.dice[order.side] = order.value
                events.append(Event("set_die", data={"side": order.side, "value": order.value}))
            case Press():
                events += _press(options, state, order.type, dice)
                state.stage = LEADS_TO[order.type]
    return events


def _press(options: Options, state: State, button: Button, dice: Dice) -> list[Event]:
    match button:
        case "start":
            state.round = 1
            paired = list(zip(options.factions, state.factions, strict=True))
            sides = {s: [card.name for card, one in paired if one.side == s] for s in SIDES}
            return [Event("start", data={"battle": state.battle} | sides)]
        case "fight":
            return fight(options, state, dice)
        case "next":
            _clear_round(state)
            state.round = (state.round or 0) + 1
            return [Event("next", data={"round": state.round}, routine=True)]
        case "stop":
            return [_stop(options, state)]
        case "finish":
            return []


def _clear_round(state: State) -> None:
    state.dice, state.strength, state.victor = blank(), blank(), None
    for faction in state.factions:
        for unit in faction.units:
            unit.roll = unit.taken = None


def _stop(options: Options, state: State) -> Event:
    deleted = []
    for number, card in enumerate(options.factions):
        survivors = []
        for unit in state.factions[number].units:
            if unit.hits < card.units[unit.number].ht:
                survivors.append(UnitState(unit.number))
            else:
                deleted.append({"faction": card.name, "name": card.units[unit.number].name})
        state.factions[number] = FactionState(survivors)
    event = Event("stop", data={"battle": state.battle, "deleted": deleted})
    _clear_round(state)
    state.round = None
    state.battle += 1
    return event
