"""A map, indexed for play."""

import re
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from turnpost.engine import NameIndex, Problem
from turnpost.rules.conquest.maps import Bonus, Map, Territory

_WITH_ID = re.compile(r"#\s?(?P<alone>-?\d{1,40})|.*\(#(?P<after_name>-?\d{1,40})\)")


class Directory:
    """The territories or the bonuses of a map, by number, id and name."""

    def __init__(self, noun: str, things: Sequence[Territory | Bonus]) -> None:
        self._noun = noun
        self.ids = [thing.id for thing in things]
        self.names = [thing.name for thing in things]
        self.numbers = {thing.id: number for number, thing in enumerate(things)}
        self._labels: dict[int, str] = {}

    @cached_property
    def by_name(self) -> NameIndex[int]:
        return NameIndex(self._noun, zip(self.names, self.ids, strict=True))

    def find(self, ref: int | str) -> int | Problem:
        """The number of what an id, a name, `#id` or `Name (#id)` stands for."""
        found = ref if isinstance(ref, int) else self._id_of(ref)
        if isinstance(found, Problem):
            return found
        if found not in self.numbers:
            return Problem(f"unknown_{self._noun}", f"there is no {self._noun} #{found}")
        return self.numbers[found]

    def knows(self, text: str) -> bool:
        """Whether the text is a name or has the form of an id. Cheaper than a failed `find`."""
        return text in self.by_name or bool(_WITH_ID.fullmatch(text))

    def number(self, ref: int | str | None) -> int:
        """For an order that has been checked."""
        assert ref is not None
        found = self.find(ref)
        assert not isinstance(found, Problem), found
        return found

    def label(self, number: int) -> str:
        """The name, with the id where the name alone wouldn't find it."""
        if number not in self._labels:
            name = self.names[number]
            is_clear = self.find(name) == number
            self._labels[number] = name if is_clear else f"{name} (#{self.ids[number]})"
        return self._labels[number]

    def _id_of(self, text: str) -> int | Problem:
        written = _WITH_ID.fullmatch(text)
        # `#7` is always an id, even on a map that has such a name, or it couldn't be ordered.
        if written and (written["alone"] or text not in self.by_name):
            return int(written["alone"] or written["after_name"])
        return self.by_name.find(text)


@dataclass(frozen=True, slots=True)
class Region:
    """A bonus, with its territories by number."""

    value: int
    territories: tuple[int, ...]


class Atlas:
    def __init__(self, source: Map) -> None:
        self.size = len(source.territories)
        self.territories = Directory("territory", source.territories)
        self.bonuses = Directory("bonus", source.bonuses)
        numbers = self.territories.numbers
        self.exits = [tuple(numbers[n] for n in one.neighbors) for one in source.territories]
        self.regions = [
            Region(bonus.value, tuple(numbers[member] for member in bonus.territories))
            for bonus in source.bonuses
        ]
        # Links may be one-way, so the ways in aren't the ways out.
        self.entrances: list[list[int]] = [[] for _ in source.territories]
        for territory, exits in enumerate(self.exits):
            for neighbour in exits:
                self.entrances[neighbour].append(territory)

    def holder(self, region: Region, owners: Sequence[int | None]) -> int | None:
        """The owner of all of a bonus, if it has one."""
        first = owners[region.territories[0]] if region.territories else None
        for member in region.territories:
            if owners[member] != first:
                return None
        return first


_ATLASES: dict[int, Atlas] = {}


def atlas_of(source: Map) -> Atlas:
    """The games on one map share its atlas, for as long as the map is kept."""
    if id(source) not in _ATLASES:
        _ATLASES[id(source)] = Atlas(source)
        weakref.finalize(source, _ATLASES.pop, id(source), None)
    return _ATLASES[id(source)]
