"""The position as text."""

from collections.abc import Iterator, Sequence

from turnpost.rules.relay import sides
from turnpost.rules.relay.models import View
from turnpost.rules.relay.narrating import size_of
from turnpost.saves import title_of


def describe(view: View, names: Sequence[str]) -> str:
    if view.to_move is None or view.next is None:
        lines = ["The game is over."]
    else:
        # Where saves are read, the next one says who follows.
        then = "" if view.sides else f", then {names[view.next]}"
        lines = [f"Turn {view.turn}: {names[view.to_move]} to move{then}."]
    if file := view.file:
        lines.append(f"The file is {file.name} ({size_of(file.size)}), from {names[file.sender]}.")
        lines += [f"  {line}" for line in file.note.splitlines()]
    else:
        lines.append("Nobody has sent a file yet.")
    return "\n".join([*lines, *_the_save(view, names), *_the_sides(view, names)])


def _the_save(view: View, names: Sequence[str]) -> Iterator[str]:
    if not (view.saves and view.file and (save := view.file.save)):
        return
    yield f"It is turn {save.turn} of {title_of(save.game)}, and waits for {save.awaited}."
    owner = sides.owner(view.saves, save)
    if view.to_move is not None and owner is not None and owner != view.to_move:
        yield (
            f"That is {names[owner]}'s side. {names[view.to_move]} must first end its turn in the "
            "game, or give it to the computer."
        )


def _the_sides(view: View, names: Sequence[str]) -> Iterator[str]:
    if not (view.saves and view.sides):
        return
    yield "The sides:"
    for side, seat in zip(view.sides, view.saves.seats, strict=True):
        yield f"  {side}" if seat is None else f"  {side}, played by {names[seat]}"
    if view.to_move is not None:
        yield "If yours is wrong, correct it at your move with the order `side NAME`."
