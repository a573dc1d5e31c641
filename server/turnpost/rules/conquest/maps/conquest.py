"""Conquest's files: [Map], [Continents] and [Territories], which refer to each other by name."""

from turnpost.engine import NameIndex, Problem
from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps.draft import Draft, DraftBonus, DraftTerritory, read_spot
from turnpost.rules.conquest.maps.sections import Lines, Sections, require, title_of

_LONGEST_REFERENCE = 200


class _Names:
    """Finds an id by its exact name or, failing that, by one spelt a little differently."""

    def __init__(self, draft: Draft, noun: str, named: list[DraftTerritory] | list[DraftBonus]):
        self._draft = draft
        self._ids: dict[str, int] = {}
        lines: dict[str, int] = {}
        for item in named:
            if lines.setdefault(item.name, item.line) != item.line:
                message = f"the {noun} {item.name!r} is already on line {lines[item.name]}"
                draft.complain(item.line, f"duplicate_{noun}", message)
            self._ids.setdefault(item.name, item.id)
        self._index = NameIndex(noun, ((n.replace("_", " "), id) for n, id in self._ids.items()))

    def find(self, line: int, name: str, subject: str) -> int | None:
        if name not in self._ids:
            found = self._index.find(name[:_LONGEST_REFERENCE].replace("_", " "))
            if isinstance(found, Problem):
                self._draft.complain(line, found.code, f"{subject}: {found.message}")
                return None
            self._ids[name] = found
        return self._ids[name]


def read_conquest(sections: Sections) -> Draft:
    require(sections, "Conquest", "Continents", "Territories")
    draft = Draft()
    draft.count("bonuses", len(sections["continents"]))
    draft.count("territories", len(sections["territories"]))
    _read_name(draft, sections.get("map", []))
    _read_continents(draft, sections["continents"])
    continents = _Names(draft, "continent", list(draft.bonuses.values()))
    borders = [
        _read_territory(draft, continents, id, number, line)
        for id, (number, line) in enumerate(sections["territories"], 1)
    ]
    territories = _Names(draft, "territory", list(draft.territories.values()))
    for territory, names in zip(draft.territories.values(), borders, strict=True):
        subject = f"a neighbour of {territory.name!r}"
        ids = (territories.find(territory.line, name, subject) for name in names)
        territory.links = [(id, territory.line) for id in ids if id is not None]
    return draft


def _read_name(draft: Draft, lines: Lines) -> None:
    for wanted, clean in (("image", title_of), ("name", str)):
        for number, line in lines:
            key, _, value = line.partition("=")
            if key.strip().lower() == wanted:
                draft.set_name(number, clean(value))


def _read_continents(draft: Draft, lines: Lines) -> None:
    for id, (number, line) in enumerate(lines, 1):
        name, equals, value = line.rpartition("=")
        if equals:
            draft.add_bonus(number, id, name, value.partition(";")[0])
        else:
            message = f"{shorten(line)!r} should be a continent's name, '=' and its value"
            draft.complain(number, "bad_line", message)
            # It still counts, so that its territories aren't blamed too.
            draft.add_bonus(number, id, line, "0")


def _read_territory(draft: Draft, continents: _Names, id: int, number: int, line: str) -> list[str]:
    """Adds a territory, and gives its neighbours' names."""
    draft.count("links", max(0, line.count(",") - 3))
    name, *fields = (field.strip() for field in line.split(","))
    x, y = [*fields, "", ""][:2]
    spot = read_spot(x, y)
    territory = draft.add_territory(number, id, name, spot)
    # Some editors leave the coordinates blank, and some leave them out.
    if spot is not None or not (x and y):
        fields = fields[2:] if len(fields) > 1 else fields
    elif read_spot(x, "0") is not None or read_spot("0", y) is not None:
        fields = []
    if not (name and fields and fields[0]):
        message = f"{shorten(line)!r} should be a territory's name, x, y, continent and neighbours"
        draft.complain(number, "bad_line", message)
        return []
    continent = continents.find(number, fields[0], f"the continent of {territory.name!r}")
    if continent is not None:
        draft.bonuses[continent].members.append(id)
    return [neighbour for neighbour in fields[1:] if neighbour]
