"""A game while a step resolves: its state, its dice and the events so far."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from turnpost.engine import Dice, Event, Glimpse
from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.state import Regime, Sighting, State, Unit, Works

MAX_HISTORY = 100

Data = dict[str, Any]
Lookouts = tuple[tuple[Hex, int], ...]
"""Where a regime's units stand, and the recon of each."""


@dataclass
class Position:
    """All that is needed to look at a game."""

    atlases: Mapping[str | None, Atlas]
    """By chapter; None is the scenario that the game was made with."""
    seats: int
    state: State
    watches: dict[int, tuple[Lookouts, dict[Hex, int]]] = field(default_factory=dict, kw_only=True)
    """Each regime's recon, kept until its units change."""

    @property
    def atlas(self) -> Atlas:
        return self.atlases[self.state.chapter]

    @property
    def active(self) -> Regime:
        return self.state.regimes[self.state.active]

    @property
    def everyone(self) -> range:
        return range(len(self.state.regimes))

    @property
    def seated(self) -> list[int]:
        """Each seat's regime."""
        return self.atlas.scenario.playable[: self.seats]

    @property
    def out(self) -> tuple[int, ...]:
        """The seats that have left or lost."""
        return tuple(seat for seat, regime in enumerate(self.seated) if not self.can_win(regime))

    def seat_of(self, regime: int) -> int | None:
        seated = self.seated
        return seated.index(regime) if regime in seated else None

    def is_computer(self, regime: int) -> bool:
        return self.seat_of(regime) in (None, *self.state.left)

    def can_win(self, regime: int) -> bool:
        return not (self.state.regimes[regime].defeated or self.seat_of(regime) in self.state.left)

    def at_war(self, one: int, other: int | None) -> bool:
        return other is not None and self.state.regimes[one].stances[other] == "war"

    def allied(self, one: int, other: int | None) -> bool:
        return other is not None and self.state.regimes[one].stances[other] == "alliance"

    def uber_of(self, regime: int) -> int | None:
        """A regime looks after itself once its uber-regime is defeated or no longer an ally."""
        name = self.atlas.scenario.regimes[regime].uber
        if name is None:
            return None
        uber = self.atlas.names.index(name)
        return uber if self.allied(regime, uber) and not self.state.regimes[uber].defeated else None

    def unters_of(self, regime: int) -> list[int]:
        return [
            other
            for other in self.everyone
            if self.uber_of(other) == regime and not self.state.regimes[other].defeated
        ]

    def in_care(self) -> list[int]:
        """The regimes whose upkeep is being run."""
        return [self.state.active, *self.state.wards]

    def owner(self, at: Hex) -> int | None:
        return self.atlas.owner(self.state.owners, at)

    def works_of(self, regime: int) -> list[Works]:
        return [works for at, works in self.state.works.items() if self.owner(at) == regime]

    def all_units(self) -> Iterator[tuple[int, Unit]]:
        for number, regime in enumerate(self.state.regimes):
            for unit in regime.units.values():
                yield number, unit

    def enemies_at(self, regime: int, at: Hex) -> list[tuple[int, Unit]]:
        return [
            (other, unit)
            for other, unit in self.all_units()
            if unit.at == at and self.at_war(regime, other)
        ]

    def barred(self, regime: int) -> set[Hex]:
        """The hexes on which anyone but an ally stands, seen or not."""
        stances = self.state.regimes[regime].stances
        return {unit.at for other, unit in self.all_units() if stances[other] != "alliance"}


@dataclass
class Game(Position):
    dice: Dice
    events: list[Event] = field(default_factory=list)

    def announce(self, kind: str, regime: int | None, data: Data, *, routine: bool = False) -> None:
        """An event for every seat."""
        seat = None if regime is None else self.seat_of(regime)
        self.events.append(Event(kind, seat, self._of(regime, data), routine=routine))

    def tell(
        self,
        kind: str,
        regime: int,
        data: Data,
        glimpses: Mapping[int, Data] | None = None,
        *,
        routine: bool = False,
    ) -> None:
        """An event for one regime, of which each other regime in `glimpses` makes out a part."""
        seat = self.seat_of(regime)
        parts = tuple(
            Glimpse((onlooker,), seat, self._of(regime, part))
            for other, part in (glimpses or {}).items()
            if (onlooker := self.seat_of(other)) is not None
        )
        audience = () if seat is None else (seat,)
        self.events.append(Event(kind, seat, self._of(regime, data), audience, parts, routine))

    def remember(self, witness: int, kind: str, regime: int, at: Hex) -> None:
        history = self.state.regimes[witness].history
        history.append(Sighting(kind, self.atlas.names[regime], at))
        del history[:-MAX_HISTORY]

    def _of(self, regime: int | None, data: Data) -> Data:
        return {"regime": None if regime is None else self.atlas.names[regime], **data}
