"""Domination's files: [continents], [countries] and [borders], with spaces between fields."""

import re

from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps.builder import DECIMAL, MapBuilder, read_spot
from turnpost.rules.conquest.maps.sections import Lines, Sections, require, title_of

_LONGEST_ENTRY = 300

# The format has underscores for the spaces in names, but files written by hand have spaces too.
_CONTINENT = re.compile(r"(?P<name>.+?) (?P<value>[+-]?[0-9]+)(?: \S+| \D+|(?:,? [0-9]+){3})?")
_COUNTRY = re.compile(
    rf"(?P<id>\S+) (?P<name>\S+|.*?[^\d ]|.+?(?=(?: \S+){{3}}$)) (?P<continent>[0-9]+)"
    rf"(?: (?P<x>{DECIMAL}) (?P<y>{DECIMAL}))?"
)


def read_domination(sections: Sections) -> MapBuilder:
    require(sections, "Domination", "continents", "countries", "borders")
    builder = MapBuilder()
    builder.count("bonuses", len(sections["continents"]))
    builder.count("territories", len(sections["countries"]))
    _read_name(builder, _tidy(sections.get("files", []) + sections[""]))
    _read_continents(builder, _tidy(sections["continents"]))
    _read_countries(builder, _tidy(sections["countries"]))
    _read_borders(builder, _tidy(sections["borders"]))
    return builder


def _tidy(lines: Lines) -> Lines:
    return [(number, " ".join(line.partition(";")[0].split())) for number, line in lines]


def _read_name(builder: MapBuilder, lines: Lines) -> None:
    for key, clean in (("pic ", title_of), ("name ", lambda name: name.removesuffix(" Map"))):
        for number, line in lines:
            if line.lower().startswith(key):
                builder.set_name(number, clean(line[len(key) :]))


def _match(pattern: re.Pattern[str], line: str) -> re.Match[str] | None:
    return pattern.fullmatch(line) if len(line) <= _LONGEST_ENTRY else None


def _read_continents(builder: MapBuilder, lines: Lines) -> None:
    for id, (number, line) in enumerate(lines, 1):
        if found := _match(_CONTINENT, line):
            builder.add_bonus(number, id, found["name"].replace("_", " "), found["value"])
        else:
            message = f"{shorten(line)!r} should be a continent's name, value and colour"
            builder.complain(number, "bad_line", message)
            # It keeps its number, so that its countries aren't blamed too.
            builder.add_bonus(number, id, "", "0")


def _read_countries(builder: MapBuilder, lines: Lines) -> None:
    for number, line in lines:
        found = _match(_COUNTRY, line)
        if not found:
            message = f"{shorten(line)!r} should be a country's id, name, continent number, x and y"
            builder.complain(number, "bad_line", message)
            if listed := re.match(r"[0-9]{1,9}\b", line):
                builder.add_territory(number, int(listed[0]), "", None)
        elif (id := builder.whole(number, "a country's id", found["id"])) is not None:
            name, spot = found["name"].replace("_", " "), read_spot(found["x"], found["y"])
            country = builder.add_territory(number, id, name, spot)
            if bonus := builder.bonuses.get(int(found["continent"])):
                bonus.members.append(id)
            else:
                message = (
                    f"{country.name!r} is in continent {shorten(found['continent'])}, but the "
                    f"file lists {len(builder.bonuses)}, which count from 1"
                )
                builder.complain(number, "unknown_continent", message)


def _read_borders(builder: MapBuilder, lines: Lines) -> None:
    for number, line in lines:
        words = line.replace(",", " ").split()
        builder.count("links", len(words[1:]))
        ids = [builder.whole(number, "each id in [borders]", word) for word in words]
        if not ids or ids[0] is None:
            continue
        if country := builder.territories.get(ids[0]):
            country.links += [(id, number) for id in ids[1:] if id is not None]
        else:
            message = f"these are the borders of territory {ids[0]}, which the map doesn't have"
            builder.complain(number, "unknown_territory", message)
