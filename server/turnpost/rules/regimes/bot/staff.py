"""The computer's staff work: cards, HQs, production and transfers."""

from collections import Counter
from collections.abc import Iterator

from turnpost.engine import Dice
from turnpost.rules.hexes.geometry import distance
from turnpost.rules.regimes.orders import ChangeHq, Order, PlayCard, SetProduction, Transfer
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.scenario.values import POLITICAL, SUPPLY
from turnpost.rules.regimes.state import Unit
from turnpost.rules.regimes.steps.logistics import spare

POLITICAL_SHARE = 15
TRANSPORT_SHARE = 10


def line_units(outlook: Outlook) -> list[Unit]:
    return [unit for unit in outlook.units.values() if not unit.is_hq]


def hqs(outlook: Outlook) -> list[Unit]:
    return [unit for unit in outlook.units.values() if unit.is_hq]


def cards(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    """It can't read a card, so it saves up for one picked at random, and aims it at the front."""
    if not outlook.hand:
        return
    card, units = dice.choice(list(outlook.hand.values())), line_units(outlook)
    if card.target is None:
        yield PlayCard(card=card.name)
    elif card.target == "hex" and outlook.enemies:
        yield PlayCard(card=card.name, at=dice.choice(outlook.enemies).at)
    elif card.target == "own_hex" and units:
        yield PlayCard(card=card.name, at=dice.choice(units).at)
    elif card.target == "unit" and units:
        yield PlayCard(card=card.name, unit=min(units, key=lambda unit: unit.readiness).name)


def chain_of_command(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    for unit in line_units(outlook):
        if (unit.hq is None or not unit.supplied) and (choices := hqs(outlook)):
            nearest = min(choices, key=lambda hq: distance(hq.at, unit.at))
            yield ChangeHq(unit=unit.name, hq=nearest.name)


def production(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    atlas, units = outlook.atlas, list(outlook.units.values())
    output = sum(atlas.locations[works.at].output for works in outlook.view.locations)
    if not output:
        return
    need = sum(atlas.total(unit.troops, "upkeep") for unit in units)
    stock = sum(unit.supply for unit in units)
    wanted = need * (90 if stock > 2 * need else 130 if stock > need else 180) // 100
    shares = _shares(outlook, min(100, wanted * 100 // output // 10 * 10 + 10))
    for works in outlook.view.locations:
        if atlas.locations[works.at].output and (works.produces, works.hq) != (shares, None):
            yield SetProduction(location=works.name, shares=shares)


def _shares(outlook: Outlook, supply: int) -> dict[str, int]:
    """Supply first. Then politics, transport if troops pile up, and more of what it fields."""
    kinds, models = outlook.atlas.troop_types, outlook.view.models
    shares = Counter({SUPPLY: supply, POLITICAL: min(POLITICAL_SHARE, 100 - supply)})
    lorries = [kind for kind in models if kinds[kind].carries.get("land")]
    if lorries and any(hq.size > 2 * sum(hq.establishment.values()) for hq in hqs(outlook)):
        shares[lorries[0]] = min(TRANSPORT_SHARE, 100 - shares.total())
    fielded: Counter[str] = Counter()
    for unit in line_units(outlook):
        fielded.update({k: n * kinds[k].cost for k, n in unit.establishment.items() if k in models})
    favourites, rest = dict(fielded.most_common(3)), 100 - shares.total()
    for kind, worth in favourites.items():
        shares[kind] += rest * worth // sum(favourites.values())
    return dict(+shares)


def transfers(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    """Spare troops go to the smallest unit that already has their kind."""
    kinds = outlook.atlas.troop_types
    for hq in hqs(outlook):
        for kind in [kind for kind in hq.troops if kinds[kind].attack]:
            count = min(spare(hq, kind), hq.capacity.get("land", 0) // kinds[kind].weight)
            takers = [unit for unit in line_units(outlook) if kind in unit.establishment]
            if count > 0 and takers:
                unit = min(takers, key=lambda unit: (unit.supplied < 100, unit.size))
                yield Transfer(count=count, troops=kind, source=hq.name, to=unit.name)
