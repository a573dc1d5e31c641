"""The screen and its events in words."""

from collections.abc import Iterator
from typing import Any

from turnpost.engine import Report
from turnpost.rules.battle.options import SIDES
from turnpost.rules.battle.state import FactionView, View


def headline(view: View) -> str:
    if view.phase == "finished":
        return "The game is over"
    if view.phase == "setup":
        return f"Battle {view.battle}: setting up"
    result = "ready to fight" if view.phase == "rolling" else _victory(view.victor)
    return f"Battle {view.battle}, round {view.round}: {result}"


def describe(view: View) -> str:
    lines = [f"{headline(view)}."]
    for side in (*SIDES, None):
        factions = [faction for faction in view.factions if faction.side == side]
        if factions:
            figures = {"die": view.dice[side], "strength": view.strength[side]} if side else {}
            known = [f"{name} {value}" for name, value in figures.items() if value is not None]
            lines += ["", ", ".join([(side or "pool").capitalize(), *known])]
            lines += [line for faction in factions for line in _faction(faction)]
    if view.enabled:
        lines += ["", f"Enabled: {', '.join(view.enabled)}."]
    return "\n".join(lines)


def _faction(faction: FactionView) -> Iterator[str]:
    yield f"  {faction.name}: Order {faction.order_skill}, characters {faction.characters}"
    for unit in faction.units:
        rolled = "" if unit.roll is None else f", rolled {unit.roll}"
        figures = f"offence {unit.offense}, defence {unit.defense}, hits {unit.hits} of {unit.ht}"
        yield f"    {unit.name}: {figures}{rolled}"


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
            return f"Round {data['round']}, {left} against {right}: {_victory(data['victor'])}."
        case "casualties":
            return _casualties(data)
        case "next":
            return f"Round {data['round']} began."
    lost = ", ".join(f"{unit['name']} of {unit['faction']}" for unit in data["deleted"])
    return f"Battle {data['battle']} ended, with the loss of {lost or 'no units'}."


def _victory(victor: str | None) -> str:
    return f"the {victor} side won" if victor else "no victor"


def _casualties(data: dict[str, Any]) -> str:
    hit = [
        f"{unit['name']} {unit['taken']} ({unit['hits']} in all)"
        for unit in data["units"]
        if unit["taken"]
    ]
    return f"{data['faction']} took " + (f"hits: {', '.join(hit)}." if hit else "no hits.")
