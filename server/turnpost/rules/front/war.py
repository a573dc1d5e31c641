"""A state together with its theatre: the questions and small acts that every rule needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from turnpost.engine import Dice, Event
from turnpost.rules.front.movement import Lines
from turnpost.rules.front.state import State, Unit
from turnpost.rules.front.tables import Arm, Kind, WeatherEffect
from turnpost.rules.front.theatre import SIDES, Formation, Theatre
from turnpost.rules.hexes.geometry import Hex, distance


def combat_value(raw: int, tem: int, command: int, supply: int = 100) -> int:
    """`command` and `supply` are percentages."""
    return (raw * (50 + 10 * tem) * command * supply + 500_000) // 1_000_000


class Position:
    """Reads a state, and never changes it."""

    def __init__(self, theatre: Theatre, state: State) -> None:
        self.theatre = theatre
        self.scenario = theatre.scenario
        self.house = theatre.house
        self.state = state

    def formation(self, unit: Unit) -> Formation:
        return self.theatre.rosters[unit.side][unit.id]

    def name(self, unit: Unit) -> str:
        return self.formation(unit).name

    def kind(self, unit: Unit) -> Kind:
        return self.formation(unit).kind

    def units(self, arm: Arm | None = None, side: int | None = None) -> list[Unit]:
        """Of one side or, with the initiative's first, of both."""
        first = self.state.initiative
        return [
            unit
            for number in ((first, 1 - first) if side is None else (side,))
            for unit in self.state.forces[number].units.values()
            if arm is None or self.kind(unit).arm == arm
        ]

    def living(self, side: int, ids: Iterable[int]) -> list[Unit]:
        units = self.state.forces[side].units
        return [units[number] for number in ids if number in units]

    @cached_property
    def stacks(self) -> defaultdict[Hex, list[Unit]]:
        """The ground units in each hex."""
        return by_hex(unit for unit in self.units("ground") if unit.at)

    def enemies_at(self, side: int, at: Hex) -> list[Unit]:
        return [unit for unit in self.stacks[at] if unit.side != side]

    def room(self, side: int, at: Hex) -> int:
        """For how many more ground units of that side."""
        return 0 if self.enemies_at(side, at) else self.house.stacking - len(self.stacks[at])

    def lines(self, side: int, enemies: Iterable[Unit] | None = None) -> Lines:
        """Against all of the enemy's units, or only those given."""
        known = self.units(side=1 - side) if enemies is None else enemies
        return Lines.between(
            (unit.at for unit in self.units("ground", side) if unit.at),
            ((unit.at, self.kind(unit)) for unit in known if unit.at),
        )

    def hq(self, unit: Unit) -> Unit | None:
        return self.state.forces[unit.side].units.get(self.formation(unit).hq or 0)

    def in_command(self, unit: Unit) -> bool:
        hq = self.hq(unit)
        return hq is not None and distance(hq.at, unit.at or hq.at) <= self.house.command_range

    def with_reserves(self, units: Sequence[Unit]) -> Iterator[Unit]:
        for unit in units:
            yield unit
            held = self.formation(self.hq(unit) or unit).reserves
            yield from (one for one in self.living(unit.side, held) if one.assigned_to == unit.id)

    def weather(self, at: Hex) -> WeatherEffect:
        return self.theatre.weather_at(self.state.weather, at)

    def moves_left(self, unit: Unit) -> int:
        if unit.held or not unit.at:
            return 0
        allowance = self.kind(unit).moves
        if unit.cut_off:
            allowance = -(-allowance * self.house.unsupplied_moves // 100)
        return max(0, allowance - unit.spent)

    def value(self, unit: Unit, factor: int, unsupplied: int = 100) -> int:
        """A combat factor times strength, as TEM, command and supply change it."""
        command = 100 + self.house.command_bonus * self.in_command(unit)
        supply = unsupplied if unit.cut_off else 100
        return combat_value(unit.strength * factor, unit.tem, command, supply)

    def attack_value(self, unit: Unit) -> int:
        return self.value(unit, self.kind(unit).attack, self.house.unsupplied_attack)

    def defence_value(self, unit: Unit) -> int:
        return self.value(unit, self.kind(unit).defence, self.house.unsupplied_defence)

    def bases(self, side: int, kind: Kind) -> list[Hex]:
        held = (at for at, owner in self.state.owners.items() if owner == side)
        return [at for at in held if self.theatre.is_base(kind, at)]

    def points(self, side: int) -> int:
        cities = self.theatre.cities
        return sum(cities[at].points for at, owner in self.state.owners.items() if owner == side)


class War(Position):
    """Changes a state, and collects the events."""

    def __init__(self, theatre: Theatre, state: State, dice: Dice) -> None:
        super().__init__(theatre, state)
        self.dice = dice
        self.events: list[Event] = []

    def announce(self, event: str, side: int | None, /, **data: Any) -> None:
        self.events.append(Event(event, side, data))

    def confide(self, event: str, side: int, /, **data: Any) -> None:
        self.events.append(Event(event, side, data, audience=(side,)))

    def put(self, unit: Unit, at: Hex) -> None:
        """Move a ground unit."""
        self._lift(unit)
        unit.at = at
        self.stacks[at].append(unit)

    def enlist(self, unit: Unit) -> None:
        if unit.at and self.kind(unit).arm == "ground":
            self.stacks[unit.at].append(unit)
        self.state.forces[unit.side].units[unit.id] = unit

    def remove(self, unit: Unit) -> None:
        self._lift(unit)
        del self.state.forces[unit.side].units[unit.id]

    def hurt(self, units: Sequence[Unit], steps: int, *, in_battle: bool = True) -> int:
        """Take each step from the strongest unit, and give how many there were to take.

        The enemy learns only of losses in battle. Call `bury` once the event is told.
        """
        steps = min(steps, sum(unit.strength for unit in units))
        for _ in range(steps):
            unit = max(units, key=lambda unit: unit.strength)
            unit.strength -= 1
            arm = self.kind(unit).arm
            add(self.state.forces[unit.side].turn_losses.sustained, arm, 1)
            if in_battle:
                add(self.state.forces[1 - unit.side].turn_losses.caused, arm, 1)
        return steps

    def bury(self, units: Iterable[Unit], *, witnessed: bool = False) -> None:
        """Remove the units that have no steps left, and whatever they had with them."""
        for unit in list(units):
            if unit.strength or unit.id not in self.state.forces[unit.side].units:
                continue
            with_it = [
                *self.living(unit.side, [*self.formation(unit).reserves, *unit.cargo]),
                *list(self.with_reserves([unit]))[1:],
            ]
            self.remove(unit)
            audience = SIDES if witnessed else (unit.side,)
            self.events.append(Event("destroyed", unit.side, {"unit": self.name(unit)}, audience))
            for one in with_it:
                self.hurt([one], one.strength, in_battle=False)
            self.bury(with_it)

    def _lift(self, unit: Unit) -> None:
        self.stacks[unit.at] = [one for one in self.stacks[unit.at] if one is not unit]


def by_hex(units: Iterable[Unit]) -> defaultdict[Hex, list[Unit]]:
    found = defaultdict(list)
    for unit in units:
        found[unit.at].append(unit)
    return found


def add(tally: dict[Arm, int], arm: Arm, steps: int) -> None:
    tally[arm] = tally.get(arm, 0) + steps
