"""A player who tries orders of every kind at random, and keeps those that pass."""

from turnpost.rules.regimes.orders import (
    Attack,
    ChangeHq,
    EndTurn,
    Move,
    PlayCard,
    SetProduction,
    Transfer,
)


def random_list(rules, view, dice):
    orders = []
    for order in dice.shuffled([one for _ in range(3) for one in _attempts(view, dice)]):
        if not rules.check(view, [*orders, order]):
            orders.append(order)
    return orders + [EndTurn()] * dice.below(2)


def _attempts(view, dice):
    if not view.units:
        return
    unit, other = dice.choice(view.units), dice.choice(view.units)
    hqs = [one for one in view.units if one.is_hq] or [other]
    if view.reach[unit.name]:
        yield Move(unit=unit.name, to=dice.choice(list(view.reach[unit.name])))
    if view.targets:
        yield Attack(at=dice.choice(list(view.targets)))
    if view.locations:
        shares = {"supply": dice.below(60), dice.choice(list(view.models)): 40}
        place = dice.choice(view.locations).name
        yield SetProduction(location=place, shares=shares, hq=dice.choice(hqs).name)
    if view.hand:
        card = dice.choice(view.hand).name
        yield PlayCard(card=card, **dice.choice([{}, {"at": other.at}, {"unit": unit.name}]))
    source, target = dice.shuffled([unit, dice.choice(hqs)])
    kind, way = dice.choice(list(source.troops)), dice.choice(["land", "land", "rail", "sea"])
    yield Transfer(count=dice.roll(8), troops=kind, source=source.name, to=target.name, by=way)
    yield ChangeHq(unit=unit.name, hq=dice.choice(hqs).name)
