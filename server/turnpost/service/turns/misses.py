"""What became of a step for the seats that didn't commit, so that their next mail can say."""

from collections.abc import Mapping

from turnpost.engine import Phase
from turnpost.engine.inputs import Orders, Rewind
from turnpost.engine.journal import Entry
from turnpost.service.games import open_step
from turnpost.store.game import Game, Seat
from turnpost.store.order_lists import StoredList


def note(
    game: Game, before: Phase | None, entry: Entry, lists: Mapping[int, StoredList]
) -> list[Seat]:
    """Gives the seats that this step, or an earlier one of its span, went on without."""
    if isinstance(entry.input, Rewind):
        for seat in game.seats:
            seat.missed = None
    absent = []
    for number in before.actors if before and isinstance(entry.input, Orders) else ():
        seat, own = game.seats[number], lists.get(number)
        if seat.bot or (own and own.committed_at):
            seat.missed = None
            continue
        assert before is not None
        absent.append(seat)
        how = _how(game, seat, played=entry.acted[number] == entry.step)
        missed = {"turn": before.turn, "how": how, "late": seat.overdue}
        # A draft can stand in only for the first step of a span, and that is what counts.
        first = seat.missed if seat.missed and seat.missed["turn"] == before.turn else missed
        seat.missed = {**first, "entry": entry.number}
    return [seat for seat in game.seats if seat.missed and (seat.overdue or seat in absent)]


def _how(game: Game, seat: Seat, played: bool) -> str:
    clock = open_step.clock_of(game)
    if not played:
        return "skipped"
    # A draft that is played is no miss.
    by_bot = clock and clock.on_timeout == "bot" and seat.overdue and seat.misses
    return "bot" if by_bot else "draft"
