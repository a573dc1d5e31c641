"""Seeded games, with the mishaps of real ones, for the conformance suite to examine."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any, TypeVar
from unittest import mock

from turnpost.engine import codec, journal, registry
from turnpost.engine.contract import Rules
from turnpost.engine.dice import Dice
from turnpost.engine.inputs import Begin, End, Input, Leave, OrderList, Orders, Rewind
from turnpost.engine.phase import Gate, Phase
from turnpost.engine.problems import Refusal
from turnpost.testing.table import Table, Written

T = TypeVar("T")

Player = Callable[[Rules, Any, Dice], Written | None]

TIMEOUTS = Fraction(1, 6)
REWINDS = Fraction(1, 15)


def registered(rule_set: type[Rules]) -> AbstractContextManager[Any]:
    """While this lasts, saves and records open with that class, installed or not."""
    return mock.patch.object(registry, "rule_set", return_value=rule_set)


def play_out(table: Table, player: Player, steps: int, *, mishaps: bool) -> Table:
    """Play until the game is over, ending it from outside after `steps` inputs."""
    dice = Dice(table.seed, "conformance")
    for _ in range(steps):
        phase = table.phase
        if not isinstance(phase, Phase):
            return table
        if mishaps and dice.chance(REWINDS):
            table.apply(Rewind(dice.roll(table.last.open_step)))
        elif mishaps and dice.chance(Fraction(1, steps)):
            table.apply(Leave(dice.choice(seats_in(table)), dice.choice(("surrender", "boot"))))
        else:
            late = [seat for seat in phase.actors if mishaps and dice.chance(TIMEOUTS)]
            table.apply(_step(table, phase, late, player, dice))
    if isinstance(table.phase, Phase):
        table.apply(End("stopped", tuple(seats_in(table)[: dice.below(2)])))
    return table


def seats_in(table: Table) -> list[int]:
    return [seat for seat in range(len(table.rules.seats)) if seat not in table.phase.out]


def _step(table: Table, phase: Phase, late: list[int], player: Player, dice: Dice) -> Input:
    actors = sorted(seat for seat in phase.actors if seat not in late)
    if phase.gate is Gate.TURN and actors:
        return Begin(actors[0])
    return Orders(tuple(_list(table, phase, seat, player, dice) for seat in actors))


def _list(table: Table, phase: Phase, seat: int, player: Player, dice: Dice) -> OrderList:
    rules, name = table.rules, table.rules.names[seat]
    orders = player(rules, table.view(name), dice)
    try:
        if orders is not None:
            seconds = dice.roll(9999) / 10 if phase.gate is Gate.TIMER else None
            return table.order_list(name, orders, seconds)
        assert rules.has_bot(), "this rule set has no bot, so its conformance test needs a `player`"
        played = journal.bot_list(rules, table.seed, table.last, table.state, seat)
        table.order_list(name, codec.load_orders(rules, played.orders))
        return played
    except Refusal as refusal:
        who = "bot" if orders is None else "player"
        raise AssertionError(f"{where(table)}: the {who}'s list was refused: {refusal}") from None


def spread(things: Sequence[T], most: int) -> list[T]:
    """At most `most` of them, evenly spaced, with the first and the last."""
    if len(things) <= most:
        return list(things)
    return [things[at * (len(things) - 1) // max(most - 1, 1)] for at in range(most)]


def where(table: Table) -> str:
    return f"seed {table.seed!r}, step {table.last.open_step}"
