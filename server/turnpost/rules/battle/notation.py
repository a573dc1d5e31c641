"""The GM's orders as lines of text."""

import re

from rapidfuzz.distance import OSA

from turnpost.engine import NameIndex, Problem
from turnpost.engine.order_parsing import tidy
from turnpost.rules.battle.orders import Order, Place, Press, SetDie
from turnpost.rules.battle.state import View

# What may follow each button's verb, as on the screen's own labels.
_LABELS = {
    "start": ("", "battle", "the battle"),
    "fight": ("", "round"),
    "next": ("", "round"),
    "stop": ("", "battle", "the battle"),
    "finish": ("", "game", "the game"),
}
VERBS = ("place", "set", "set_die", *_LABELS)

_SIDE = re.compile(r"[,:]? (left|right|pool)(?: side)?$")
_LEAD_IN = re.compile(r" (?:->|(?:back )?(?:on|to|in)(?: the)?)$")
_DIE = re.compile(r"(?:the )?(?:die )?(left|right)(?: die)?(?: to | -> | ?[=:] ?| )(-?\d+)")


def parse(view: View, line: str) -> Order | Problem | None:
    verb, _, rest = line.lower().partition(" ")
    rest = rest.rstrip(".!")
    if verb == "place":
        return _place(view, rest)
    if verb not in _LABELS:
        return _set_die(verb, rest)
    if rest in _LABELS[verb]:
        return Press.model_validate({"type": verb})
    mistyped = any(OSA.distance(rest, label) <= 1 for label in _LABELS[verb])
    if mistyped or rest.isdecimal() or rest.strip(",;").rpartition(" ")[2] in _LABELS:
        return Problem("bad_order", f"write `{verb}` alone on its line")
    return None


def _place(view: View, rest: str) -> Place | Problem | None:
    known = NameIndex("faction", ((tidy(one.name), one.name) for one in view.factions))
    if not (side := _SIDE.search(rest)):
        if rest and rest not in known and rest.rpartition(" ")[0] not in known:
            return None
        return Problem("bad_order", "write `place FACTION left`, `right` or `pool`")
    name = tidy(rest[: side.start()])
    found = known.find(name if name in known else _LEAD_IN.sub("", name))
    if isinstance(found, Problem):
        return found
    return Place.model_validate({"faction": found, "side": None if side[1] == "pool" else side[1]})


def _set_die(verb: str, rest: str) -> SetDie | Problem | None:
    if found := _DIE.fullmatch(rest):
        return SetDie.model_validate({"side": found[1], "value": int(found[2])})
    if verb == "set" and not re.fullmatch(r"(?:die|left|right)\b.*|(?:\w+ )?\d*", rest):
        return None
    return Problem("bad_order", "write `set left 17` or `set right 17`, with a value from 1 to 20")


def write(order: Order) -> str:
    match order:
        case Place():
            return f"place {order.faction} {order.side or 'pool'}"
        case SetDie():
            return f"set {order.side} {order.value}"
    return order.type
