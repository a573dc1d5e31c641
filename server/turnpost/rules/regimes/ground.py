"""Hexes and locations changing hands."""

from collections.abc import Iterable

from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.regimes.game import Data, Game
from turnpost.rules.regimes.sight import sight_of
from turnpost.rules.regimes.state import Works


def conquer(game: Game, regime: int, hexes: Iterable[Hex], cause: str) -> None:
    """Ground won from the enemy goes back to an ally that began the game with it."""
    shares: dict[int, list[Hex]] = {}
    taken = game.state.regimes[regime].taken
    for at in hexes:
        first = game.atlas.owner(game.state.original, at)
        if first is None or not game.allied(regime, first) or game.state.regimes[first].defeated:
            first = regime
        shares.setdefault(first, []).append(at)
        if game.at_war(regime, game.owner(at)):
            taken.append(at)
    for heir, share in shares.items():
        hand_over(game, heir, share, cause, conqueror=regime)


def hand_over(
    game: Game, heir: int, hexes: list[Hex], cause: str, conqueror: int | None = None
) -> None:
    """A regime learns of the hexes that it gains or loses, and of those that it can see."""
    if not hexes:
        return
    atlas, state, symbol = game.atlas, game.state, game.atlas.symbols[heir]
    losers = {at: game.owner(at) for at in hexes}
    state.owners = atlas.repaint(state.owners, dict.fromkeys(hexes, symbol))
    seen: dict[int, list[Hex]] = {}
    for other, regime in enumerate(state.regimes):
        sight = sight_of(game, other)
        noticed = [
            at
            for at in hexes
            if other in (heir, conqueror, losers[at]) or sight(at) >= atlas.rules.recon_seen
        ]
        regime.known = atlas.repaint(regime.known, dict.fromkeys(noticed, symbol))
        if noticed and other != heir:
            seen[other] = noticed

    def data(some: list[Hex]) -> Data:
        return {"hexes": [hex_name(at) for at in some], "cause": cause}

    glimpses = {other: data(some) for other, some in seen.items()}
    game.tell("ground", heir, data(hexes), glimpses, routine=cause == "move")
    for at in hexes:
        if at in state.works:
            _capture(game, heir, losers[at], at, [one for one in seen if at in seen[one]])


def _capture(game: Game, heir: int, loser: int | None, at: Hex, witnesses: list[int]) -> None:
    works = game.state.works[at]
    game.state.works[at] = Works(works.name, at, damage=works.damage)
    data = {"location": works.name, "at": hex_name(at)}
    game.tell("captured", heir, data, dict.fromkeys(witnesses, data))
    for witness in witnesses:
        game.remember(witness, "captured", heir, at)
    if loser is not None and works.waiting:
        game.tell("stores_lost", loser, {"location": works.name, "lost": works.waiting})
