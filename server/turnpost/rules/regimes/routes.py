"""The ways that supply, production and transferred troops travel."""

from collections.abc import Container, Iterator, Sequence

from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.hexes.paths import Reach, reach
from turnpost.rules.regimes.atlas import Atlas, Owners
from turnpost.rules.regimes.game import Position
from turnpost.rules.regimes.scenario.values import NEUTRAL, Stance, Way


class Network:
    """A regime's own, allied and neutral hexes, but for those on which strangers stand."""

    def __init__(
        self, atlas: Atlas, owners: Owners, stances: Sequence[Stance], barred: Container[Hex]
    ) -> None:
        self.atlas, self.owners, self.barred = atlas, owners, barred
        pairs = zip(atlas.symbols, stances, strict=True)
        self.friends = {NEUTRAL, *(symbol for symbol, stance in pairs if stance == "alliance")}
        self._found: dict[tuple[Hex, Way | None], Reach] = {}

    @classmethod
    def of(cls, game: Position, regime: int) -> "Network":
        stances = game.state.regimes[regime].stances
        return cls(game.atlas, game.state.owners, stances, game.barred(regime))

    def routes(self, start: Hex, way: Way | None = None) -> Reach:
        """By one way alone or, as supply goes, by any mix. Ships and trains go any distance."""
        if (start, way) not in self._found:
            limit = max(band.within for band in self.atlas.rules.delivery)
            budget = None if way in ("rail", "sea") else limit
            self._found[start, way] = reach([start], lambda at: self._steps(at, way), budget)
        return self._found[start, way]

    def _steps(self, at: Hex, way: Way | None) -> Iterator[tuple[Hex, int]]:
        atlas = self.atlas
        for onward in atlas.grid.adjacent[at]:
            if self.owners[atlas.index[onward]] not in self.friends or onward in self.barred:
                continue
            step, cost = (at, onward), atlas.terrain[onward].motor
            if at not in atlas.land or onward not in atlas.land:
                harbours = all(end in atlas.ports or end not in atlas.land for end in step)
                if harbours and way in (None, "sea"):
                    yield onward, cost
            elif (way in (None, "rail") and step in atlas.rails) or (
                way in (None, "land") and step in atlas.roads
            ):
                yield onward, min(cost, atlas.rules.road_motor)
            elif way in (None, "land"):
                yield onward, cost
