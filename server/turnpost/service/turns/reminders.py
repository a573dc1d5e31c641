"""Reminders. One mail lists every game that waits for its player, as things stand when it goes."""

from datetime import timedelta

from sqlalchemy import or_, update

from turnpost.service.common import quotas
from turnpost.service.games import open_step
from turnpost.service.games.transaction import Transaction
from turnpost.store import tables
from turnpost.store.outbox import Notice

MAX_GAP = timedelta(days=30)

_players = tables.players.c


async def remind(tx: Transaction) -> None:
    game, now, connection = tx.game, tx.now, await tx.connection()
    assert game.clock_started_at is not None
    if game.deadline and game.deadline > now:
        # A digest that went out this recently has named this step already.
        recent = min(game.deadline - now, now - game.clock_started_at, timedelta(hours=6))
        game.remind_at = game.deadline + open_step.NUDGE_AFTER
    else:
        recent = timedelta(days=1)
        waited = now - game.clock_started_at
        game.remind_at = now + min(max(waited, open_step.NUDGE_AFTER), MAX_GAP)
    awaited = [seat for seat in tx.seated if seat.waiting and seat.mail != "none"]
    for player_id in sorted(seat.player_id for seat in awaited if seat.player_id):
        not_lately = or_(_players.reminded_at.is_(None), _players.reminded_at <= now - recent)
        due = update(tables.players).where(_players.id == player_id, not_lately)
        is_due = await connection.scalar(due.values(reminded_at=now).returning(_players.id))
        if is_due and await quotas.allows(tx.server, connection, quotas.REMINDERS, player_id):
            tx.notices.append(Notice("reminder", player_id))
