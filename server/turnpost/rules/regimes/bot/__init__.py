"""The computer's play, from a view alone.

A turn takes up to three lists, so that it sees what its advance uncovers before it attacks, and
what its attacks clear before it follows up.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from turnpost.engine import Dice, Refusal
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.bot import field, staff
from turnpost.rules.regimes.checks import MAX_LIST, vet
from turnpost.rules.regimes.orders import EndTurn, Order, PlayCard
from turnpost.rules.regimes.outlook import Outlook
from turnpost.rules.regimes.view import View

Plan = Callable[[Outlook, Dice], Iterator[Order]]

LISTS: tuple[tuple[Plan, ...], ...] = (
    (staff.cards, staff.chain_of_command, staff.production, field.approach),
    (field.attacks,),
    (field.follow_up, staff.transfers, field.move_hqs),
)


def choose_orders(atlas: Atlas, view: View, dice: Dice) -> list[Order]:
    if view.stage == "campaign":
        return [PlayCard(card=dice.choice(view.hand).name)]
    outlook = Outlook(atlas, view)
    for plans in LISTS[view.lists : -1]:
        if orders := _legal(outlook, dice, plans):
            return orders
    return [*_legal(outlook, dice, LISTS[-1]), EndTurn()]


def _legal(outlook: Outlook, dice: Dice, plans: tuple[Plan, ...]) -> list[Order]:
    """Each order is played on the outlook before the plan goes on to its next."""
    orders = []
    for plan in plans:
        for order in plan(outlook, dice):
            with suppress(Refusal):
                vet(outlook, order)
                orders.append(order)
    return orders[: MAX_LIST - 1]
