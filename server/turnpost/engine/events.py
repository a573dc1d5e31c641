"""What happened, and who may know."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from turnpost.engine.orders import FileOrder

State = TypeVar("State")

_SEAT_REF = "$seat"


def seat_ref(seat: int) -> dict[str, int]:
    """Stands for a seat anywhere in an event's data. Readers get the seat's name."""
    return {_SEAT_REF: seat}


@dataclass(frozen=True)
class Glimpse:
    """The part of an event that some other seats can make out."""

    audience: tuple[int, ...]
    seat: int | None
    data: dict[str, Any]
    kind: str | None = None
    """Where the event's own kind would say too much."""


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int | None = None
    data: dict[str, Any] = field(default_factory=dict)
    """Plain JSON, with `seat_ref` for seats."""
    audience: tuple[int, ...] | None = None
    """The seats that see all of it; None for everyone."""
    glimpses: tuple[Glimpse, ...] = ()
    routine: bool = False
    """Listed in reports, but not worth a line in a mail."""
    logged: bool = False
    """A seat overruled something, so the game's log shows this too. Only for what all may see."""
    wording: dict[str, Any] | None = None
    """Like `data`, but only for the event's sentence. No chain or record holds it."""
    wording_audience: tuple[int, ...] | None = None
    """Of the seats that see any of the event, those that get its `wording`; None for all."""

    def seen_by(self, seat: int | None, names: list[str]) -> "Report | None":
        """What `seat` may know of this. For None, all of it."""
        seen: Event | Glimpse | None = self
        if seat is not None and self.audience is not None and seat not in self.audience:
            seen = next((glimpse for glimpse in self.glimpses if seat in glimpse.audience), None)
        if seen is None:
            return None
        name = None if seen.seat is None else names[seen.seat]
        told = seat is None or self.wording_audience is None or seat in self.wording_audience
        wording = _with_names(self.wording, names) if self.wording and told else {}
        data = _with_names(seen.data, names)
        return Report(seen.kind or self.kind, name, data, self.routine, wording)


@dataclass(frozen=True)
class Report:
    """An event as one seat knows it, with names for seats."""

    kind: str
    seat: str | None
    data: dict[str, Any]
    routine: bool = False
    wording: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SeatFile:
    """A file that the rules make for one seat."""

    seat: int
    name: str
    data: bytes

    def reference(self) -> FileOrder:
        """Keep it in the state, where the chain covers it, and give it from `RuleSet.file`."""
        digest = hashlib.sha256(self.data).hexdigest()
        return FileOrder(digest=digest, name=self.name, size=len(self.data))


@dataclass(frozen=True)
class Outcome(Generic[State]):
    state: State
    events: list[Event] = field(default_factory=list)
    files: Sequence[SeatFile] = ()


def _with_names(data: Any, names: list[str]) -> Any:
    if isinstance(data, dict):
        if len(data) == 1 and isinstance(data.get(_SEAT_REF), int):
            return names[data[_SEAT_REF]]
        return {key: _with_names(value, names) for key, value in data.items()}
    if isinstance(data, (list, tuple)):
        return [_with_names(item, names) for item in data]
    return data
