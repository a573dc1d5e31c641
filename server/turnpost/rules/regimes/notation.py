"""Orders as lines of text.

Names may hold the little words that part an order, so a line is tried at each place where it could
be split. A line that names nothing in the game and has no order's shape is taken for chat.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from rapidfuzz.distance import OSA

from turnpost.engine import Problem, Refusal, fold
from turnpost.engine.text import shorten
from turnpost.rules.hexes.faults import refuse
from turnpost.rules.hexes.geometry import Hex, hex_name, parse_hex
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.checks import named
from turnpost.rules.regimes.orders import (
    Attack,
    ChangeHq,
    EndTurn,
    Move,
    Order,
    PlayCard,
    SetProduction,
    Transfer,
)
from turnpost.rules.regimes.scenario.values import POLITICAL, SUPPLY
from turnpost.rules.regimes.view import View

_FORMS = {
    "move": "move UNIT -> HEX",
    "attack": "attack HEX with UNIT, UNIT",
    "produce": "produce 60% supply, 40% TROOPS at LOCATION for HQ",
    "transfer": "transfer 10 TROOPS from HQ to UNIT by land",
    "assign": "assign UNIT to HQ",
    "play": "play CARD on HEX",
    "end": "end turn",
}
VERBS = tuple(_FORMS)

MAX_SPLITS = 4

_TO = "to|->"
_END = re.compile(r"(?:of )?(?:my |the )?(\w*)( \d+)?")
_ORDER_SHAPED = re.compile(r"->|\d{3}|\d ?[%,] ?\w|^\d")
_SHARE = re.compile(r"([0-9]{1,4}) ?%? ?(.+)|(.+?):? ([0-9]{1,4}) ?%?")
_NEXT_SHARE = re.compile(r",(?: and )?| and (?=[0-9])", re.IGNORECASE)
_LOAD = re.compile(r"([0-9]{1,9}) ?(.+)")
_BY = re.compile(r"(.+?)(?: by (land|rail|sea))?", re.IGNORECASE)


def write(order: Order) -> str:
    match order:
        case Move():
            return f"move {order.unit} -> {hex_name(order.to)}"
        case Attack():
            return f"attack {hex_name(order.at)}" + _if("with", ", ".join(order.units))
        case SetProduction():
            shares = ", ".join(f"{share}% {product}" for product, share in order.shares.items())
            return f"produce {shares} at {order.location}" + _if("for", order.hq)
        case Transfer():
            load = f"{order.count} {order.troops}"
            return f"transfer {load} from {order.source} -> {order.to} by {order.by}"
        case ChangeHq():
            return f"assign {order.unit} -> {order.hq or 'none'}"
        case PlayCard():
            return f"play {order.card}" + _if("on", hex_name(order.at) if order.at else order.unit)
        case EndTurn():
            return "end turn"


def parse(atlas: Atlas, view: View, line: str) -> Order | Problem | None:
    verb, _, rest = line.partition(" ")
    verb = verb.casefold()
    if verb == "end":
        return _end(rest.casefold().rstrip(".!; "))
    reader = _Reader(atlas, view)
    problems: list[Problem] = []
    # A full stop may be the end of a sentence, or of a name.
    for text in dict.fromkeys([rest.rstrip(".!; "), rest]):
        for reading in getattr(reader, verb)(text):
            try:
                order: Order = reading()
            except Refusal as refusal:
                problems += refusal.problems
            else:
                return order
    if not reader.is_attempt(rest):
        return None
    return problems[0] if problems else _usage(verb)


def names(atlas: Atlas, view: View) -> list[str]:
    return _Reader(atlas, view).names


def _end(rest: str) -> EndTurn | Problem | None:
    """A turn that is ended can't be had back, so a near miss is never taken for it."""
    found = _END.fullmatch(rest)
    if found and found[1] == "turn" and not found[2]:
        return EndTurn()
    if found and (found[1] in ("", "phase", "move") or OSA.distance(found[1], "turn") <= 1):
        return _usage("end")
    return None


def _usage(verb: str) -> Problem:
    return Problem("bad_order", f"write it like: {_FORMS[verb]}")


Readings = Iterator[Callable[[], Order]]


class _Reader:
    """For each verb, the ways in which the rest of a line might be read."""

    def __init__(self, atlas: Atlas, view: View) -> None:
        self.atlas = atlas
        self.units = [unit.name for unit in view.units]
        self.cards = {card.name: card for card in view.hand}
        self.products = [SUPPLY, POLITICAL, *atlas.troop_types]

    @property
    def names(self) -> list[str]:
        return [*self.units, *self.cards, *self.products, *self.atlas.location_names]

    def is_attempt(self, rest: str) -> bool:
        names, text = self.names, fold(rest)
        return (
            bool(_ORDER_SHAPED.search(rest))
            or any(text.startswith(name) or text.endswith(name) for name in map(fold, names))
            or any(_is_slip(rest, name) for name in names)
        )

    def move(self, text: str) -> Readings:
        for unit, to in [*_splits(text, _TO), *_splits(text, "")]:
            yield partial(self._move, unit, to)

    def attack(self, text: str) -> Readings:
        for at, units in [*_splits(text, "with"), (text, "")]:
            yield partial(self._attack, at, units)

    def produce(self, text: str) -> Readings:
        for shares, rest in _splits(text, "at|in"):
            for location, hq in [*_splits(rest, "for|->"), (rest, "")]:
                yield partial(self._produce, shares, location, hq)

    def transfer(self, text: str) -> Readings:
        for load, rest in _splits(text, "from"):
            for source, target in _splits(rest, _TO):
                yield partial(self._transfer, load, source, target)

    def assign(self, text: str) -> Readings:
        for unit, hq in _splits(text, _TO):
            yield partial(self._assign, unit, hq)

    def play(self, text: str) -> Readings:
        for card, target in [*_splits(text, "on|at|->"), (text, "")]:
            yield partial(self._play, card, target)

    def _move(self, unit: str, to: str) -> Move:
        return Move(unit=self._unit(unit), to=self._hex(to))

    def _attack(self, at: str, units: str) -> Attack:
        return Attack(at=self._hex(at), units=list(map(self._unit, _items(units, self.units))))

    def _produce(self, written: str, location: str, hq: str) -> SetProduction:
        shares: dict[str, int] = {}
        for item in filter(None, map(str.strip, _NEXT_SHARE.split(written))):
            found = _SHARE.fullmatch(item)
            name, share = (found[2] or found[3], found[1] or found[4]) if found else (item, 100)
            product = named("product", name, self.products)
            shares[product] = shares.get(product, 0) + int(share)
        place = named("location", location, self.atlas.location_names)
        return SetProduction(location=place, shares=shares, hq=self._unit(hq) if hq else None)

    def _transfer(self, load: str, source: str, target: str) -> Transfer:
        amount, way = _LOAD.fullmatch(load), _BY.fullmatch(target)
        if amount is None or way is None:
            raise Refusal(_usage("transfer"))
        return Transfer.model_validate(
            {
                "count": int(amount[1]),
                "troops": named("troops", amount[2], self.atlas.troop_types),
                "from": self._unit(source),
                "to": self._unit(way[1]),
                "by": (way[2] or "land").lower(),
            }
        )

    def _assign(self, unit: str, hq: str) -> ChangeHq:
        nobody = fold(hq) in ("none", "nobody") and hq not in self.units
        return ChangeHq(unit=self._unit(unit), hq=None if nobody else self._unit(hq))

    def _play(self, name: str, target: str) -> PlayCard:
        card = self.cards[named("card", name, self.cards)]
        if not target:
            return PlayCard(card=card.name)
        if card.target == "unit":
            return PlayCard(card=card.name, unit=self._unit(target))
        return PlayCard(card=card.name, at=self._hex(target))

    def _unit(self, name: str) -> str:
        return named("unit", name, self.units)

    def _hex(self, text: str) -> Hex:
        """A hex's number, or a location's name."""
        if at := parse_hex(text):
            return at
        if not any(letter.isalpha() for letter in text):
            refuse("bad_hex", f"{shorten(text)!r} is not a hex; write column 7, row 12 as 0712")
        name = named("location", text, self.atlas.location_names)
        return next(at for at, location in self.atlas.locations.items() if location.name == name)


def _splits(text: str, words: str) -> list[tuple[str, str]]:
    """The two halves at each of the little words, for as many as a real order could hold."""
    parts = re.finditer(rf"(?=( (?:{words}) ))" if words else "( )", text, re.IGNORECASE)
    halves = [(text[: part.start(1)], text[part.end(1) :]) for part in parts]
    return halves[:MAX_SPLITS] if words else halves[-1:]


def _items(text: str, whole: Iterable[str]) -> Iterator[str]:
    """A list parted by commas, and by `and` unless that is part of a name."""
    names = set(map(fold, whole))
    for item in filter(None, map(str.strip, text.split(","))):
        if fold(item) in names:
            yield item
        else:
            yield from filter(None, re.split(r"(?:^| )and ", item, flags=re.IGNORECASE))


def _is_slip(rest: str, name: str) -> bool:
    """Whether the line starts with a near miss of the name."""
    return OSA.distance(rest[: len(name)].casefold(), name.casefold()) <= len(name) // 5


def _if(word: str, value: str | None) -> str:
    return f" {word} {value}" if value else ""
