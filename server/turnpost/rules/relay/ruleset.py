"""The rule set. The server keeps the bytes; these rules only say where they go."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from turnpost.engine import (
    Dice,
    Event,
    FileOrder,
    GameOver,
    Outcome,
    Phase,
    Problem,
    ProposedEnd,
    Report,
    RuleSet,
    Submission,
    seat_ref,
)
from turnpost.rules.relay import checks, describing, models, narrating
from turnpost.rules.relay.models import FileView, Next, Options, Order, State, View, Winners
from turnpost.rules.relay.notation import IDIOMS, Notation


class Relay(RuleSet[Options, State, View, Order]):
    name = "relay"
    quick_below = 100_000
    title = "Relay"
    summary = "Pass the save file of any game round the table, one seat after another."
    seat_range = (2, models.MAX_SEATS)
    passes_files = shares_files = True
    verbs = ("next", "winners")
    idioms = IDIOMS
    examples = ("next NAME", "winners NAME, NAME", "winners none")
    help_folder = Path(__file__).with_name("help")
    page_texts: ClassVar[Mapping[str, str]] = {
        "no_file": "The file comes to you when it is your move.",
        "take_back": "Your file is passed on. "
        "You may take it back until the next seat has sent theirs.",
    }
    endings: ClassVar[Mapping[str, str]] = {
        "victory": "The winners were named with the last file.",
        "draw": "The last file came with the word that nobody won.",
    }
    options_type, state_type, view_type, order_type = Options, State, View, Order

    def can_skip(self) -> bool:
        """With two seats, a skip would only hand the sender its own file back."""
        return len(self.seats) > 2

    def setup(self, dice: Dice) -> Outcome[State]:
        return Outcome(State())

    def phase(self, state: State) -> Phase | GameOver:
        out = tuple(state.out)
        if state.winners is not None:
            reason = "victory" if state.winners else "draw"
            return GameOver(state.turn, tuple(state.winners), reason, out)
        return Phase(
            "move",
            state.turn,
            (state.to_move,),
            out,
            tell=tuple(self._playing(state)) if state.fresh and self.options.copy_to_all else (),
            immediate=True,
            takes_file=True,
            may_take_back=state.sender if state.fresh else None,
        )

    def proposed_end(
        self, state: State, seat: int, orders: Sequence[Order]
    ) -> ProposedEnd[Order] | None:
        """To name one's only opponent is to concede, which needs nobody's consent."""
        winners = _winners(orders)
        opponents = [other for other in self._playing(state) if other != seat]
        if winners is None or (winners == opponents and len(opponents) == 1):
            return None
        return ProposedEnd(winners, [order for order in orders if not isinstance(order, Winners)])

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        sender = state.to_move
        orders = submissions[sender].orders if sender in submissions else ()
        file = next((order for order in orders if isinstance(order, FileOrder)), None)
        if file is None:
            return self._pass_on(state)
        state.file, state.sender, state.fresh = file, sender, True
        state.winners = _winners(orders)
        if state.winners is None:
            named = (order.seat for order in orders if isinstance(order, Next))
            self._hand_to(state, next(named, sender + 1))
        to = seat_ref(state.to_move) if state.winners is None else None
        data = {"name": file.name, "size": file.size, "note": file.note, "to": to}
        return Outcome(state, [Event("upload", sender, data)])

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        state.out.append(seat)
        state.fresh = False
        if len(playing := self._playing(state)) == 1:
            state.winners = playing
        elif seat == state.to_move:
            return self._pass_on(state)
        return Outcome(state)

    def end(self, state: State) -> Outcome[State]:
        state.winners = []
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        shown = None
        if (file := state.file) and state.sender is not None:
            shown = FileView(name=file.name, size=file.size, sender=state.sender, note=file.note)
        over = state.winners is not None
        return View(
            turn=state.turn,
            to_move=None if over else state.to_move,
            next=None if over else self._first_playing(state, state.to_move + 1),
            playing=self._playing(state),
            file=shown,
        )

    def file(self, state: State, seat: int) -> FileOrder | None:
        open_to_all = self.options.copy_to_all or state.winners is not None
        return state.file if open_to_all or seat in (state.to_move, state.sender) else None

    def check(self, view: View, orders: Sequence[Order]) -> list[Problem]:
        return checks.check(view, orders, self.names)

    def parse(self, view: View, line: str) -> Order | Problem | None:
        found = self._notation.parse(line)
        # Not in `check`, since older games that did this must still replay.
        kept = view.file is not None and view.file.sender == view.to_move
        if kept and found == Next(seat=view.to_move or 0):
            return Problem("kept_twice", "you sent the last file too, so name another seat")
        return found

    def order_names(self, view: View) -> Iterable[str]:
        return self.names

    def example_orders(self, view: View) -> Iterable[Iterable[Order]]:
        others = [seat for seat in view.playing if seat != view.to_move]
        yield (Next(seat=seat) for seat in others)
        yield (Winners(seats=[seat]) for seat in others)
        yield [Winners(seats=[])]

    def write(self, view: View, order: Order) -> str:
        match order:
            case Next():
                return f"next {self.names[order.seat]}"
            case Winners():
                return self._notation.winners([self.names[seat] for seat in order.seats])
        # A file can't be typed, so its line is a comment.
        return f"# {order.name}"

    def describe(self, view: View) -> str:
        return describing.describe(view, self.names)

    def narrate(self, report: Report) -> str:
        return narrating.narrate(report)

    @cached_property
    def _notation(self) -> Notation:
        return Notation(self.names)

    def _playing(self, state: State) -> list[int]:
        return [seat for seat in range(len(self.seats)) if seat not in state.out]

    def _first_playing(self, state: State, start: int) -> int:
        return min(self._playing(state), key=lambda seat: (seat < start, seat))

    def _hand_to(self, state: State, seat: int) -> None:
        """A round is over whenever the move doesn't go further down the list."""
        receiver = self._first_playing(state, seat)
        state.turn += receiver <= state.to_move
        state.to_move = receiver

    def _pass_on(self, state: State) -> Outcome[State]:
        skipped, state.fresh = state.to_move, False
        self._hand_to(state, skipped + 1)
        return Outcome(state, [Event("pass_on", skipped, {"to": seat_ref(state.to_move)})])


def _winners(orders: Sequence[Order]) -> list[int] | None:
    endings = [order for order in orders if isinstance(order, Winners)]
    return sorted({seat for ending in endings for seat in ending.seats}) if endings else None
