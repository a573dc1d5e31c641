"""Supply: trucks from a source, or from rail that joins a permanent one."""

from collections.abc import Iterable, Mapping

from turnpost.rules.front.movement import Lines
from turnpost.rules.front.theatre import SIDES, Theatre
from turnpost.rules.front.war import War
from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.hexes.paths import reach


def supplied_hexes(
    theatre: Theatre, side: int, lines: Lines, owners: Mapping[Hex, int], temporary: Iterable[Hex]
) -> set[Hex]:
    def is_open(at: Hex) -> bool:
        return lines.is_open(at) and owners.get(at) != 1 - side

    railheads = reach(
        filter(is_open, theatre.scenario.sides[side].supply),
        lambda at: ((onward, 0) for onward in theatre.rails.get(at, ()) if is_open(onward)),
    )
    trucks = reach(
        [*railheads.costs, *filter(is_open, temporary)],
        lambda at: (step for step in theatre.motor_costs[at].items() if is_open(step[0])),
        theatre.house.supply_range,
    )
    return set(trucks.costs)


def determine_supply(war: War) -> None:
    """For both sides before anyone starves, so that neither's losses open the other's roads."""
    forces = war.state.forces
    supplied = [
        supplied_hexes(
            war.theatre, side, war.lines(side), war.state.owners, forces[side].temporary_sources
        )
        for side in SIDES
    ]
    troops = war.units("ground")
    for unit in troops:
        at = unit.at or (war.hq(unit) or unit).at
        if at not in supplied[unit.side]:
            unit.cut_off += 1
            lost = war.hurt([unit], war.house.attrition * (unit.cut_off > 1), in_battle=False)
            war.confide("cut_off", unit.side, unit=war.name(unit), turns=unit.cut_off, lost=lost)
        elif unit.cut_off:
            unit.cut_off = 0
            war.confide("resupplied", unit.side, unit=war.name(unit))
    war.bury(troops)
    for force in forces:
        force.temporary_sources.clear()
