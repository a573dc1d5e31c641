"""Whose turn it is, and whether it is played."""

from turnpost.rules.regimes.game import Game


def turn_increase(game: Game) -> None:
    state = game.state
    state.active = (state.active + 1) % len(state.regimes)
    state.lists = 0
    if state.active == 0:
        state.round += 1


def is_asleep(game: Game) -> bool:
    return game.active.asleep or game.active.defeated


def is_asleep_and_no_uber(game: Game) -> bool:
    return is_asleep(game) and not game.unters_of(game.state.active)


def uber_on(game: Game) -> None:
    game.state.wards = game.unters_of(game.state.active)


def uber_off(game: Game) -> None:
    game.state.wards = []


def campaign_room(game: Game) -> None:
    """A regime with no scenario that it can pay for has nothing to do here."""
    cards = (game.atlas.cards[name] for name in game.active.hand)
    game.active.hand = [c.name for c in cards if c.leads_to and c.cost <= game.active.points]
    game.state.stage = "campaign"
