"""Conquest's files: [Map], [Continents] and [Territories], which refer to each other by name."""

from turnpost.engine import NameIndex, Problem
from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps.builder import ListedBonus, ListedTerritory, MapBuilder, read_spot
from turnpost.rules.conquest.maps.sections import Lines, Sections, require, title_of

_LONGEST_REFERENCE = 200


class _Names:
    """Finds an id by its exact name or, failing that, by one spelt a little differently."""

    def __init__(
        self, builder: MapBuilder, noun: str, named: list[ListedTerritory] | list[ListedBonus]
    ):
        self._builder = builder
        self._ids: dict[str, int] = {}
        lines: dict[str, int] = {}
        for item in named:
            if lines.setdefault(item.name, item.line) != item.line:
                message = f"the {noun} {item.name!r} is already on line {lines[item.name]}"
                builder.complain(item.line, f"duplicate_{noun}", message)
            self._ids.setdefault(item.name, item.id)
        self._index = NameIndex(noun, ((n.replace("_", " "), id) for n, id in self._ids.items()))

    def find(self, line: int, name: str, subject: str) -> int | None:
        if name not in self._ids:
            found = self._index.find(name[:_LONGEST_REFERENCE].replace("_", " "))
            if isinstance(found, Problem):
                self._builder.complain(line, found.code, f"{subject}: {found.message}")
                return None
            self._ids[name] = found
        return self._ids[name]


def read_conquest(sections: Sections) -> MapBuilder:
    require(sections, "Conquest", "Continents", "Territories")
    builder = MapBuilder()
    builder.count("bonuses", len(sections["continents"]))
    builder.count("territories", len(sections["territories"]))
    _read_name(builder, sections.get("map", []))
    _read_continents(builder, sections["continents"])
    continents = _Names(builder, "continent", list(builder.bonuses.values()))
    borders = [
        _read_territory(builder, continents, id, number, line)
        for id, (number, line) in enumerate(sections["territories"], 1)
    ]
    territories = _Names(builder, "territory", list(builder.territories.values()))
    for territory, names in zip(builder.territories.values(), borders, strict=True):
        subject = f"a neighbour of {territory.name!r}"
        ids = (territories.find(territory.line, name, subject) for name in names)
        territory.links = [(id, territory.line) for id in ids if id is not None]
    return builder


def _read_name(builder: MapBuilder, lines: Lines) -> None:
    for wanted, clean in (("image", title_of), ("name", str)):
        for number, line in lines:
            key, _, value = line.partition("=")
            if key.strip().lower() == wanted:
                builder.set_name(number, clean(value))


def _read_continents(builder: MapBuilder, lines: Lines) -> None:
    for id, (number, line) in enumerate(lines, 1):
        name, equals, value = line.rpartition("=")
        if equals:
            builder.add_bonus(number, id, name, value.partition(";")[0])
        else:
            message = f"{shorten(line)!r} should be a continent's name, '=' and its value"
            builder.complain(number, "bad_line", message)
            # It still counts, so that its territories aren't blamed too.
            builder.add_bonus(number, id, line, "0")


def _read_territory(
    builder: MapBuilder, continents: _Names, id: int, number: int, line: str
) -> list[str]:
    """Adds a territory, and gives its neighbours' names."""
    builder.count("links", max(0, line.count(",") - 3))
    name, *fields = (field.strip() for field in line.split(","))
    x, y = [*fields, "", ""][:2]
    spot = read_spot(x, y)
    territory = builder.add_territory(number, id, name, spot)
    # Some editors leave the coordinates blank, and some leave them out.
    if spot is not None or not (x and y):
        fields = fields[2:] if len(fields) > 1 else fields
    elif read_spot(x, "0") is not None or read_spot("0", y) is not None:
        fields = []
    if not (name and fields and fields[0]):
        message = f"{shorten(line)!r} should be a territory's name, x, y, continent and neighbours"
        builder.complain(number, "bad_line", message)
        return []
    continent = continents.find(number, fields[0], f"the continent of {territory.name!r}")
    if continent is not None:
        builder.bonuses[continent].members.append(id)
    return [neighbour for neighbour in fields[1:] if neighbour]
