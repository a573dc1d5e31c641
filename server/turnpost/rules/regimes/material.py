"""Reading scenarios, and hiding what the seats may not know of them."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import chain

from turnpost.engine import Drawing, Material
from turnpost.rules.hexes.faults import Fault, in_rounds
from turnpost.rules.hexes.files import read_scenario
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.drawing import draw_start
from turnpost.rules.regimes.scenario.faults import Survey, map_faults, setting_faults
from turnpost.rules.regimes.scenario.model import Scenario
from turnpost.rules.regimes.scenario.script_faults import script_faults

DESTINATIONS = ("tutorial", "five-crowns")
"""The built-in scenarios that a campaign room can lead to."""


class Scenarios(Material[Scenario]):
    kind = "scenario"
    model = Scenario
    built_in = (*DESTINATIONS, "war-room")

    def read(self, data: bytes) -> Scenario:
        scenario = read_scenario(data, Scenario, "regimes", _faults)
        chapters = {card.leads_to: _load(card.leads_to) for card in scenario.cards if card.leads_to}
        return scenario.model_copy(update={"chapters": chapters})

    def load(self, name: str) -> Scenario:
        return _load(name)

    def public(self, material: Scenario) -> Scenario:
        regimes = [
            one.model_copy(update={"points": 0, "designs": {}, "colour": material.colour(number)})
            for number, one in enumerate(material.regimes)
        ]
        plain: dict[str, object] = {"produces": {}, "hq": None, "damage": 0}
        return Scenario(
            rules=material.rules,
            name=material.name,
            briefing=material.briefing,
            last_round=material.last_round,
            victory_points=material.victory_points,
            rule_variables=material.rule_variables,
            map=material.map,
            owners=material.owners,
            roads=material.roads,
            rails=material.rails,
            terrain=material.terrain,
            troop_types=material.troop_types,
            regimes=regimes,
            locations=[location.model_copy(update=plain) for location in material.locations],
            chapters={name: self.public(chapter) for name, chapter in material.chapters.items()},
        )

    def preview(self, material: Scenario) -> Drawing:
        return draw_start(Atlas(material))


@cache
def _load(name: str) -> Scenario:
    file = files("turnpost.rules.regimes") / "scenarios" / f"{name}.toml"
    return Scenarios().read(file.read_bytes())


def _faults(scenario: Scenario) -> Iterator[Fault]:
    survey = Survey(scenario)
    return in_rounds(
        map_faults(scenario), chain(setting_faults(survey), script_faults(survey, DESTINATIONS))
    )
