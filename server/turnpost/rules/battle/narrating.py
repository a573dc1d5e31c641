"""A sentence for each event."""

from typing import Any

from turnpost.engine import Report
from turnpost.rules.battle.options import SIDES


def narrate(report: Report) -> str:
    data = report.data
    match report.kind:
        case "place":
            where = f"took the {data['side']} side" if data["side"] else "went back to the pool"
            return f"{data['faction']} {where}."
        case "start":
            left, right = (" and ".join(data[side]) for side in SIDES)
            return f"Battle {data['battle']} began: {left} on the left, {right} on the right."
        case "set_die":
            return f"The GM set the {data['side']} die to {data['value']}."
        case "fight":
            left, right = (f"{s} {data[s]['strength']} (die {data[s]['die']})" for s in SIDES)
            return f"Round {data['round']}, {left} against {right}: {victory(data['victor'])}."
        case "casualties":
            return _casualties(data)
        case "next":
            return f"Round {data['round']} began."
    lost = ", ".join(f"{unit['name']} of {unit['faction']}" for unit in data["deleted"])
    return f"Battle {data['battle']} ended, with the loss of {lost or 'no units'}."


def victory(victor: str | None) -> str:
    return f"the {victor} side won" if victor else "no victor"


def _casualties(data: dict[str, Any]) -> str:
    hit = [
        f"{unit['name']} {unit['taken']} ({unit['hits']} in all)"
        for unit in data["units"]
        if unit["taken"]
    ]
    return f"{data['faction']} took " + (f"hits: {', '.join(hit)}." if hit else "no hits.")
