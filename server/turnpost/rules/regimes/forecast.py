"""What a board needs to know of a list's last order, once the others are played on the outlook."""

from collections.abc import Sequence
from contextlib import suppress

from turnpost.engine import Model, Refusal
from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.regimes import orders
from turnpost.rules.regimes.checks import MAX_LIST, named, vet
from turnpost.rules.regimes.combat import most_rounds, sheltered, strength, uncrowded_percent
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.scenario.forces import UnitSpec
from turnpost.rules.regimes.units import carrier, muster


class Odds(Model):
    attack: int
    defence: int | None
    """None if there is too little recon to tell."""
    crowded: bool
    rounds: int
    """At most."""
    round_ap: int


class Load(Model):
    recipients: list[str]
    """The units that the giver could send troops to."""
    weight: int
    """Of each of these troops."""
    carrier: str | None
    """The HQ whose capacity it takes. None within a hex, where it is free."""
    capacity: int


class Superiors(Model):
    hqs: list[str]
    """Those that the unit could change to."""


class Unspent(Model):
    capacity: dict[str, dict[str, int]]
    """What is left to each HQ that the list has drawn on."""


def forecast(outlook: Outlook, given: Sequence[orders.Order]) -> Model | None:
    if not 0 < len(given) <= MAX_LIST:
        return None
    for order in given[:-1]:
        with suppress(Refusal):
            vet(outlook, order)
    with suppress(Refusal):
        match last := given[-1]:
            case orders.Attack():
                return _odds(outlook, last)
            case orders.Transfer():
                return _load(outlook, last)
            case orders.ChangeHq():
                return _superiors(outlook, last)
            case orders.EndTurn():
                return _unspent(outlook)
    return None


def _unspent(outlook: Outlook) -> Unspent:
    before = {unit.name: unit.capacity for unit in outlook.view.units}
    after = {name: dict(unit.capacity) for name, unit in outlook.units.items()}
    return Unspent(
        capacity={hq: left for hq, left in after.items() if left != before.get(hq, left)}
    )


def _odds(outlook: Outlook, order: orders.Attack) -> Odds:
    atlas, view = outlook.atlas, outlook.view
    # Vetting the attack spends action points.
    before = {name: unit.copy() for name, unit in outlook.units.items()}
    vetted = vet(outlook, order)
    assert isinstance(vetted, orders.Attack)
    attackers = [before[name] for name in vetted.units]
    weight = sum(atlas.total(unit.troops, "weight") for unit in attackers)
    uncrowded = uncrowded_percent(atlas, weight, view.stacked.get(order.at, 0))
    blow = sum(strength(atlas, view.models, unit, "attack") for unit in attackers)
    return Odds(
        attack=blow * uncrowded // 100,
        defence=_likely_defence(outlook, order.at),
        crowded=uncrowded < 100,
        rounds=most_rounds(atlas, attackers),
        round_ap=atlas.rules.round_ap,
    )


def _likely_defence(outlook: Outlook, at: Hex) -> int | None:
    """The enemy's readiness and experience are hidden, so it is taken to be freshly raised."""
    atlas, total = outlook.atlas, 0
    for enemy in (enemy for enemy in outlook.enemies if enemy.at == at):
        if not enemy.troops:
            return None
        spec = UnitSpec.model_construct(name="", regime=enemy.regime, at=at, troops=enemy.troops)
        fresh = muster(atlas, spec, spec.name, at, None)
        total += sheltered(
            atlas, strength(atlas, {}, fresh, "defence"), at, enemy.entrenchment or 0
        )
    return max(1, total)


def _load(outlook: Outlook, order: orders.Transfer) -> Load:
    units, types = outlook.units, outlook.atlas.troop_types
    source, target = (units[named("unit", name, units)] for name in (order.source, order.to))
    hq = carrier(source, target)
    others = [unit for unit in units.values() if unit is not source and source.size > 1]
    return Load(
        recipients=[unit.name for unit in others if carrier(source, unit).is_hq],
        weight=types[named("troops", order.troops, types)].weight,
        carrier=None if source.at == target.at else hq.name,
        capacity=hq.capacity.get(order.by, 0),
    )


def _superiors(outlook: Outlook, order: orders.ChangeHq) -> Superiors:
    unit = outlook.units[named("unit", order.unit, outlook.units)]
    present, able = unit.hq, []
    for hq in [one.name for one in outlook.units.values() if one.is_hq]:
        with suppress(Refusal):
            vet(outlook, order.model_copy(update={"hq": hq}))
            able.append(hq)
        unit.hq = present
    return Superiors(hqs=able)
