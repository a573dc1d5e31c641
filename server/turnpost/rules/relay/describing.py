"""The position as text."""

from collections.abc import Sequence

from turnpost.rules.relay.models import View
from turnpost.rules.relay.narrating import size_of


def describe(view: View, names: Sequence[str]) -> str:
    if view.to_move is None or view.next is None:
        lines = ["The game is over."]
    else:
        lines = [f"Turn {view.turn}: {names[view.to_move]} to move, then {names[view.next]}."]
    if file := view.file:
        lines.append(f"The file is {file.name} ({size_of(file.size)}), from {names[file.sender]}.")
        lines += [f"  {line}" for line in file.note.splitlines()]
    else:
        lines.append("Nobody has sent a file yet.")
    return "\n".join(lines)
