"""Whether orders can be carried out, as far as their regime can tell.

Each `_vet` function refuses an order, or gives it back with its names spelled as in the game,
after playing it on the outlook. An attack is taken to succeed at once, so that a list may go on to
move into the hex.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from turnpost.engine import NameIndex, Problem, Refusal
from turnpost.rules.hexes.faults import refuse
from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.regimes import orders
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.scenario.values import POLITICAL, SUPPLY
from turnpost.rules.regimes.state import Unit
from turnpost.rules.regimes.units import carrier, superiors, transfer

MAX_LIST = 600


def check(outlook: Outlook, given: Sequence[orders.Order]) -> list[Problem]:
    if len(given) > MAX_LIST:
        message = f"a list may have {MAX_LIST} orders; send the rest as another"
        return [Problem("too_many_orders", message, MAX_LIST)]
    problems = []
    for index, order in enumerate(given):
        try:
            vet(outlook, order)
        except Refusal as refusal:
            problems += [replace(problem, index=index) for problem in refusal.problems]
    return problems


def vet(outlook: Outlook, order: orders.Order) -> orders.Order:
    """Raises `Refusal`."""
    _vet_moment(outlook, order)
    match order:
        case orders.Move():
            return _vet_move(outlook, order)
        case orders.Attack():
            return _vet_attack(outlook, order)
        case orders.SetProduction():
            return _vet_production(outlook, order)
        case orders.Transfer():
            return _vet_transfer(outlook, order)
        case orders.ChangeHq():
            return _vet_change_hq(outlook, order)
        case orders.PlayCard():
            return _vet_card(outlook, order)
        case orders.EndTurn():
            outlook.ended = True
            return order


def _vet_moment(outlook: Outlook, order: orders.Order) -> None:
    view = outlook.view
    if view.active != view.regime or view.stage not in ("orders", "campaign"):
        refuse("not_your_turn", "your turn is not open")
    if outlook.ended:
        refuse("turn_ended", "an earlier order in this list ends your turn")
    if view.stage == "campaign" and not isinstance(order, orders.PlayCard):
        cards = ", ".join(outlook.hand)
        refuse("campaign_room", f"the only order here is to play one of these cards: {cards}")


def _vet_move(outlook: Outlook, order: orders.Move) -> orders.Move:
    atlas, unit, to = outlook.atlas, _unit(outlook, order.unit), _on_map(outlook, order.to)
    if to == unit.at:
        refuse("already_there", f"{unit.name} is already at {hex_name(to)}")
    routes = outlook.reach(unit, to)
    if to not in routes:
        refuse("out_of_reach", f"{unit.name} can't reach {hex_name(to)}{_why(outlook, unit, to)}")
    won = [at for at in routes.path(to)[1:] if outlook.stance_at(at) in ("war", None)]
    outlook.taken.update(at for at in won if outlook.stance_at(at) == "war")
    outlook.owners = atlas.repaint(outlook.owners, dict.fromkeys(won, outlook.symbol))
    outlook.locations |= {atlas.locations[at].name: at for at in won if at in atlas.locations}
    unit.at, unit.ap = to, unit.ap - routes.costs[to]
    return orders.Move(unit=unit.name, to=to)


def _why(outlook: Outlook, unit: Unit, to: Hex) -> str:
    if to not in outlook.atlas.land:
        return ", which is at sea"
    if to in outlook.barred:
        return ", where another regime's unit stands"
    if outlook.stance_at(to) == "peace":
        return ", whose owner is at peace with you"
    return f" with its {unit.ap} action points"


def _vet_attack(outlook: Outlook, order: orders.Attack) -> orders.Attack:
    at = _on_map(outlook, order.at)
    if at not in outlook.targets:
        refuse("no_enemy", f"you see no enemy at {hex_name(at)}")
    chosen = {unit.name: unit for unit in (_unit(outlook, name) for name in order.units)}
    for unit in chosen.values():
        if reason := outlook.cannot_attack(unit, at):
            refuse("cannot_attack", f"{unit.name} {reason}")
    units = list(chosen.values()) or [unit for unit in outlook.attackers(at) if not unit.is_hq]
    if not units:
        refuse("cannot_attack", f"no unit beside {hex_name(at)} is able to attack")
    for unit in units:
        unit.ap -= outlook.atlas.rules.round_ap
    outlook.barred.discard(at)
    outlook.note_contact()
    return order.model_copy(update={"units": [unit.name for unit in units]})


def _vet_production(outlook: Outlook, order: orders.SetProduction) -> orders.SetProduction:
    location = named("location", order.location, outlook.atlas.location_names)
    if location not in outlook.locations:
        refuse("not_yours", f"you don't hold {location}")
    shares: dict[str, int] = {}
    for written, share in order.shares.items():
        product = named("product", written, [SUPPLY, POLITICAL, *outlook.atlas.troop_types])
        if product not in (SUPPLY, POLITICAL, *outlook.view.models):
            first = outlook.atlas.troop_types[product].from_round
            refuse("no_model", f"{product} can't be built before round {first}")
        shares[product] = shares.get(product, 0) + share
    if (total := sum(shares.values())) > 100:
        refuse("over_100", f"the shares add up to {total}%")
    hq = None if order.hq is None else _hq(outlook, order.hq).name
    return orders.SetProduction(location=location, shares=shares, hq=hq)


def _vet_transfer(outlook: Outlook, order: orders.Transfer) -> orders.Transfer:
    source, target = _unit(outlook, order.source), _unit(outlook, order.to)
    kind = named("troops", order.troops, outlook.atlas.troop_types)
    hq, held = carrier(source, target), source.troops.get(kind, 0)
    if source is target or not hq.is_hq:
        refuse("no_hq", "a transfer runs between an HQ and another unit")
    if order.count > held:
        refuse("too_few_troops", f"{source.name} has only {held} {kind}")
    if order.count == source.size:
        refuse("last_troops", f"{source.name} must keep at least one of its troops")
    if source.at != target.at:
        weight = order.count * outlook.atlas.troop_types[kind].weight
        if weight > (left := hq.capacity.get(order.by, 0)):
            message = f"that weighs {weight}, and {hq.name} has {left} {order.by} capacity left"
            refuse("no_capacity", message)
        far_end = target if hq is source else source
        if far_end.at not in outlook.network().routes(hq.at, order.by):
            refuse("no_route", f"there is no way by {order.by} from {hq.name} to {far_end.name}")
    transfer(outlook.atlas, source, target, kind, order.count, order.by)
    return order.model_copy(update={"source": source.name, "to": target.name, "troops": kind})


def _vet_change_hq(outlook: Outlook, order: orders.ChangeHq) -> orders.ChangeHq:
    unit = _unit(outlook, order.unit)
    hq = None if order.hq is None else _hq(outlook, order.hq)
    if hq is None and not unit.is_hq:
        refuse("needs_hq", f"{unit.name} would get no supply without an HQ")
    if hq and (hq is unit or any(above is unit for above in superiors(outlook.units, hq))):
        refuse("hq_circle", f"that would put {unit.name} under itself")
    name = None if hq is None else hq.name
    if name == unit.hq:
        refuse("same_hq", f"{unit.name} is already under {name or 'no HQ'}")
    unit.hq = name
    return orders.ChangeHq(unit=unit.name, hq=name)


def _vet_card(outlook: Outlook, order: orders.PlayCard) -> orders.PlayCard:
    card = outlook.hand[named("card", order.card, outlook.hand)]
    if card.cost > outlook.points:
        message = f"{card.name} costs {card.cost} political points, and you have {outlook.points}"
        refuse("too_few_points", message)
    on_hex, on_unit = card.target in ("hex", "own_hex"), card.target == "unit"
    if (order.at is not None, order.unit is not None) != (on_hex, on_unit):
        wanted = "on a hex" if on_hex else "on one of your units" if on_unit else "with no target"
        refuse("bad_target", f"{card.name} is played {wanted}")
    if order.at is not None:
        owner = outlook.owners[outlook.atlas.index[_on_map(outlook, order.at)]]
        if card.target == "own_hex" and owner != outlook.symbol:
            refuse("bad_target", f"{card.name} is played on a hex of your own")
    unit = None if order.unit is None else _unit(outlook, order.unit).name
    outlook.points -= outlook.hand.pop(card.name).cost
    outlook.ended = card.leads_to is not None
    return orders.PlayCard(card=card.name, at=order.at, unit=unit)


def named(noun: str, written: str, names: Iterable[str]) -> str:
    """The name as the game spells it. Raises `Refusal`."""
    known = list(names)
    if written in known:
        return written
    found = NameIndex(noun, zip(known, known, strict=True)).find(written)
    if isinstance(found, Problem):
        raise Refusal(found)
    return found


def _unit(outlook: Outlook, name: str) -> Unit:
    return outlook.units[named("unit", name, outlook.units)]


def _hq(outlook: Outlook, name: str) -> Unit:
    unit = _unit(outlook, name)
    if not unit.is_hq:
        refuse("not_an_hq", f"{unit.name} is not an HQ")
    return unit


def _on_map(outlook: Outlook, at: Hex) -> Hex:
    if at not in outlook.atlas.grid:
        refuse("off_map", f"hex {hex_name(at)} is off the map")
    return at
