"""Maps as the material that conquest is played on."""

import json
from functools import cache
from importlib.resources import files

from turnpost.engine import Material, decode
from turnpost.rules.conquest.maps.model import Bonus, Map, Territory


class Maps(Material[Map]):
    kind = "map"
    model = Map
    built_in = ("world",)

    def read(self, data: bytes) -> Map:
        found = json.loads(decode(data))
        found = found.get("map", found)
        return Map(
            name=found["name"],
            territories=tuple(
                Territory(id=t["id"], name=t["name"], neighbors=t["connectedTo"])
                for t in found["territories"]
            ),
            bonuses=tuple(
                Bonus(id=b["id"], name=b["name"], value=b["value"], territories=b["territoryIDs"])
                for b in found["bonuses"]
            ),
        )

    def load(self, name: str) -> Map:
        return _built_in(name)


@cache
def _built_in(name: str) -> Map:
    return Map.model_validate_json((files(__package__) / f"{name}.json").read_bytes())
