"""The state that a scenario starts from, before the loop has run."""

from collections.abc import Mapping

from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.formulas import action_points
from turnpost.rules.regimes.scenario.values import SUPPLY, UNKNOWN
from turnpost.rules.regimes.state import Regime, State, Works
from turnpost.rules.regimes.units import muster


def first_state(atlases: Mapping[str | None, Atlas], chapter: str | None, left: list[int]) -> State:
    atlas = atlases[chapter]
    scenario, owners = atlas.scenario, atlas.first_owners()
    regimes = [
        Regime(
            asleep=spec.asleep,
            points=spec.points,
            stances=[atlas.first_stance(number, other) for other in range(len(atlas.names))],
            known=UNKNOWN * len(owners),
        )
        for number, spec in enumerate(scenario.regimes)
    ]
    first_hqs = {unit.regime: unit.name for unit in reversed(scenario.units) if unit.is_hq}
    for unit in scenario.units:
        hq = unit.hq if unit.is_hq else unit.hq or first_hqs.get(unit.regime)
        army = regimes[atlas.names.index(unit.regime)].units
        army[unit.name] = muster(atlas, unit, unit.name, unit.at, hq)
        # An unter-regime may play before its uber-regime has run any upkeep.
        army[unit.name].ap = action_points(unit.readiness, 100)
    works = {
        one.at: Works(one.name, one.at, dict(one.produces) or {SUPPLY: 100}, one.hq, one.damage)
        for one in scenario.locations
    }
    return State(chapter, regimes, owners, works, dict(scenario.variables), left)
