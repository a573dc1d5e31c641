"""From one wait for a seat to the next: the loop, and the computer's turns on the way."""

from collections.abc import Sequence

from turnpost.rules.regimes import sequence
from turnpost.rules.regimes.bot import choose_orders
from turnpost.rules.regimes.checks import named
from turnpost.rules.regimes.executing import play_list
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.orders import Order, PlayCard
from turnpost.rules.regimes.start import first_state
from turnpost.rules.regimes.steps.script import play_card
from turnpost.rules.regimes.steps.victory import check_survivors
from turnpost.rules.regimes.view import look

STEP_HEXES = 2000
MAX_TURNS = 12
"""One step plays as many turns as the map fits into `STEP_HEXES`, from one to `MAX_TURNS`.

The map is the measure of work because it is public. The number of steps would give away any other.
"""


def go_on(game: Game) -> None:
    """Play until a seat is to act, the game is over, or this step has done enough."""
    turns = 0
    while not game.state.verdict:
        state = game.state
        if state.stage == "loop":
            if turns >= max(1, min(MAX_TURNS, STEP_HEXES // len(state.owners))):
                return
            sequence.next_turn(game)
            turns += 1
        elif state.stage == "campaign" and not game.active.hand:
            sequence.end_turn(game)
        elif not game.is_computer(state.active):
            return
        elif state.stage == "begin":
            sequence.begin_computer_turn(game)
        else:
            take_list(game, choose_orders(game.atlas, look(game, state.active), game.dice))
    sequence.finish(game)


def take_list(game: Game, orders: Sequence[Order], *, last: bool = False) -> None:
    """Play the active regime's list. With `last`, its turn ends whatever the list says."""
    if game.state.stage == "campaign":
        _lead_on(game, orders)
    elif play_list(game, orders) or last:
        sequence.end_turn(game)


def leave(game: Game, seat: int) -> None:
    """The computer plays the seat's regime on, but can't win with it."""
    game.state.left.append(seat)
    game.announce("taken_over", game.seated[seat], {})
    check_survivors(game)


def _lead_on(game: Game, orders: Sequence[Order]) -> None:
    """A regime that picks no scenario gets the first on offer."""
    hand = game.active.hand
    picked = next((order.card for order in orders if isinstance(order, PlayCard)), hand[0])
    card = game.atlas.cards[named("card", picked, hand)]
    play_card(game, card)
    scenario = game.atlases[card.leads_to].scenario.name
    game.announce("campaign", game.state.active, {"chapter": card.leads_to, "scenario": scenario})
    game.state = first_state(game.atlases, card.leads_to, game.state.left)
    game.watches.clear()
    sequence.start_game(game)
    check_survivors(game)
