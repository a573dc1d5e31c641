"""Orders as lines of text, told apart from the note around them."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from turnpost.engine import NameIndex, Problem, fold
from turnpost.engine.order_parsing import tidy
from turnpost.rules.relay.models import Anyway, Next, Side, Winners

_LEAD_IN = re.compile(r"^(?:(?:is|are|up|seat|player|->|[-–—=:]):? )+", re.IGNORECASE)
_BETWEEN = re.compile(r"(,? and |[,;&])", re.IGNORECASE)
_TIMES = (
    *("time", "game", "day", "week", "weekend", "month", "year"),
    *(f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")),
)
_EVERYDAY = re.compile(rf"(?:{'|'.join(_TIMES)}|turn|round|move|one|up|please|all)\b", re.I)
_ANYWAY = re.compile(r"send (?:it )?anyway[.!]*|anyway (?:true|1|(false|0))", re.IGNORECASE)

IDIOMS = tuple(f"next {time}" for time in _TIMES)


class Notation:
    def __init__(self, names: Sequence[str]) -> None:
        # Lines arrive tidied, so a name with an arrow in it must be tidied too.
        self._names = [tidy(f"next {name}").removeprefix("next ") for name in names]
        self._seats = NameIndex("seat", ((name, seat) for seat, name in enumerate(self._names)))

    def parse(
        self, line: str, sides: Sequence[str]
    ) -> Next | Winners | Anyway | Side | Problem | None:
        verb, _, rest = line.partition(" ")
        match verb.lower():
            case "next":
                return self._next(rest)
            case "winners":
                return self._winners(rest)
            case "side":
                return _side(rest, sides)
        found = _ANYWAY.fullmatch(line)
        return Anyway(send=not found[1]) if found else None

    def winners(self, names: Sequence[str]) -> str:
        nobody = "" if "none" in self._seats else "none"
        return f"winners {', '.join(names) or nobody}".strip()

    def _next(self, rest: str) -> Next | Problem | None:
        if not rest:
            return Problem("no_seat", "name the seat to move next, as in `next NAME`")
        name = self._bare(rest)
        found = self._seats.find(name)
        if isinstance(found, Problem):
            return found if self._meant_as_name(name) else None
        return Next(seat=found)

    def _winners(self, rest: str) -> Winners | Problem | None:
        whole = self._bare(rest)
        if not rest or (whole not in self._seats and whole.lower() in {"none", "nobody"}):
            return Winners(seats=[])
        names = list(self._split(rest))
        if not any(map(self._meant_as_name, names)):
            return None
        seats = []
        for name in names:
            found = self._seats.find(name)
            if isinstance(found, Problem):
                return found
            seats.append(found)
        return Winners(seats=seats)

    def _split(self, text: str) -> Iterator[str]:
        """At commas and at `and`, except inside a seat's name."""
        parts = _BETWEEN.split(text)
        while parts:
            longest = min(len(parts), 21)
            joined = ((n, self._bare("".join(parts[:n]))) for n in range(longest, 1, -2))
            used, name = next(
                (one for one in joined if one[1] in self._seats), (1, self._bare(parts[0]))
            )
            if name:
                yield name
            del parts[: used + 1]

    def _bare(self, text: str) -> str:
        """Without the words and stops that people put round a name, unless they are part of it."""
        plain = _LEAD_IN.sub("", text.strip())
        for name in (text.strip(), plain):
            if name in self._seats:
                return name
        return plain.rstrip(".! ")

    def _meant_as_name(self, text: str) -> bool:
        words = text.split()
        if any(" ".join(words[:n]).rstrip(",.;:!?") in self._seats for n in range(len(words) + 1)):
            return True
        if not words or _EVERYDAY.match(text):
            return False
        folded = fold(text)
        near = any(OSA.distance(folded, fold(name)) <= 2 for name in self._names)
        return near or len(words) == 1 or (len(words) <= 3 and text.istitle())


def _side(rest: str, sides: Sequence[str]) -> Side | Problem | None:
    """Only what is close to a side's name, or is part of one, can be meant as one."""
    name = rest if rest in sides else _LEAD_IN.sub("", rest).rstrip(".! ")
    found = NameIndex("side", ((side, side) for side in sides)).find(name)
    if isinstance(found, str):
        return Side(name=found)
    typed = fold(name)
    near = (typed in known or OSA.distance(typed, known) <= 2 for known in map(fold, sides))
    return found if len(typed) > 2 and any(near) else None
