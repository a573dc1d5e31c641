"""Reading orders as people type them."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from rapidfuzz import fuzz, process

from turnpost.engine import NameIndex, Problem, Refusal, fold
from turnpost.engine.text import shorten
from turnpost.rules.conquest.atlas import Directory
from turnpost.rules.conquest.fields import CARDS, CardName, card_title
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.orders import TARGETS, Deploy, Discard, Move, Order, Pick, Play
from turnpost.rules.conquest.view import View

VERBS = ("pick", "deploy", "move", "attack", "transfer", "play", "discard")
TEAMMATES_TOO = " including teammates"
MAX_CUTS = 12

_AMOUNT = re.compile(
    r"(?P<number>\d{1,3}(?:,\d{3})+|\d+|all\b)(?P<percent> ?%| percent\b)?:? (?P<rest>.+)", re.I
)
_AMOUNT_FIRST = re.compile(r"[-+#]?\d|all .+ to ", re.I)
_FILLER = re.compile(r"(?:(?:cards?|arm(?:y|ies)|to|on|in|into|at|from|for|with)\b:?|->) ", re.I)
_ARROW = re.compile(r"(?= (->) )")
_TO = re.compile(r"(?= (to|into) )", re.I)
_FROM = re.compile(r"(?=( from ))", re.I)
_WITH_ARMIES = re.compile(
    r" with (\d[\d,]*(?: ?%| percent)?|all)(?: arm(?:y|ies))?(?= from |[.!]?$)", re.I
)
_AND = re.compile(r"(?=( and | with | & |,))", re.I)
_SPACE = re.compile(r"(?=( ))")
_ARMIES_ALONE = re.compile(r"(?:card )?\+?(\d{1,15})(?: armies)?\.?", re.I)
_ARTICLES = {"a", "an", "the", "my", "card"}
_CARD_NAMES: dict[str, CardName] = {
    **{card.replace("_", ""): card for card in CARDS},
    "priority": "order_priority",
    "delay": "order_delay",
    "recon": "reconnaissance",
    "reinforcements": "reinforcement",
    "sanction": "sanctions",
}
_FORMS = {
    (): "",
    ("territory",): " TERRITORY",
    ("seat",): " SEAT",
    ("bonus",): " BONUS",
    ("seats",): " SEAT and SEAT",
    ("territory", "seat"): " TERRITORY to SEAT",
    ("armies", "from", "to"): " ARMIES TERRITORY to TERRITORY",
}


class Parser:
    def __init__(self, game: Game) -> None:
        self._territories = _Names.of(game.atlas.territories)
        self._bonuses = _Names.of(game.atlas.bonuses)
        self._atlas = game.atlas
        seats = NameIndex("seat", ((name, seat) for seat, name in enumerate(game.names)))
        self._seats = _Names(seats.__contains__, seats.find)

    @property
    def names(self) -> list[str]:
        """Without the seats, since people greet each other by name."""
        return [*self._atlas.territories.names, *self._atlas.bonuses.names, *map(card_title, CARDS)]

    def parse(self, view: View, line: str) -> Order | Problem | None:
        verb, _, rest = line.partition(" ")
        verb = verb.casefold()
        if self._is_chat(view, verb, rest):
            return None
        try:
            return self._order(view, verb, rest)
        except Refusal as refusal:
            return refusal.problems[0]

    def _order(self, view: View, verb: str, rest: str) -> Order:
        if verb == "pick":
            return Pick(territory=self._territories.find(rest))
        if verb == "deploy":
            armies, percent, rest = _amount(rest, "deploy ARMIES TERRITORY")
            if percent:
                raise _unreadable("a deploy takes a number of armies, not a share")
            return Deploy(armies=armies, territory=self._territories.find(rest))
        if verb in {"play", "discard"}:
            card, rest = _card(rest)
            if verb == "play":
                return Play(card=card, **self._targets(view, card, rest))
            if _card_key(rest) not in {"", "card"}:
                raise _unreadable("write `discard CARD`, one card to a line")
            return Discard(card=card)
        return self._move(verb, rest)

    def _move(self, verb: str, rest: str) -> Move:
        move: dict[str, Any] = {}
        if rest.casefold().endswith(TEAMMATES_TOO):
            rest, move["attack_teammates"] = rest[: -len(TEAMMATES_TOO)], True
        move["armies"], percent, move["from"], move["to"] = self._route(verb, rest)
        if verb != "move":
            move["mode"] = verb
        if percent:
            move["percent"] = True
        return Move(**move)

    def _route(self, verb: str, text: str) -> tuple[int, bool, int, int]:
        """From `4 Alaska to Yukon`, or else from `Yukon from Alaska with 4`."""
        form, places = f"{verb} ARMIES TERRITORY to TERRITORY", self._territories
        try:
            armies, percent, rest = _amount(text, form)
            return armies, percent, *_pair(rest, places, places, form)
        except Refusal:
            # An arrow would point the other way.
            if "->" in text or not (stated := _WITH_ARMIES.search(text)):
                raise
        armies, percent, rest = _amount(f"{stated[1]} {text.replace(stated[0], '', 1)}", form)
        target, source = _pair(rest, places, places, form, _FROM)
        return armies, percent, source, target

    def _targets(self, view: View, card: CardName, rest: str) -> dict[str, Any]:
        wanted = TARGETS[card]
        form = f"play {card_title(card)}{_FORMS[wanted]}"
        if card == "reinforcement" and (stated := _ARMIES_ALONE.fullmatch(rest)):
            return {"armies": int(stated[1])}
        if bool(rest) != bool(wanted):
            raise _unreadable(f"write `{form}`")
        if card == "airlift":
            armies, percent, rest = _amount(rest, form)
            if percent:
                raise _unreadable("an airlift takes a number of armies, not a share")
            source, target = _pair(rest, self._territories, self._territories, form)
            return {"armies": armies, "from": source, "to": target}
        if card == "gift":
            return dict(zip(wanted, _pair(rest, self._territories, self._seats, form), strict=True))
        if card == "diplomacy":
            return {"seats": self._two_seats(view, rest, form)}
        among = {"territory": self._territories, "seat": self._seats, "bonus": self._bonuses}
        return {target: among[target].find(rest) for target in wanted}

    def _two_seats(self, view: View, text: str, form: str) -> tuple[int, int]:
        """One name alone makes peace between that seat and mine."""
        try:
            between = _AND if _AND.search(text) else _SPACE
            return _pair(text, self._seats, self._seats, form, between)
        except Refusal:
            if not self._seats.knows(text):
                raise
        return view.seat, self._seats.find(text)

    def _is_chat(self, view: View, verb: str, rest: str) -> bool:
        """Whether a line has too little of an order about it beyond its first word."""
        words = rest.split()
        if not words:
            return True
        if verb in {"play", "discard"}:
            shaped = bool(_card_meant(_without_article(words))) or words[-1].casefold() == "card"
        elif verb == "pick":
            shaped = (view.phase == "picks" and len(words) <= 3) or self._territories.knows(rest)
        else:
            shaped = bool(_AMOUNT_FIRST.match(rest)) or "->" in words
        if shaped:
            return False
        terse = len(words) <= 3 or "to" in words or any(map(str.isdigit, rest))
        return self._places_in(rest) < (1 if terse else 2)

    def _places_in(self, text: str) -> int:
        """Roughly how many territories the start of a line names."""
        words = text[:120].split()[:12]
        spans = {" ".join(words[n : n + length]) for n in range(len(words)) for length in (1, 2, 3)}
        return sum(self._territories.is_name(span.rstrip(".,;!")) for span in spans)


class _Names:
    """Finds what a piece of a line names, with or without the small words around it."""

    def __init__(
        self, is_name: Callable[[str], bool], find: Callable[[str], int | Problem]
    ) -> None:
        self.is_name, self._find = is_name, find

    @classmethod
    def of(cls, directory: Directory) -> "_Names":
        def is_name(text: str) -> bool:
            """In `Twin (#80)` the name counts too, or it could hide any words, even an order."""
            if "(#" not in text or text in directory.by_name:
                return directory.knows(text)
            name = text.rpartition("(#")[0]
            return directory.knows(text) and (not name or name in directory.by_name)

        def find_id(text: str) -> int | Problem:
            if "(#" in text and directory.knows(text) and not is_name(text):
                text = text.rpartition("(#")[0].strip()
                return Problem("bad_order", f"{shorten(text)!r} is not a name; write the id alone")
            found = directory.find(text)
            if isinstance(found, Problem) and text.isdecimal() and not directory.knows(text):
                return Problem(found.code, f"{found.message} (an id is written #{text[:40]})")
            return found if isinstance(found, Problem) else directory.ids[found]

        return cls(is_name, find_id)

    def knows(self, text: str) -> bool:
        return any(map(self.is_name, _readings(text)))

    def find(self, text: str) -> int:
        readings = list(_readings(text))
        found = self._find(next(filter(self.is_name, readings), readings[-1]))
        if isinstance(found, Problem):
            raise Refusal(found)
        return found


def _readings(text: str) -> Iterator[str]:
    """The text as typed first, since a name may itself start with "On" or end in a stop."""
    text = text.strip()
    for _ in range(3):
        yield text
        yield text.rstrip(".,;!").strip('"“”')
        if not (filler := _FILLER.match(text)):
            return
        text = text[filler.end() :]


def _pair(
    text: str, first: _Names, second: _Names, form: str, between: re.Pattern[str] = _TO
) -> tuple[int, int]:
    """Names may hold the separator, so every cut is tried. An arrow settles the matter."""
    marks = list(_ARROW.finditer(text)) or list(between.finditer(text))
    cuts = [(text[: mark.start(1)], text[mark.end(1) :]) for mark in marks[:MAX_CUTS]]
    if not cuts:
        raise _unreadable(f"write `{form}`")
    fitting = [cut for cut in cuts if first.knows(cut[0]) and second.knows(cut[1])]
    pairs = {(first.find(left), second.find(right)): (left, right) for left, right in fitting}
    if len(pairs) > 1:
        ways = " or ".join(f"`{left.strip()} -> {right.strip()}`" for left, right in pairs.values())
        raise Refusal(Problem("ambiguous_order", f"this can be read in two ways; write {ways}"))
    if pairs:
        return next(iter(pairs))
    left, right = max(cuts, key=lambda cut: first.knows(cut[0]) + second.knows(cut[1]))
    return first.find(left), second.find(right)


def _amount(text: str, form: str) -> tuple[int, bool, str]:
    """The armies, whether they are a percentage, and the rest of the line."""
    if not (found := _AMOUNT.fullmatch(text)):
        raise _unreadable(f"write `{form}`, with ARMIES a whole number in digits")
    if found["number"].casefold() == "all":
        return 100, True, found["rest"]
    return int(found["number"].replace(",", "")), bool(found["percent"]), found["rest"]


def _card(text: str) -> tuple[CardName, str]:
    words = _without_article(text.split())
    for length in (1, 2):
        if card := _CARD_NAMES.get(_card_key("".join(words[:length]))):
            rest = " ".join(words[length:])
            return card, "" if _card_key(rest) == "card" and not TARGETS[card] else rest
    near = _card_meant(words)
    hint = f"the cards are {', '.join(map(card_title, CARDS))}"
    hint = f"did you mean {card_title(near)}?" if near else hint
    raise Refusal(Problem("unknown_card", f"that is not the name of a card; {hint}"))


def _without_article(words: list[str]) -> list[str]:
    return words[1:] if words and words[0].casefold() in _ARTICLES else words


def _card_meant(words: list[str]) -> CardName | None:
    """Going by the first words only, or "Play well, Bob!" would be a bomb."""
    return _near_card("".join(words[:1])) or _near_card("".join(words[:2]))


def _card_key(text: str) -> str:
    return re.sub(r"[-_.,;:!]", "", fold(text))


def _near_card(word: str) -> CardName | None:
    names = [*_CARD_NAMES]
    near = process.extractOne(_card_key(word), names, scorer=fuzz.ratio, score_cutoff=75)
    return _CARD_NAMES[near[0]] if near else None


def _unreadable(message: str) -> Refusal:
    return Refusal(Problem("bad_order", message))
