"""Sending back one seat's orders, where they are what a judge fails at."""

from dataclasses import replace

from pydantic import Field

from turnpost.engine import Model, Name
from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.access import seat_named
from turnpost.service.games import audit_log, open_step, positions
from turnpost.service.games.transaction import transaction
from turnpost.service.turns import advance, orders
from turnpost.store import order_lists
from turnpost.store.game import Game


class SendBack(Model):
    seat: Name = Field(examples=["Red"])


async def send_back(server: Server, caller: Caller, game_id: str, seat_name: str) -> Game:
    """The turn waits for that seat again, with a fresh clock. Forcing it on goes without them."""
    caller.require_admin()
    async with transaction(server, game_id) as tx:
        game = tx.game
        if not positions.is_judged(game):
            raise Conflict("only orders for a judge can be sent back")
        if game.failures and game.closed:
            game.closed = False
            await advance.forget_failures(tx)
        open_step.require_open(game, game.step)
        seat = seat_named(game, seat_name)
        stored = await order_lists.of_seat(tx.db, game.id, game.step, seat.number)
        if seat.out or not (stored and stored.orders):
            raise Conflict(f"{seat.name} has no orders in this turn")
        # A text stays as a draft for its author to mend. The mark keeps it from being played.
        marked = [{**order, "sent_back": True} for order in stored.orders]
        await orders.uncommit(tx, game.step, replace(stored, orders=marked))
        seat.waiting, seat.overdue = True, False
        open_step.start_clock(game, tx.now, [seat])
        line = audit_log.add(tx, caller, "send_back", about=seat.number, step=game.step)
        tx.mail("news", [one for one in tx.seated if not one.out], line=line)
    return game
