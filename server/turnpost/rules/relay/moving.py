"""Where the move goes next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from turnpost.engine import Event, FileOrder, seat_ref
from turnpost.rules.relay import checks, sides
from turnpost.rules.relay.models import Next, Options, Order, Side, State, Winners


@dataclass
class Round:
    """Changes the state that it is given."""

    state: State
    options: Options
    seats: int

    @property
    def playing(self) -> list[int]:
        return [seat for seat in range(self.seats) if seat not in self.state.out]

    def first_playing(self, start: int) -> int:
        return min(self.playing, key=lambda seat: (seat < start, seat))

    def play(self, orders: Sequence[Order]) -> list[Event]:
        if not orders:
            return self.pass_on()
        state, sender = self.state, self.state.to_move
        corrections, file = self._correct_sides(orders), checks.file_in(orders)
        overruled = self._follow(file) if file else []
        state.fresh = file is not None
        state.overruled_by = sender if corrections or overruled else None
        state.winners = winners_in(orders)
        claims = self._route(orders) if state.winners is None else []
        if file is None:
            return [*corrections, self._passed(sender), *claims]
        to = seat_ref(state.to_move) if state.winners is None else None
        data = {"name": file.name, "size": file.size, "note": file.note, "to": to}
        return [*corrections, Event("upload", sender, data), *overruled, *claims]

    def pass_on(self) -> list[Event]:
        skipped = self.state.to_move
        self.state.fresh, self.state.overruled_by = False, None
        self._hand_to(skipped + 1)
        return [self._passed(skipped)]

    def _correct_sides(self, orders: Sequence[Order]) -> list[Event]:
        state, seat = self.state, self.state.to_move
        if state.saves is None or not any(isinstance(order, Side) for order in orders):
            return []
        state.saves = sides.corrected(state.saves, seat, orders)
        data = {"sides": sides.sides_of(state.saves, seat)}
        return [Event("side_corrected", seat, data, logged=True)]

    def _follow(self, file: FileOrder) -> list[Event]:
        """Take the file as the game's. Gives an event if its sender overruled the reader."""
        state, sender = self.state, self.state.to_move
        state.file, state.sender = file, sender
        if state.saves is None:
            return []
        reading = sides.reading_of(file)
        fault = sides.fault(state.saves, sender, reading)
        state.saves = sides.following(state.saves, self.options.game, reading)
        return [Event("anyway", sender, {"fault": fault.code}, logged=True)] if fault else []

    def _route(self, orders: Sequence[Order]) -> list[Event]:
        """Gives an event if the seat that gets the file also gets its side."""
        state, saves, sender = self.state, self.state.saves, self.state.to_move
        save = sides.save_of(state.file)
        owner = sides.owner(saves, save) if saves else None
        named = next((order.seat for order in orders if isinstance(order, Next)), None)
        if named is not None:
            self._hand_to(named)
            return []
        self._hand_to(owner if owner in self.playing and owner != sender else sender + 1)
        if not (saves and save and save == saves.last) or checks.is_anyway(orders):
            return []
        if save.waits_for is None or owner is not None:
            return []
        state.saves = sides.claimed(saves, state.to_move, save.waits_for)
        return [Event("side", state.to_move, {"side": save.sides[save.waits_for]})]

    def _hand_to(self, seat: int) -> None:
        """A round is over whenever the move doesn't go further down the list."""
        receiver = self.first_playing(seat)
        self.state.turn += receiver <= self.state.to_move
        self.state.to_move = receiver

    def _passed(self, seat: int) -> Event:
        data: dict[str, Any] = {"to": seat_ref(self.state.to_move)}
        if (save := sides.save_of(self.state.file)) and save.waits_for is not None:
            data["waits_for"] = save.sides[save.waits_for]
        return Event("pass_on", seat, data)


def winners_in(orders: Sequence[Order]) -> list[int] | None:
    endings = [order for order in orders if isinstance(order, Winners)]
    return sorted({seat for ending in endings for seat in ending.seats}) if endings else None
