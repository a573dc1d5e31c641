"""The screen as text."""

from collections.abc import Iterator

from turnpost.rules.battle.narrating import victory
from turnpost.rules.battle.options import SIDES
from turnpost.rules.battle.state import FactionView, View


def headline(view: View) -> str:
    if view.phase == "finished":
        return "The game is over"
    if view.phase == "setup":
        return f"Battle {view.battle}: setting up"
    result = "ready to fight" if view.phase == "rolling" else victory(view.victor)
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
