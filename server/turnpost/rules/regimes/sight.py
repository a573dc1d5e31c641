"""Recon and zones of control."""

from collections.abc import Callable, Iterable, Sequence

from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.game import Lookouts, Position
from turnpost.rules.regimes.state import Unit

PLAIN_SIGHT = 10_000
"""Recon from which nothing can hide."""

Sight = Callable[[Hex], int]


def spread(atlas: Atlas, sources: Iterable[tuple[Hex, int]], fade: Sequence[int]) -> dict[Hex, int]:
    """Points added up around their sources, by the percentage in `fade` for each distance."""
    points: dict[Hex, int] = {}
    for centre, strength in sources:
        for at, away in atlas.around(centre, len(fade) - 1):
            if felt := strength * fade[away] // 100:
                points[at] = points.get(at, 0) + felt
    return points


def points_of(atlas: Atlas, units: Iterable[Unit], quality: str) -> Lookouts:
    return tuple((unit.at, atlas.total(unit.troops, quality)) for unit in units)


def zone_of_control(atlas: Atlas, units: Iterable[Unit]) -> dict[Hex, int]:
    return spread(atlas, points_of(atlas, units, "zoc"), (100, 100))


def watch(game: Position, regime: int) -> dict[Hex, int]:
    """A regime's recon from where its units stand now."""
    atlas = game.atlas
    lookouts = points_of(atlas, game.state.regimes[regime].units.values(), "recon")
    if regime not in game.watches or game.watches[regime][0] != lookouts:
        game.watches[regime] = lookouts, spread(atlas, lookouts, atlas.rules.recon_fade)
    return game.watches[regime][1]


def sight_of(game: Position, regime: int) -> Sight:
    """What it watches now, and what it has swept during its turn."""
    now, swept = watch(game, regime), game.state.regimes[regime].recon
    return lambda at: max(now.get(at, 0), swept.get(at, 0))


def hide_value(atlas: Atlas, unit: Unit, at: Hex) -> int:
    """A unit hides no better than its most conspicuous troops."""
    return atlas.terrain[at].hide + min(atlas.troop_types[name].hide for name in unit.troops)


def sweep(game: Position, number: int) -> None:
    """Add what the regime's units see now to its recon, its zone of control and its map."""
    regime = game.state.regimes[number]
    regime.zoc = zone_of_control(game.atlas, regime.units.values())
    reveal(game, number, watch(game, number))


def reveal(game: Position, number: int, recon: dict[Hex, int]) -> None:
    atlas, regime, owners = game.atlas, game.state.regimes[number], game.state.owners
    for at, points in recon.items():
        if points > regime.recon.get(at, 0):
            regime.recon[at] = points
    if regime.known != owners:
        seen = (at for at, points in recon.items() if points >= atlas.rules.recon_seen)
        regime.known = atlas.repaint(regime.known, {at: owners[atlas.index[at]] for at in seen})
