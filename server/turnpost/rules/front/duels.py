"""Combat in the air and at sea, once both sides have deployed."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal

from turnpost.rules.front.state import Unit
from turnpost.rules.front.war import War, by_hex
from turnpost.rules.hexes.geometry import distance, hex_name

FIGHTER_MISSIONS = ("patrol", "hunt_aircraft")


def air_air_combat(war: War) -> None:
    """Hunters go first, and for fighters, which is how they escort. Patrols go for the rest."""
    aircraft = war.units("air")
    quarry = _Quarry(war, aircraft, "air_combat")
    for unit in aircraft:
        if unit.mission == "hunt_aircraft" and unit.strength:
            quarry.engage(
                unit,
                war.house.hunt_radius,
                # On the ground, only those on the very airfield that it was sent to.
                allowed=lambda hunter, one: bool(one.mission) or one.at == hunter.at,
                first=lambda one: one.mission in FIGHTER_MISSIONS,
            )
    for unit in aircraft:
        if unit.mission == "patrol" and unit.strength:
            quarry.engage(
                unit,
                war.house.patrol_radius,
                allowed=lambda _, one: bool(one.mission),
                first=lambda one: one.mission not in FIGHTER_MISSIONS,
            )


def air_naval_combat(war: War) -> None:
    quarry = _Quarry(war, war.units("naval"), "air_naval_combat")
    for unit in war.units("air"):
        if unit.mission == "hunt_ships":
            quarry.engage(
                unit,
                war.house.hunt_radius,
                allowed=lambda _, one: True,
                first=lambda one: bool(one.cargo),
            )


def naval_naval_combat(war: War) -> None:
    """Warships screen the rest: they are engaged first."""

    def at_sea(ship: Unit) -> bool:
        return war.theatre.terrain[ship.at].sea

    ships = war.units("naval")
    quarry = _Quarry(war, ships, "naval_combat")
    for ship in ships:
        if ship.strength and war.kind(ship).naval and at_sea(ship):
            quarry.engage(
                ship,
                war.house.naval_radius,
                allowed=lambda _, one: at_sea(one),
                first=lambda one: war.kind(one).naval > 0,
            )


def hits(war: War, value: int) -> int:
    return war.dice.binomial(value, Fraction(war.house.hit_chance, 100))


def turn_back(war: War, unit: Unit, cause: Literal["combat", "hex_taken"]) -> None:
    if unit.mission and unit.strength:
        war.confide(
            "turned_back", unit.side, unit=war.name(unit), mission=unit.mission, cause=cause
        )
        unit.mission, unit.cargo, unit.at = None, [], unit.base


class _Quarry:
    """Finds targets nearby, and spreads the attackers over them."""

    def __init__(self, war: War, units: Iterable[Unit], event: str) -> None:
        self._war, self._event = war, event
        self._by_hex = by_hex(units)
        self._engaged: Counter[tuple[int, int]] = Counter()

    def engage(
        self,
        hunter: Unit,
        radius: int,
        allowed: Callable[[Unit, Unit], bool],
        first: Callable[[Unit], bool],
    ) -> None:
        near = [
            one
            for at in self._war.theatre.grid.within(hunter.at, radius)
            for one in self._by_hex.get(at, ())
            if one.side != hunter.side and one.strength and one.at == at and allowed(hunter, one)
        ]
        if not near:
            return
        prey = min(
            near,
            key=lambda one: (
                self._engaged[one.side, one.id],
                not first(one),
                distance(one.at, hunter.at),
            ),
        )
        self._engaged[prey.side, prey.id] += 1
        _duel(self._war, self._event, hunter, prey)


def _duel(war: War, event: str, attacker: Unit, defender: Unit) -> None:
    """Both fire at once. The one that loses more is turned back from its mission."""
    given, returned = _fire(war, attacker, defender), _fire(war, defender, attacker)
    lost, dealt = war.hurt([attacker], returned), war.hurt([defender], given)
    war.announce(
        event,
        attacker.side,
        at=hex_name(defender.at),
        attacker=war.name(attacker),
        defender=war.name(defender),
        attacker_lost=lost,
        defender_lost=dealt,
    )
    for unit, steps in ((attacker, lost), (defender, dealt)):
        unit.battles += 1
        aboard = war.living(unit.side, unit.cargo)
        if drowned := war.hurt(aboard, steps, in_battle=False):
            war.confide("cargo_lost", unit.side, unit=war.name(unit), lost=drowned)
        war.bury(aboard)
    war.bury([attacker, defender], witnessed=True)
    if lost != dealt:
        turn_back(war, attacker if lost > dealt else defender, "combat")


def _fire(war: War, unit: Unit, target: Unit) -> int:
    kind = war.kind(unit)
    value = war.value(unit, kind.air if war.kind(target).arm == "air" else kind.naval)
    if kind.arm == "air":
        value = value * war.weather(target.at).air // 100
    return hits(war, value)
