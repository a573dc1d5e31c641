"""Carrying out a move."""

from itertools import pairwise

from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.regimes import ground, sight
from turnpost.rules.regimes.game import Data, Game
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.state import Unit


def move(game: Game, outlook: Outlook, unit: Unit, to: Hex) -> None:
    """The way is planned on what the regime knows, and walked on what is there."""
    active, motor = game.state.active, outlook.by_motor(unit)
    planned = outlook.reach(unit, to).path(to)
    outlook.owners, outlook.barred = game.state.owners, game.barred(active)
    walked, halted = [unit.at], None
    for at, onward in pairwise(planned):
        cost = outlook.step_cost(at, onward, motor)
        if cost is None or cost > unit.ap:
            halted = onward
            break
        unit.at, unit.ap, unit.entrenchment = onward, unit.ap - cost, 0
        walked.append(onward)
    if len(walked) > 1:
        data = {"unit": unit.name, "path": [hex_name(at) for at in walked], "ap": unit.ap}
        game.tell("moved", active, data, _witnesses(game, unit, walked))
    if halted is not None:
        sight.reveal(game, active, {halted: sight.PLAIN_SIGHT})
        game.tell("halted", active, {"unit": unit.name, "before": hex_name(halted)})
    won = [at for at in walked[1:] if outlook.stance_at(at) in ("war", None)]
    ground.conquer(game, active, won, "move")


def _witnesses(game: Game, unit: Unit, path: list[Hex]) -> dict[int, Data]:
    """Each other regime sees the stretch on which the unit couldn't hide from it."""
    atlas, active, glimpses = game.atlas, game.state.active, {}
    for other in game.everyone:
        if other == active:
            continue
        recon = sight.sight_of(game, other)
        seen = [
            at
            for at in path
            if game.allied(other, active)
            or recon(at) - sight.hide_value(atlas, unit, at) >= atlas.rules.recon_seen
        ]
        if seen:
            glimpses[other] = {"path": [hex_name(at) for at in seen]}
            game.remember(other, "moved", active, seen[-1])
    return glimpses
