"""The sequence of play."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from turnpost.engine import Dice, Event, Submission
from turnpost.rules.conquest import cards, hands, moves
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.move_order import weave
from turnpost.rules.conquest.orders import Move, Order, Play
from turnpost.rules.conquest.state import SPYING, State
from turnpost.rules.conquest.turn import Turn

_SHARED_PHASES = {"order_delay": "move", "reconnaissance": "spy", "surveillance": "spy"}


def play_turn(
    game: Game,
    state: State,
    submissions: Mapping[int, Submission[Order]],
    move_order: list[int],
    dice: Dice,
) -> list[Event]:
    _wear_off(state)
    turn = Turn(game, state, move_order, dice)
    phases: dict[str, dict[int, list[Order]]] = defaultdict(lambda: defaultdict(list))
    for seat, orders in hands.pay(turn, submissions).items():
        for order in orders:
            phases[phase_of(order)][seat].append(order)
    for name, execute in PHASES.items():
        if name in phases:
            weave(turn.move_order, phases[name], partial(execute, turn), _is_delay)
        if name == "discard":
            hands.enforce_limit(turn)
        elif name == "order_priority":
            turn.move_order = sorted(move_order, key=lambda seat: -turn.priority[seat])
    hands.receive(turn)
    return turn.log.events


def phase_of(order: Order) -> str:
    name = order.card if isinstance(order, Play) else order.type
    return _SHARED_PHASES.get(name, name)


def phase_numbers() -> dict[str, int]:
    """For each card and each other type of order, where it falls in the turn."""
    numbers = {name: number for number, name in enumerate(PHASES)}
    return numbers | {card: numbers[name] for card, name in _SHARED_PHASES.items()}


def _wear_off(state: State) -> None:
    """Spying has served once its last turn is ordered; other cards last through their last turn."""
    state.effects = [
        effect
        for effect in state.effects
        if effect.last_turn > state.turn
        or (effect.last_turn == state.turn and effect.card not in SPYING)
    ]


def _is_delay(order: Order) -> bool:
    return isinstance(order, Play) and order.card == "order_delay"


def _move_or_delay(turn: Turn, seat: int, order: Move | Play) -> bool:
    if isinstance(order, Move):
        return moves.move(turn, seat, order)
    return cards.play(turn, seat, order)


ARMY_PHASES: Mapping[str, Callable[[Turn, int, Any], bool]] = {
    "reinforcement": cards.play,
    "deploy": moves.deploy,
    "bomb": cards.play,
    "emergency_blockade": cards.play,
    "airlift": cards.play,
    "gift": cards.play,
    "move": _move_or_delay,
}
"""The phases that decide what a move does, in sequence, each with what executes its orders."""

PHASES: Mapping[str, Callable[[Turn, int, Any], bool]] = {
    "discard": hands.discard,
    "order_priority": cards.play,
    "spy": cards.play,
    **ARMY_PHASES,
    "blockade": cards.play,
    "diplomacy": cards.play,
    "sanctions": cards.play,
}
