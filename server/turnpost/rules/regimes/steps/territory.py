"""What a regime knows and holds of the map, and the penalties that it has run up there."""

from turnpost.rules.regimes import ground, sight
from turnpost.rules.regimes.game import Game


def original_owners(game: Game) -> None:
    game.state.original = game.state.owners


def initial_peek(game: Game) -> None:
    game.active.known = game.state.original


def recon_zoc(game: Game) -> None:
    sight.sweep(game, game.state.active)


def reset_recon_zoc(game: Game) -> None:
    game.active.recon, game.active.zoc = {}, {}


def clear_history(game: Game) -> None:
    game.active.history = []


def reset_penalties(game: Game) -> None:
    game.active.delays, game.active.stacked = {}, {}


def reset_enemy_hex_penalties(game: Game) -> None:
    game.active.taken = []


def conquer_neutral(game: Game, number: int) -> None:
    """One ring of empty neutral land a turn."""
    atlas, barred = game.atlas, game.barred(number)
    border = [
        at
        for at in atlas.grid.hexes
        if at in atlas.land
        and game.owner(at) is None
        and at not in barred
        and any(game.owner(beside) == number for beside in atlas.grid.adjacent[at])
    ]
    ground.hand_over(game, number, border, "neutral")


def zoc_conquest(game: Game) -> None:
    active, multiple = game.state.active, game.atlas.rules.zoc_multiple
    enemies = (unit for other, unit in game.all_units() if game.at_war(active, other))
    theirs, barred = sight.zone_of_control(game.atlas, enemies), game.barred(active)
    overawed = [
        at
        for at, mine in sorted(game.active.zoc.items())
        if game.at_war(active, game.owner(at))
        and at not in barred
        and mine >= multiple * theirs.get(at, 0)
    ]
    ground.conquer(game, active, overawed, "zoc")
