"""Orders as lines of text."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError
from rapidfuzz import fuzz, process

from turnpost.engine import Problem, Refusal
from turnpost.engine.order_parsing import MAX_LINE, tidy
from turnpost.engine.words import count_of
from turnpost.rules.front.orders import (
    AssignReserve,
    Attack,
    EndPhase,
    Mission,
    Move,
    Order,
    Place,
    Replace,
)
from turnpost.rules.front.tables import MISSIONS, MissionName
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import View
from turnpost.rules.hexes.faults import refuse
from turnpost.rules.hexes.geometry import Hex, hex_name, parse_hex

T = TypeVar("T")

_FORMS = {
    "move": "move UNIT -> HEX",
    "attack": "attack HEX with UNIT, UNIT",
    "fly": "fly UNIT: MISSION HEX",
    "sail": "sail UNIT: MISSION HEX",
    "assign": "assign RESERVE to UNIT",
    "replace": "replace 2 steps in UNIT",
    "place": "place UNIT at HEX",
    "end": "end phase",
}
VERBS = tuple(_FORMS)

_MISSION_WORDS: dict[str, MissionName] = {
    "reconnoitre": "recon",
    "reconnoiter": "recon",
    "land": "transport",
    **{name.replace("_", " "): name for names in MISSIONS.values() for name in names},
}
_ANY_MISSION = "|".join(words.replace(" ", "[ _-]") for words in _MISSION_WORDS)
_TO = " (?:->|to|at|in|into) "
_MISSION = rf"(?: ?[:,] ?| -> | to | )({_ANY_MISSION}):?(?: (?:->|to|at|in|on|over))? "
_BETWEEN_NAMES = re.compile(rf"[,:]|\b(?:to|at|in|into|with|and|{_ANY_MISSION})\b", re.I)
_CLOSING = ".!;, "


def parse(theatre: Theatre, view: View, line: str) -> Order | Problem | None:
    verb, _, rest = line.partition(" ")
    verb = verb.casefold()
    if verb == "end":
        return _end(view, rest.casefold().rstrip(_CLOSING))
    reader = _Reader(theatre, view, verb)
    try:
        return reader.order(rest)
    except Refusal as refusal:
        return refusal.problems[0] if reader.is_attempt(rest) else None


def names(view: View) -> list[str]:
    return [*view.names.values(), *(city.name for city in view.cities)]


def _end(view: View, rest: str) -> EndPhase | Problem | None:
    named = rest.removeprefix("of ").removeprefix("the ").removeprefix("my ")
    # A list of the move phase may go on to end the combat phase too.
    phases = ("move", "combat") if view.phase == "move" else (view.phase,)
    if named == "phase" or named.removesuffix(" phase") in phases:
        return EndPhase()
    if (
        re.match(r"$|turn(?: \d+)?$|(phase|deploy|move|combat)", named)
        or fuzz.ratio(named, "phase") >= 75
    ):
        return Problem(
            "bad_order", f"write `end phase` alone on its line to end this {view.phase} phase"
        )
    return None


class _Reader:
    def __init__(self, theatre: Theatre, view: View, verb: str) -> None:
        self._theatre = theatre
        self._view = view
        self._verb = verb

    def order(self, rest: str) -> Order:
        unit, place = self._unit, self._place
        match self._verb:
            case "move":
                return self._split(
                    rest,
                    f"{_TO}| (?=[\\d(][\\d,.) ]{{2,}}$)",
                    lambda a, b: Move(unit=unit(a), to=place(b)),
                )
            case "attack":
                return self._split(rest, ":? with |: ", self._attack)
            case "assign":
                return self._split(rest, _TO, lambda a, b: AssignReserve(unit=unit(a), to=unit(b)))
            case "place":
                return self._split(rest, _TO, lambda a, b: Place(unit=unit(a), at=place(b)))
            case "replace":
                counted = re.fullmatch(r"(?i)(\d{1,6})(?: steps?)? (?:in|of|for|to|->) (.+)", rest)
                steps, name = (int(counted[1]), counted[2]) if counted else (1, rest)
                return Replace(unit=unit(name), steps=steps)
        return self._split(rest, _MISSION, self._mission)

    def is_attempt(self, rest: str) -> bool:
        """Whether a line that can't be read was meant as an order: it names a hex, unit or city."""
        hexes = map(parse_hex, re.findall(r"\d+(?:,\d+)?", rest))
        if re.search(r"->|#\d", rest) or any(at and at in self._theatre.grid for at in hexes):
            return True
        known = names(self._view)
        near = (
            process.extractOne(
                start, known, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=85
            )
            for part in _BETWEEN_NAMES.split(rest)[:6]
            for start in _openings(part)
        )
        return any(near)

    def _split(self, text: str, separator: str, read: Callable[..., T]) -> T:
        """Names may hold the separator too, so every place where it occurs is tried."""
        refusals: list[tuple[bool, Refusal]] = []
        pattern = re.compile(separator, re.I | re.ASCII)
        for start in range(len(text)):
            if (match := pattern.match(text, start)) and len(refusals) < 6:
                try:
                    return read(text[:start], *match.groups(), text[match.end() :])
                except Refusal as refusal:
                    refusals.append((not self._is_unit(text[:start]), refusal))
        if refusals:
            raise min(refusals, key=lambda one: one[0])[1]
        hint = f"write it like `{_FORMS[self._verb]}`"
        if self._verb in ("fly", "sail"):
            missions = MISSIONS["air" if self._verb == "fly" else "naval"]
            hint += f"; the missions are {', '.join(missions).replace('_', ' ')}"
        raise Refusal(Problem("bad_order", hint))

    def _attack(self, place: str, units: str) -> Attack:
        at = self._place(place)
        if match := re.fullmatch(
            r"(?i)(.+?)[,;]?(?: and)? (?:advance (\d{1,6})|no advance)[.!]?", units
        ):
            return Attack(at=at, units=self._units(match[1]), advance=int(match[2] or 0))
        return Attack(at=at, units=self._units(units))

    def _mission(self, name: str, words: str, place: str) -> Mission:
        unit, mission = self._unit(name), _MISSION_WORDS[re.sub("[_-]", " ", words.lower())]
        if not re.search("(?i) with ", place) or place in self._theatre.city_names:
            return Mission(unit=unit, mission=mission, at=self._place(place))
        return self._split(
            place,
            " with ",
            lambda at, cargo: Mission(
                unit=unit, mission=mission, at=self._place(at), cargo=self._units(cargo)
            ),
        )

    def _is_unit(self, name: str) -> bool:
        return name in self._view.unit_names or re.fullmatch(r"#\d+", name) is not None

    def _unit(self, name: str) -> int:
        names, bare = self._view.unit_names, name.strip(_CLOSING)
        # `#7` is always a number, and `7` only if no unit has that name.
        if re.fullmatch(r"#\d{1,6}" if bare in names else r"#?\d{1,6}", bare, re.ASCII):
            return int(bare.removeprefix("#"))
        return _found(names.find(name if name in names else bare))

    def _units(self, names: str) -> list[int]:
        if self._is_unit(names):
            return [self._unit(names)]
        return [
            self._unit(name)
            for part in re.split(r"[,;+]| (?=#\d)", names)
            for name in (
                [part] if self._is_unit(part) else re.split(r"(?i)(?:^| )(?:and|&)(?: |$)", part)
            )
            if name.strip(_CLOSING)
        ]

    def _place(self, name: str) -> Hex:
        cities, bare = self._theatre.city_names, name.strip(_CLOSING)
        if at := parse_hex(bare):
            return at
        if name not in cities and re.fullmatch(r"[\d ,.()]+", bare):
            refuse("bad_hex", f"{bare!r} is not a hex; write column 7, row 5 as 0705")
        return _found(cities.find(name if name in cities else bare))


def _openings(text: str) -> list[str]:
    words = text.split()[:5]
    return [" ".join(words[:count]) for count in range(1, len(words) + 1)]


def _found(thing: int | Problem) -> int:
    if isinstance(thing, Problem):
        raise Refusal(thing)
    return thing


def write(theatre: Theatre, view: View, order: Order) -> str:
    """With units' names, or with their numbers where the names wouldn't read back."""
    line = _line(view, order, lambda number: view.names.get(number, f"#{number}"))
    with suppress(ValidationError):
        if len(line) <= MAX_LINE and parse(theatre, view, tidy(line)) == order:
            return line
    return _line(view, order, lambda number: f"#{number}")


def _line(view: View, order: Order, name: Callable[[int], str]) -> str:
    match order:
        case Move():
            return f"move {name(order.unit)} -> {hex_name(order.to)}"
        case Attack():
            advance = "" if order.advance == 1 else f" advance {order.advance}"
            return f"attack {hex_name(order.at)} with {', '.join(map(name, order.units))}{advance}"
        case Mission():
            is_ship = any(unit.id == order.unit and unit.arm == "naval" for unit in view.units)
            task = f"{order.mission.replace('_', ' ')} {hex_name(order.at)}"
            cargo = f" with {', '.join(map(name, order.cargo))}" if order.cargo else ""
            return f"{'sail' if is_ship else 'fly'} {name(order.unit)}: {task}{cargo}"
        case AssignReserve():
            return f"assign {name(order.unit)} to {name(order.to)}"
        case Replace():
            return f"replace {count_of(order.steps, 'step')} in {name(order.unit)}"
        case Place():
            return f"place {name(order.unit)} at {hex_name(order.at)}"
        case EndPhase():
            return "end phase"
