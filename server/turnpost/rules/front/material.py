"""Scenario files: reading them, and keeping the order of battle secret."""

from importlib.resources import files

from turnpost.engine import Drawing, Material
from turnpost.rules.front.drawing import draw_map
from turnpost.rules.front.faults import faults
from turnpost.rules.front.scenario import River, Scenario
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.hexes.files import read_scenario
from turnpost.rules.hexes.geometry import hex_at, joined


class Scenarios(Material[Scenario]):
    kind = "scenario"
    model = Scenario
    built_in = ("tutorial", "amber-coast")

    def read(self, data: bytes) -> Scenario:
        return read_scenario(data, Scenario, "front", faults)

    def load(self, name: str) -> Scenario:
        return self.read((files(__package__) / "scenarios" / f"{name}.toml").read_bytes())

    def public(self, material: Scenario) -> Scenario:
        """Without units or replacements, and with the map spelled out hex by hex for boards."""
        theatre = Theatre(material)
        columns, rows = range(1, theatre.grid.width + 1), range(1, theatre.grid.height + 1)
        return material.model_copy(
            update={
                "units": [],
                "sides": [
                    side.model_copy(
                        update={"replacements": 0, "victory": material.points_to_win(number)}
                    )
                    for number, side in enumerate(material.sides)
                ],
                "rails": [joined(line) for line in material.rails],
                "rivers": [
                    River(name=river.name, hexsides=theatre.course(river))
                    for river in material.rivers
                ],
                "zone_map": [
                    "".join(str(theatre.zones[hex_at(column, row)] + 1) for column in columns)
                    for row in rows
                ],
            }
        )

    def preview(self, material: Scenario) -> Drawing:
        return draw_map(Theatre(material))
