"""What aircraft and ships do if they aren't turned back."""

from turnpost.rules.front.duels import hits, turn_back
from turnpost.rules.front.movement import station, waters
from turnpost.rules.front.state import Unit
from turnpost.rules.front.tables import MissionName
from turnpost.rules.front.war import War
from turnpost.rules.hexes.geometry import hex_name


def set_out(war: War) -> None:
    """Until now nothing has moved, so no mission could be seen."""
    for unit in war.units("air"):
        if unit.mission:
            unit.at = unit.target
    for ship in war.units("naval"):
        if ship.mission:
            in_range = waters(war.theatre, war.kind(ship), ship.at)
            ship.base, ship.at = ship.at, station(war.theatre, in_range, ship.target) or ship.at


def tactical_bombing(war: War) -> None:
    for unit in _on(war, "bomb"):
        troops = list(war.with_reserves(war.enemies_at(unit.side, unit.at)))
        value = war.attack_value(unit) * war.weather(unit.at).air // war.theatre.cover(unit.at)
        if not troops:
            war.confide("no_target", unit.side, unit=war.name(unit), at=hex_name(unit.at))
            continue
        unit.battles += 1
        lost = war.hurt(troops, hits(war, value))
        war.announce("bombing", unit.side, unit=war.name(unit), at=hex_name(unit.at), lost=lost)
        war.bury(troops)


def temporary_supply(war: War) -> None:
    for unit in _on(war, "supply"):
        if war.enemies_at(unit.side, unit.target):
            turn_back(war, unit, "hex_taken")
            continue
        sources = war.state.forces[unit.side].temporary_sources
        if unit.target not in sources:
            sources.append(unit.target)
        war.confide("supply_delivered", unit.side, unit=war.name(unit), at=hex_name(unit.target))


def landings(war: War) -> None:
    """Troops are ashore in their port until they land, so a ship that turns back has them home."""
    for ship in _on(war, "transport"):
        troops = war.living(ship.side, ship.cargo)
        if war.room(ship.side, ship.target) < len(troops):
            turn_back(war, ship, "hex_taken")
            continue
        for unit in troops:
            war.put(unit, ship.target)
            unit.spent = war.kind(unit).moves
            war.confide("landing", unit.side, unit=war.name(unit), at=hex_name(unit.at))
        ship.cargo = []


def change_bases(war: War) -> None:
    for unit in _on(war, "rebase", "return_to_port", "transport"):
        kind = war.kind(unit)
        if (
            war.theatre.is_base(kind, unit.target)
            and war.state.owners.get(unit.target) == unit.side
        ):
            unit.at = unit.base = unit.target
            war.confide("rebased", unit.side, unit=war.name(unit), at=hex_name(unit.at))


def _on(war: War, *missions: MissionName) -> list[Unit]:
    return [unit for unit in war.units() if unit.mission in missions]
