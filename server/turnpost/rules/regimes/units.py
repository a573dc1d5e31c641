"""Raising units, moving troops between them, and losing them."""

from collections.abc import Iterator, Mapping

from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.scenario.forces import UnitSpec
from turnpost.rules.regimes.scenario.values import Way
from turnpost.rules.regimes.state import Unit


def muster(atlas: Atlas, spec: UnitSpec, name: str, at: Hex, hq: str | None) -> Unit:
    return Unit(
        name=name,
        at=at,
        troops=dict(spec.troops),
        establishment=dict(spec.troops if spec.establishment is None else spec.establishment),
        is_hq=spec.is_hq,
        hq=hq,
        supply=spec.supply,
        readiness=spec.readiness,
        morale=atlas.average(spec.troops, "morale") if spec.morale is None else spec.morale,
        experience=spec.experience,
        entrenchment=spec.entrenchment,
    )


def superiors(units: Mapping[str, Unit], unit: Unit) -> Iterator[Unit]:
    """Its chain of HQs, from its own up."""
    while unit.hq is not None:
        unit = units[unit.hq]
        yield unit


def adjust(counts: dict[str, int], name: str, change: int) -> None:
    """Change a count, keeping no zeros."""
    counts[name] = counts.get(name, 0) + change
    if not counts[name]:
        del counts[name]


def enlist(unit: Unit, kind: str, count: int, readiness: int, experience: int) -> None:
    """Newcomers dilute a unit's readiness and experience."""
    size = unit.size
    unit.readiness = (unit.readiness * size + readiness * count) // (size + count)
    unit.experience = (unit.experience * size + experience * count) // (size + count)
    adjust(unit.troops, kind, count)


def carrier(source: Unit, target: Unit) -> Unit:
    """The HQ whose capacity a transfer uses."""
    return source if source.is_hq else target


def send_troops(atlas: Atlas, source: Unit, target: Unit, kind: str, count: int, way: Way) -> None:
    readiness = source.readiness
    if source.at != target.at:
        carrier(source, target).capacity[way] -= count * atlas.troop_types[kind].weight
        readiness = readiness * atlas.rules.transfer_readiness // 100
    adjust(source.troops, kind, -count)
    enlist(target, kind, count, readiness, source.experience)


def transfer(atlas: Atlas, source: Unit, target: Unit, kind: str, count: int, way: Way) -> None:
    """During a turn. Troops that have spent their action points bring no fresh ones with them."""
    brought = source.ap if source.at == target.at else 0
    target.ap = min(target.ap, (target.ap * target.size + brought * count) // (target.size + count))
    send_troops(atlas, source, target, kind, count, way)


def casualties(game: Game, unit: Unit, per_mille: int) -> dict[str, int]:
    """Take that share of a unit's troops, with fractions settled by the dice."""
    lost = {
        kind: dead
        for kind, count in unit.troops.items()
        if (dead := (count * per_mille + game.dice.below(1000)) // 1000)
    }
    for kind, dead in lost.items():
        adjust(unit.troops, kind, -dead)
    return lost


def remove(game: Game, regime: int, unit: Unit, cause: str) -> None:
    """What answered to a lost HQ passes to that HQ's own."""
    units = game.state.regimes[regime].units
    del units[unit.name]
    for other in units.values():
        if other.hq == unit.name:
            other.hq = unit.hq
    for works in game.works_of(regime):
        if works.hq == unit.name:
            works.hq = unit.hq
    data = {"unit": unit.name, "at": hex_name(unit.at), "cause": cause}
    game.tell("unit_lost", regime, data | {"troops": dict(unit.troops), "supply": unit.supply})
