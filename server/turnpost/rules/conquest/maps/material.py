"""Maps as the material that conquest is played on."""

import re
from functools import cache
from importlib.resources import files

from turnpost.engine import Drawing, Material, Problem, Refusal, decode
from turnpost.rules.conquest.maps.builder import MapBuilder
from turnpost.rules.conquest.maps.conquest import read_conquest
from turnpost.rules.conquest.maps.domination import read_domination
from turnpost.rules.conquest.maps.drawing import draw_bonuses
from turnpost.rules.conquest.maps.model import Map
from turnpost.rules.conquest.maps.remarks import remarks
from turnpost.rules.conquest.maps.sections import split_sections
from turnpost.rules.conquest.maps.warzone import read_warzone

MAX_BYTES = 10 * 2**20

# An object that starts a line before any heading does. A title may stand above it.
_HEADING_OR_JSON = re.compile(r'^[ \t]*+(?:\[[\w ]+\]|(?P<json>\{)\s*+["}\'])', re.MULTILINE)


class Maps(Material[Map]):
    kind = "map"
    model = Map
    built_in = ("world",)
    outlines_file = "A Warzone SVG with `Territory_N` shapes, or a Domination mask picture."

    def read(self, data: bytes) -> Map:
        _check_size(data)
        text = decode(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return _builder(text).finish()

    def add_outlines(self, material: Map, data: bytes) -> Map:
        # A process that only plays needn't load the readers of pictures.
        from turnpost.rules.conquest.maps.outlines import with_outlines

        _check_size(data)
        return with_outlines(material, data)

    def load(self, name: str) -> Map:
        if name not in self.built_in:
            raise KeyError(name)
        return _built_in(name)

    def review(self, material: Map) -> list[str]:
        """For `turnpost map check`: what the map holds, then its oddities."""
        lands, bonuses = material.territories, material.bonuses
        links = {frozenset((land.id, other)) for land in lands for other in land.neighbors}
        counts = f"Territories: {len(lands)}, links: {len(links)}, bonuses: {len(bonuses)}"
        return [counts, *remarks(material)]

    def preview(self, material: Map) -> Drawing:
        return draw_bonuses(material)


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        message = f"a map file may have at most {MAX_BYTES // 2**20} MiB"
        raise Refusal(Problem("map_too_large", message))


def _builder(text: str) -> MapBuilder:
    start = _HEADING_OR_JSON.search(text)
    if start and start["json"] and not text.lstrip().startswith("["):
        title_lines = text.count("\n", 0, start.start())
        return read_warzone("\n" * title_lines + text[start.start() :])
    if text.lstrip().startswith("{") and not start:
        return read_warzone(text)
    sections = split_sections(text)
    if "territories" in sections:
        return read_conquest(sections)
    if sections.keys() & {"countries", "borders", "files"}:
        return read_domination(sections)
    if "map" in sections:
        return read_conquest(sections)
    message = (
        "this is not a map: expected Warzone's JSON object, a Domination file with [countries] "
        "or a Conquest file with [Territories]"
    )
    raise Refusal(Problem("unknown_format", message))


@cache
def _built_in(name: str) -> Map:
    return Map.model_validate_json((files(__package__) / f"{name}.json").read_bytes())
