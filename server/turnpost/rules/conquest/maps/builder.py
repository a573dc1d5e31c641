"""What a file says, line by line, before it is known to be a map. All formats are checked here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from turnpost.engine import Name, Problem, Refusal
from turnpost.engine.problems import problems_of
from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps.model import Bonus, Map, Territory
from turnpost.rules.conquest.maps.placing import place

MAX_DIGITS = 30
MAX_VALUE = 10**6
MAX_PROBLEMS = 100
LIMITS = {"territories": 10_000, "bonuses": 10_000, "links": 200_000, "bonus members": 300_000}

DECIMAL = r"[+-]?[0-9]{1,15}(?:\.[0-9]*)?"
_WHOLE = re.compile(rf"([+-]?[0-9]{{1,{MAX_DIGITS}}})(?:\.0*)?")
_NAME: TypeAdapter[str] = TypeAdapter(Name)


@dataclass
class ListedTerritory:
    line: int
    id: int
    name: str
    spot: complex | None
    links: list[tuple[int, int]] = field(default_factory=list)
    """Each neighbour's id, and the line that gives it."""


@dataclass
class ListedBonus:
    line: int
    id: int
    name: str
    value: int
    members: list[int] = field(default_factory=list)


class MapBuilder:
    def __init__(self) -> None:
        self.name = "Untitled map"
        self.territories: dict[int, ListedTerritory] = {}
        self.bonuses: dict[int, ListedBonus] = {}
        self._problems: list[Problem] = []
        self._counts = dict.fromkeys(LIMITS, 0)

    def complain(self, line: int | None, code: str, message: str) -> None:
        self._problems.append(Problem(code, message, line=line))
        if len(self._problems) >= MAX_PROBLEMS:
            raise self._refusal()

    def count(self, what: str, more: int) -> None:
        """Readers call this before they work through a list, so that a huge one costs nothing."""
        self._counts[what] += more
        if self._counts[what] > LIMITS[what]:
            raise Refusal(Problem("map_too_large", f"a map may have at most {LIMITS[what]} {what}"))

    def whole(self, line: int, what: str, text: object) -> int | None:
        if isinstance(text, str) and (found := _WHOLE.fullmatch(text.strip())):
            return int(found[1])
        message = f"{what} must be a whole number of up to {MAX_DIGITS} digits"
        given = f", not {shorten(text)!r}" if isinstance(text, str) else ""
        self.complain(line, "not_a_number", message + given)
        return None

    def set_name(self, line: int, name: str) -> None:
        self.name = self._tidy(line, name, self.name)

    def add_territory(self, line: int, id: int, name: str, spot: complex | None) -> ListedTerritory:
        territory = ListedTerritory(line, id, self._tidy(line, name, f"Territory {id}"), spot)
        if id < 0:
            self.complain(line, "negative_id", f"the id of {territory.name!r} is negative")
        self._refuse_twin("territory", territory, self.territories.setdefault(id, territory))
        return territory

    def add_bonus(self, line: int, id: int, name: str, value: object) -> ListedBonus:
        name = self._tidy(line, name, f"Bonus {id}")
        bonus = ListedBonus(line, id, name, self.whole(line, f"the value of {name!r}", value) or 0)
        if abs(bonus.value) > MAX_VALUE:
            message = f"the value of {name!r} must be from -{MAX_VALUE} to {MAX_VALUE}"
            self.complain(line, "value_too_large", message)
        self._refuse_twin("bonus", bonus, self.bonuses.setdefault(id, bonus))
        return bonus

    def finish(self) -> Map:
        """Raises `Refusal` with all that the reader and these checks found."""
        neighbours = {
            t.id: tuple(id for id in self._known(f"{t.name!r} borders", t.links) if id != t.id)
            for t in self.territories.values()
        }
        members = {
            b.id: self._known(f"the bonus {b.name!r} holds", ((id, b.line) for id in b.members))
            for b in self.bonuses.values()
        }
        if not self._problems and not any(neighbours.values()):
            self.complain(None, "no_links", "a map needs at least two territories that are linked")
        if self._problems:
            raise self._refusal()
        spots = {t.id: t.spot for t in self.territories.values() if t.spot is not None}
        unplaced = Map(
            name=self.name,
            territories=tuple(
                Territory(id=id, name=t.name, neighbors=neighbours[id])
                for id, t in self.territories.items()
            ),
            bonuses=tuple(
                Bonus(id=id, name=b.name, value=b.value, territories=members[id])
                for id, b in self.bonuses.items()
            ),
        )
        return place(unplaced, spots)

    def _known(self, subject: str, mentions: Iterable[tuple[int, int]]) -> tuple[int, ...]:
        lines = dict(mentions)
        for id, line in lines.items():
            if id not in self.territories:
                message = f"{subject} territory {id}, which the map doesn't have"
                self.complain(line, "unknown_territory", message)
        return tuple(lines)

    def _tidy(self, line: int, name: str, otherwise: str) -> str:
        spaced = re.sub(r"[ \t\xa0]+", " ", name).strip()
        try:
            return _NAME.validate_python(spaced or otherwise)
        except ValidationError as error:
            cause = problems_of(error)[0].message
            self.complain(line, "bad_name", f"the name {shorten(spaced)!r}: {cause}")
            return otherwise

    def _refuse_twin(
        self, noun: str, new: ListedTerritory | ListedBonus, first: ListedTerritory | ListedBonus
    ) -> None:
        if first is not new:
            message = f"{noun} {new.id} is both {new.name!r} and, on line {first.line}, "
            self.complain(new.line, f"duplicate_{noun}", message + repr(first.name))

    def _refusal(self) -> Refusal:
        return Refusal(*sorted(self._problems, key=lambda problem: problem.line or 0))


def read_spot(x: object, y: object) -> complex | None:
    """Coordinates change nothing in play, so odd ones count as none."""
    if all(isinstance(part, str) and re.fullmatch(DECIMAL, part.strip()) for part in (x, y)):
        return complex(float(str(x).strip()), float(str(y).strip()))
    return None
