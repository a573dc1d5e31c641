"""The computer's moves and attacks."""

from collections import Counter
from collections.abc import Iterable, Iterator

from turnpost.engine import Dice
from turnpost.rules.hexes.geometry import Hex, distance
from turnpost.rules.hexes.paths import reach
from turnpost.rules.regimes.bot.staff import hqs, line_units
from turnpost.rules.regimes.combat import sheltered, strength
from turnpost.rules.regimes.orders import MAX_ATTACKERS, Attack, Move, Order
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.state import Unit

GOOD_ODDS = 130
"""In percent."""
FIT = 50
"""The readiness that a unit needs to go forward."""
ATTACK_AP = 25
"""A unit with fewer action points would cut a battle short for everyone."""
CROWDING = 15
"""How many action points' detour a unit makes to avoid each friend on a hex."""
FAR = 10**6


def approach(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    free = [unit for unit in line_units(outlook) if unit.at not in outlook.contact]
    return _advance(outlook, dice.shuffled(free))


def follow_up(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    return _advance(outlook, dice.shuffled(line_units(outlook)))


def attacks(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    """Locations first, then the weakest hexes, each with all the fit units that are still free."""
    atlas, used = outlook.atlas, set[str]()
    guards = {at: _guard(outlook, at) for at in sorted(outlook.targets)}
    for at in sorted(guards, key=lambda at: (at not in atlas.locations, guards[at])):
        fit = [
            unit
            for unit in outlook.attackers(at)
            if unit.ap >= ATTACK_AP and unit.readiness >= FIT
            if not (unit.is_hq or unit.name in used)
        ][:MAX_ATTACKERS]
        blow = sum(strength(atlas, outlook.view.models, unit, "attack") for unit in fit)
        if fit and 100 * blow >= GOOD_ODDS * guards[at]:
            used.update(unit.name for unit in fit)
            yield Attack(at=at, units=[unit.name for unit in fit])


def move_hqs(outlook: Outlook, dice: Dice) -> Iterator[Order]:
    """Every HQ shuns the enemy, and one with an HQ above it keeps up with its units."""
    for hq in hqs(outlook):
        charges = [unit.at for unit in outlook.units.values() if unit.hq == hq.name]
        anchors = charges if hq.hq else [hq.at]
        safe = [at for at in outlook.reach(hq).costs if outlook.stance_at(at) == "alliance"]
        ranks = {
            at: (-min(3, _nearest(at, outlook.targets)), sum(distance(at, a) for a in anchors))
            for at in safe
        }
        if ranks and (to := min(ranks, key=ranks.__getitem__)) != hq.at:
            yield Move(unit=hq.name, to=to)


def _advance(outlook: Outlook, units: list[Unit]) -> Iterator[Order]:
    """Towards the nearest prize or, with none, the nearest enemy."""
    prizes = _prizes(outlook)
    away = _distances(outlook, prizes or outlook.targets)
    for unit in units:
        if unit.readiness < FIT or _is_garrison(outlook, unit):
            continue
        friends = Counter(other.at for other in line_units(outlook) if other is not unit)
        scores = {
            at: away.get(at, FAR) + CROWDING * friends[at] + cost // 10
            for at, cost in outlook.reach(unit).costs.items()
        }
        to = min(scores, key=scores.__getitem__)
        if to != unit.at:
            yield Move(unit=unit.name, to=to)
        if to in prizes:
            prizes = _prizes(outlook)
            away = _distances(outlook, prizes or outlook.targets)


def _prizes(outlook: Outlook) -> list[Hex]:
    """Locations to be won, and the enemies that threaten its own."""
    own = outlook.locations.values()
    threats = [at for at in sorted(outlook.targets) if _nearest(at, own) <= 2]
    return threats + [
        at for at in outlook.atlas.locations if outlook.stance_at(at) in ("war", None)
    ]


def _distances(outlook: Outlook, goals: Iterable[Hex]) -> dict[Hex, int]:
    atlas = outlook.atlas
    costs = {at: atlas.terrain[at].foot for at in atlas.land if outlook.stance_at(at) != "peace"}

    def steps(at: Hex) -> list[tuple[Hex, int]]:
        return [(onward, costs[onward]) for onward in atlas.grid.adjacent[at] if onward in costs]

    return reach(sorted(goals), steps).costs


def _is_garrison(outlook: Outlook, unit: Unit) -> bool:
    """The last unit in its most productive location, or in any that the enemy is near."""
    locations = outlook.atlas.locations
    best = max((locations[works.at].output for works in outlook.view.locations), default=0)
    return (
        unit.at in locations
        and (locations[unit.at].output >= best or _nearest(unit.at, outlook.targets) <= 2)
        and not any(other.at == unit.at and other is not unit for other in line_units(outlook))
    )


def _nearest(at: Hex, others: Iterable[Hex]) -> int:
    return min((distance(at, other) for other in others), default=FAR)


def _guard(outlook: Outlook, at: Hex) -> int:
    """The likely defence of a hex. A unit that it can't make out is taken to be like its own."""
    atlas, own = outlook.atlas, line_units(outlook)
    usual = sum(atlas.total(unit.troops, "defence") for unit in own) // max(1, len(own))
    return sum(
        sheltered(atlas, atlas.total(one.troops, "defence"), at, one.entrenchment or 0)
        if one.troops
        else sheltered(atlas, usual, at, 0)
        for one in outlook.enemies
        if one.at == at
    )
