"""Who holds the cities, and what becomes of the aircraft and ships in one that falls."""

from turnpost.rules.front.state import Unit
from turnpost.rules.front.war import War
from turnpost.rules.hexes.geometry import Hex, distance, hex_name


def city_control(war: War) -> None:
    owners, fallen = war.state.owners, set()
    for at, city in war.theatre.cities.items():
        if (stack := war.stacks[at]) and owners.get(at) != stack[0].side:
            owners[at] = stack[0].side
            fallen.add(at)
            war.announce("city_taken", owners[at], city=city.name, at=hex_name(at))
    if not fallen:
        return
    for unit in war.units("air"):
        if unit.base in fallen:
            _flee(war, unit, _nearest_airfield(war, unit), caught=unit.at == unit.base)
    for ship in war.units("naval"):
        if ship.at in fallen:
            _flee(war, ship, war.theatre.coast(ship.at)[0], caught=True)


def _nearest_airfield(war: War, unit: Unit) -> Hex | None:
    kind = war.kind(unit)
    airfields = [(distance(at, unit.base), at) for at in war.bases(unit.side, kind)]
    return min(airfields)[1] if airfields and min(airfields)[0] <= kind.moves else None


def _flee(war: War, unit: Unit, refuge: Hex | None, caught: bool) -> None:
    """Getting away from under the enemy's guns costs a step."""
    lost = war.hurt([unit], int(caught) if refuge else unit.strength, in_battle=False)
    if refuge and unit.strength:
        unit.base = refuge
        if caught:
            unit.at, unit.mission, unit.cargo = refuge, None, []
        war.confide("evacuated", unit.side, unit=war.name(unit), to=hex_name(refuge), lost=lost)
    war.bury([unit])
