"""Warzone's JSON: a map alone, or a game with one under `map`."""

import json
import re
from dataclasses import dataclass
from typing import Any

from turnpost.engine import Problem, Refusal
from turnpost.rules.conquest.maps.builder import MapBuilder, read_spot

MAX_NESTING = 32
MAX_BRACKETS = 500_000

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')


@dataclass
class _Object:
    line: int
    fields: dict[str, Any]

    def get(self, key: str) -> Any:
        return self.fields.get(key.lower())


def read_warzone(text: str) -> MapBuilder:
    top = _parse(text)
    if isinstance(top.get("map"), _Object):
        top = top.get("map")
    builder = MapBuilder()
    builder.set_name(top.line, _name(builder, top))
    for entry in _objects(builder, top, "territories"):
        id = builder.whole(entry.line, "a territory's id", entry.get("id"))
        links = _ids(builder, entry, "connectedTo", "links")
        if id is not None:
            territory = builder.add_territory(entry.line, id, _name(builder, entry), _spot(entry))
            territory.links = [(other, entry.line) for other in links]
    for entry in _objects(builder, top, "bonuses") if top.get("bonuses") is not None else ():
        id = builder.whole(entry.line, "a bonus's id", entry.get("id"))
        members = _ids(builder, entry, "territoryIDs", "bonus members")
        if id is not None:
            bonus = builder.add_bonus(entry.line, id, _name(builder, entry), entry.get("value"))
            bonus.members = members
    return builder


def _parse(text: str) -> Any:
    """JSON in which objects know their lines, and numbers stay text, as Warzone gives many."""
    lines = iter(_lines_of_objects(text))
    try:
        return json.loads(
            text,
            object_hook=lambda found: _Object(next(lines), {k.lower(): found[k] for k in found}),
            parse_int=str,
            parse_float=str,
            parse_constant=str,
            # A control character in a name is refused later, with the name.
            strict=False,
        )
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise Refusal(Problem("bad_json", message, line=error.lineno)) from None


def _lines_of_objects(text: str) -> list[int]:
    """Where each object starts, in the order in which they end, which is the parser's."""
    opened: list[int] = []
    closed: list[int] = []
    line, counted, brackets = 1, 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            line += text.count("\n", counted, token.start())
            counted, brackets = token.start(), brackets + 1
            opened.append(line)
            if len(opened) > MAX_NESTING or brackets > MAX_BRACKETS:
                message = (
                    f"JSON may hold at most {MAX_BRACKETS} lists and objects, "
                    f"nested at most {MAX_NESTING} deep"
                )
                raise Refusal(Problem("map_too_large", message, line=line))
        elif token[0] in "]}":
            if not opened:
                break
            start = opened.pop()
            if token[0] == "}":
                closed.append(start)
    return closed


def _list(builder: MapBuilder, owner: _Object, key: str, counts_as: str) -> list[Any]:
    items = owner.get(key)
    if not isinstance(items, list):
        builder.complain(owner.line, "missing_list", f"this object needs a list called {key!r}")
        return []
    builder.count(counts_as, len(items))
    return items


def _objects(builder: MapBuilder, owner: _Object, key: str) -> list[_Object]:
    items = _list(builder, owner, key, key)
    for number, item in enumerate(items, 1):
        if not isinstance(item, _Object):
            builder.complain(owner.line, "not_an_object", f"item {number} of {key!r} is no object")
    return [item for item in items if isinstance(item, _Object)]


def _ids(builder: MapBuilder, owner: _Object, key: str, counts_as: str) -> list[int]:
    items = _list(builder, owner, key, counts_as)
    ids = (builder.whole(owner.line, f"each id in {key!r}", item) for item in items)
    return [id for id in ids if id is not None]


def _name(builder: MapBuilder, owner: _Object) -> str:
    name = owner.get("name")
    if isinstance(name, str):
        return name
    if name is not None:
        builder.complain(owner.line, "bad_name", "a name must be text")
    return ""


def _spot(territory: _Object) -> complex | None:
    match territory.get("coords"):
        case str(text):
            return read_spot(*text.partition(",")[::2])
        case [x, y] | _Object(fields={"x": x, "y": y}):
            return read_spot(x, y)
    return None
