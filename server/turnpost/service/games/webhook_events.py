"""Queuing webhook calls, in the transaction that causes them."""

from collections.abc import Iterable

from turnpost.service.games.transaction import Transaction
from turnpost.store import webhooks
from turnpost.store.game import Seat
from turnpost.store.outbox import Channel, Notice


async def queue(tx: Transaction, kind: str, seats: Iterable[Seat]) -> None:
    """`your_turn` or `game_over`. The admin's webhooks hear of the second."""
    players = {seat.player_id for seat in seats if seat.player_id} - tx.game.without_webhooks
    hooks = await webhooks.live_of_players(tx.db, players)
    if kind == "game_over":
        hooks |= await webhooks.live_of_admin(tx.db)
    tx.notices += [
        Notice(kind, player, tx.game.id, tx.game.step, {"webhook": hook}, Channel.WEBHOOK)
        for hook, player in hooks.items()
    ]
