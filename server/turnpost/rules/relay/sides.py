"""What the saves say of a game: which of them fit it, and which seat plays which side."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from turnpost.engine import FileOrder, Problem
from turnpost.rules.relay.models import AUTO, Order, Saves, Side, View
from turnpost.saves import CutShort, Reading, Save, title_of

_READING: TypeAdapter[Reading | None] = TypeAdapter(Reading | None)


def reading_of(file: FileOrder) -> Reading | None:
    return _READING.validate_python(file.found)


def save_of(file: FileOrder | None) -> Save | None:
    reading = file and reading_of(file)
    return reading if isinstance(reading, Save) else None


def refusal(view: View, reading: Reading | None) -> Problem | None:
    """Why the seat to move may not send a file that reads so, if there is a reason."""
    if view.saves is None or view.to_move is None:
        return None
    return fault(view.saves, view.to_move, reading)


def fault(saves: Saves, sender: int, reading: Reading | None) -> Problem | None:
    if saves.game not in (AUTO, reading and reading.game):
        found = f"a save of {title_of(reading.game)}" if reading else "not a save that can be read"
        message = f"this file is {found}, and the game is one of {title_of(saves.game)}"
        return Problem("save_of_another_kind", message)
    if isinstance(reading, CutShort):
        message = "this save is cut short: let the game finish writing it, or save again"
        return Problem("save_cut_short", message)
    if reading is None or saves.last is None:
        return None
    if reading.sides != saves.last.sides:
        theirs, ours = ", ".join(reading.sides), ", ".join(saves.last.sides)
        message = f"this save is from another game: its sides are {theirs}, and not {ours}"
        return Problem("save_of_another_game", message)
    if reading.turn < saves.last.turn:
        now = f"the game is in turn {saves.last.turn}"
        message = f"this save is from an earlier turn: it is of turn {reading.turn}, and {now}"
        return Problem("save_of_an_earlier_turn", message)
    if owner(saves, reading) == sender:
        message = "this save is still your turn: end it in the game, and save again"
        return Problem("save_still_your_turn", message)
    return None


def owner(saves: Saves, save: Save | None) -> int | None:
    """The seat whose side that save waits for."""
    if save is None or save.waits_for is None or not saves.last or save.sides != saves.last.sides:
        return None
    return saves.seats[save.waits_for]


def sides_of(saves: Saves | None, seat: int) -> list[str]:
    if saves is None or saves.last is None:
        return []
    return [side for side, its in zip(saves.last.sides, saves.seats, strict=True) if its == seat]


def corrected(saves: Saves, seat: int, orders: Sequence[Order]) -> Saves:
    """With the sides that the orders name, and no others, as the seat's."""
    named = {order.name for order in orders if isinstance(order, Side)}
    if not named or saves.last is None:
        return saves
    seats = [
        seat if side in named else None if its == seat else its
        for side, its in zip(saves.last.sides, saves.seats, strict=True)
    ]
    return saves.model_copy(update={"seats": seats})


def claimed(saves: Saves, seat: int, side: int) -> Saves:
    return saves.model_copy(update={"seats": [*saves.seats[:side], seat, *saves.seats[side + 1 :]]})


def following(saves: Saves, option: str, reading: Reading | None) -> Saves | None:
    """Once that file has gone on. None if it was the first, and shows that no reader will help."""
    if reading is None:
        return None if saves.game == AUTO else saves
    if isinstance(reading, CutShort) or option not in (AUTO, reading.game):
        return saves
    same_game = saves.last is not None and saves.last.sides == reading.sides
    seats = saves.seats if same_game else [None] * len(reading.sides)
    return Saves(game=reading.game, last=reading, seats=seats)
