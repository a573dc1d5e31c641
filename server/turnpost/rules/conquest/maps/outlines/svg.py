"""Warzone's SVG files: the shapes whose ids are `Territory_N`, and nothing else of the document."""

import cmath
import re
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

import svgelements

from turnpost.engine import Problem, Refusal, decode
from turnpost.engine.text import shorten
from turnpost.rules.conquest.maps.model import Map, Territory
from turnpost.rules.conquest.maps.outlines.faults import fault, mismatches, refuse_any, too_large

MAX_ELEMENTS, MAX_NESTING = 100_000, 64
MAX_NUMBERS, MAX_NUMBERS_IN_A_SHAPE = 500_000, 100_000
"""In the territories' shapes and transforms. The letter of a command counts as one too."""
MAX_TRANSFORM = 1000
"""Characters."""

_ID = re.compile(r"territory_([0-9]{1,30})", re.IGNORECASE)
_NUMBER_OR_LETTER = re.compile(r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+|[A-Za-z]")
_FILL_RULE = re.compile(r"fill-rule\s*+:\s*+(\w+)")
# The library looks back for the last move at each close, which could take quadratic time.
_CLOSE_WITHOUT_MOVE = re.compile(r"[zZ](?![\s,]*+(?:[mM]|$))")
_GROUPS = {"g", "a", "switch"}
_SHAPES = {
    "path": (svgelements.Path, ["d"]),
    "polygon": (svgelements.Path, ["points"]),
    "polyline": (svgelements.Path, ["points"]),
    "rect": (svgelements.Rect, ["x", "y", "width", "height", "rx", "ry"]),
    "circle": (svgelements.Circle, ["cx", "cy", "r"]),
    "ellipse": (svgelements.Ellipse, ["cx", "cy", "rx", "ry"]),
}
_POINTS_ON_A_CURVE = [n / 10 for n in range(1, 11)]
_FARTHEST = 1e12


@dataclass(frozen=True)
class Figure:
    """One shape, in the document's own coordinates."""

    number: int
    """Its territory's place in the map's list, from 1."""
    rings: list[list[complex]]
    even_odd: bool


@dataclass(frozen=True)
class _Element:
    """With what it inherits."""

    tag: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    territory: int | None = None
    transforms: tuple[str, ...] = ()
    even_odd: bool = False
    drawn: bool = True


def read_svg(map: Map, data: bytes) -> list[Figure]:
    """In the document's order, in which later shapes cover earlier ones."""
    document = _Document(decode(data).lstrip("\ufeff \t\r\n"))
    lands = {land.id: (number, land) for number, land in enumerate(map.territories, 1)}
    problems = mismatches(map, document.shapes, "the SVG has no shape with the id Territory_{}")
    problems += [
        fault(lands[id][1], "duplicate_outline", "is the id of two elements of the SVG")
        for id in sorted(document.twins & lands.keys())
    ]
    refuse_any(problems)
    found = [
        _figure(*lands[id], element) for id, parts in document.shapes.items() for element in parts
    ]
    refuse_any(one for one in found if isinstance(one, Problem))
    return [one for one in found if isinstance(one, Figure)]


class _Document:
    """Reads the XML in one pass. It expands nothing and fetches nothing."""

    def __init__(self, text: str) -> None:
        self.shapes: dict[int, list[_Element]] = {}
        self.twins: set[int] = set()
        self._open = [_Element()]
        self._ids: set[int] = set()
        self._elements = self._numbers = 0
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        parser.StartDoctypeDeclHandler = self._doctype
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            message = f"this is neither an SVG nor a picture: {expat.ErrorString(error.code)}"
            raise Refusal(Problem("bad_svg", message, line=error.lineno)) from None

    def _doctype(self, name: str, system: str | None, public: str | None, own: bool) -> None:
        if own or (system and not (public or "").startswith("-//W3C//DTD SVG")):
            self._refuse(
                "an SVG may not declare entities or a DTD of its own; save it as plain SVG"
            )

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, parent, is_root = name.rpartition(":")[2], self._open[-1], len(self._open) == 1
        self._check(tag, attributes, is_root)
        territory = parent.territory
        if parent.drawn and (named := _ID.fullmatch(attributes.get("id", "").strip())):
            territory = int(named[1])
            (self.twins if territory in self._ids else self._ids).add(territory)
        styled = _FILL_RULE.search(attributes.get("style", ""))
        rule = styled[1] if styled else attributes.get("fill-rule")
        transform = attributes.get("transform")
        element = _Element(
            tag,
            attributes,
            territory,
            (*parent.transforms, transform) if transform else parent.transforms,
            rule == "evenodd" if rule else parent.even_odd,
            parent.drawn and (is_root or tag in _GROUPS),
        )
        self._open.append(element)
        if parent.drawn and territory is not None and tag in _SHAPES:
            self._count(element)
            self.shapes.setdefault(territory, []).append(element)

    def _check(self, tag: str, attributes: dict[str, str], is_root: bool) -> None:
        self._elements += 1
        if self._elements > MAX_ELEMENTS or len(self._open) > MAX_NESTING:
            raise too_large(
                f"an SVG may hold at most {MAX_ELEMENTS} elements, nested {MAX_NESTING} deep"
            )
        if len(attributes.get("transform", "")) > MAX_TRANSFORM:
            raise too_large(f"a transform may have at most {MAX_TRANSFORM} characters")
        if is_root and tag != "svg":
            self._refuse(f"this is not an SVG: it starts with {shorten(tag, 20)!r}")
        if tag == "use":
            self._refuse("an SVG may not hold clones (`use`); unlink them in your editor")
        links = (value for key, value in attributes.items() if key.rpartition(":")[2] == "href")
        if tag != "a" and not all(link.startswith(("#", "data:")) for link in links):
            self._refuse(f"an SVG may not refer to other files; delete its {shorten(tag, 20)!r}")

    def _count(self, shape: _Element) -> None:
        texts = [shape.attributes.get(key, "") for key in _SHAPES[shape.tag][1]]
        text = " ".join([*texts, *shape.transforms])
        numbers = _NUMBER_OR_LETTER.subn("", text, MAX_NUMBERS_IN_A_SHAPE + 1)[1]
        # Padding takes time to read too, and so does even the smallest shape.
        self._numbers += max(numbers, len(text) // 30, 20)
        if numbers > MAX_NUMBERS_IN_A_SHAPE or self._numbers > MAX_NUMBERS:
            raise too_large(
                f"an SVG's territories may have at most {MAX_NUMBERS} numbers, and one shape "
                f"{MAX_NUMBERS_IN_A_SHAPE}; Territory_{shape.territory} passes that, so simplify it"
            )

    def _refuse(self, message: str) -> NoReturn:
        raise Refusal(Problem("bad_svg", message, line=self._parser.CurrentLineNumber))


def _figure(number: int, land: Territory, element: _Element) -> Figure | Problem:
    try:
        matrix = svgelements.Matrix(" ".join(element.transforms))
        rings = [ring for ring in _rings(element, matrix) if len(ring) > 2]
    # The library has no exception of its own, and stumbles over bad numbers in many ways.
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError):
        return fault(land, "bad_outline", f"has a {element.tag} or a transform that can't be read")
    if not all(cmath.isfinite(p) and abs(p / _FARTHEST) < 1 for ring in rings for p in ring):
        return fault(land, "bad_outline", "has coordinates that are too large")
    return Figure(number, rings, element.even_odd)


def _rings(element: _Element, matrix: svgelements.Matrix) -> list[list[complex]]:
    kind, keys = _SHAPES[element.tag]
    given = {key: element.attributes[key] for key in keys if key in element.attributes}
    if kind is svgelements.Path:
        # The library's own reader of `points` can take cubic time.
        commands = f"M{given['points']}" if "points" in given else given.get("d", "")
        shape = kind(_CLOSE_WITHOUT_MOVE.sub("z m0 0", commands))
    else:
        shape = kind(given)
    across, down = complex(matrix.a, matrix.b), complex(matrix.c, matrix.d)
    origin = complex(matrix.e, matrix.f)
    rings: list[list[complex]] = []
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svgelements.Move):
            rings.append([])
        curved = isinstance(segment, svgelements.Curve)
        points = segment.npoint(_POINTS_ON_A_CURVE) if curved else [segment.end]
        rings[-1] += [origin + point[0] * across + point[1] * down for point in points]
    return rings
