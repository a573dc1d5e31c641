"""A sentence for each event."""

from turnpost.engine import Report
from turnpost.engine.words import count_of, listed

_FAULTS = {
    "save_of_another_kind": "not to be a save of this kind of game",
    "save_cut_short": "to be cut short",
    "save_of_another_game": "to be from another game",
    "save_of_an_earlier_turn": "to be from an earlier turn",
    "save_still_your_turn": "still to be their own turn",
}


def narrate(report: Report) -> str:
    data = report.data
    match report.kind:
        case "pass_on":
            still = f" The file still waits for {data['waits_for']}." if "waits_for" in data else ""
            return f"The move passed from {report.seat} to {data['to']}.{still}"
        case "side":
            return f"{report.seat} plays {data['side']}."
        case "side_corrected":
            return f"{report.seat} corrected their side, and plays {listed(data['sides'])}."
        case "anyway":
            return f"{report.seat} sent the file anyway, though it seems {_FAULTS[data['fault']]}."
    to = f"to {data['to']}" if data["to"] else "as the last file"
    note = f", with the note “{' '.join(data['note'].split())}”" if data["note"] else ""
    return f"{report.seat} sent {data['name']} ({size_of(data['size'])}) {to}{note}."


def size_of(size: int) -> str:
    for unit, name in ((10**6, "MB"), (10**3, "kB")):
        if size >= unit:
            return f"{size / unit:.1f} {name}"
    return count_of(size, "byte")
