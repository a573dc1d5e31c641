"""The position and the events in words."""

from collections.abc import Sequence

from turnpost.engine import Report
from turnpost.rules.relay.models import View


def describe(view: View, names: Sequence[str]) -> str:
    if view.to_move is None or view.next is None:
        lines = ["The game is over."]
    else:
        lines = [f"Turn {view.turn}: {names[view.to_move]} to move, then {names[view.next]}."]
    if file := view.file:
        lines.append(f"The file is {file.name} ({_size(file.size)}), from {names[file.sender]}.")
        lines += [f"  {line}" for line in file.note.splitlines()]
    else:
        lines.append("Nobody has sent a file yet.")
    return "\n".join(lines)


def narrate(report: Report) -> str:
    data = report.data
    if report.kind == "pass_on":
        return f"The move passed from {report.seat} to {data['to']}."
    to = f"to {data['to']}" if data["to"] else "as the last file"
    note = f", with the note “{' '.join(data['note'].split())}”" if data["note"] else ""
    return f"{report.seat} sent {data['name']} ({_size(data['size'])}) {to}{note}."


def _size(size: int) -> str:
    for unit, name in ((10**6, "MB"), (10**3, "kB")):
        if size >= unit:
            return f"{size / unit:.1f} {name}"
    return "1 byte" if size == 1 else f"{size} bytes"
