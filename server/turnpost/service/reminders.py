"""Reminders. One mail lists every game that waits for its player, as things stand when it goes."""

from datetime import timedelta

from sqlalchemy import or_, update

from turnpost.service import quotas, waiting
from turnpost.service.locking import Locked
from turnpost.store import tables
from turnpost.store.outbox import Notice

LONGEST_GAP = timedelta(days=30)

_players = tables.players.c


async def remind(held: Locked) -> None:
    game, now = held.game, held.now
    assert game.clock_started_at is not None
    if game.deadline and game.deadline > now:
        # A digest that went out this recently has named this step already.
        recent = min(game.deadline - now, now - game.clock_started_at, timedelta(hours=6))
        game.remind_at = game.deadline + waiting.NUDGE_AFTER
    else:
        recent = timedelta(days=1)
        waited = now - game.clock_started_at
        game.remind_at = now + min(max(waited, waiting.NUDGE_AFTER), LONGEST_GAP)
    for player_id in sorted(s.player_id for s in held.seated if s.waiting and s.player_id):
        not_lately = or_(_players.reminded_at.is_(None), _players.reminded_at <= now - recent)
        due = update(tables.players).where(_players.id == player_id, not_lately)
        is_due = await held.connection.scalar(due.values(reminded_at=now).returning(_players.id))
        if is_due and await quotas.allows(
            held.server, held.connection, quotas.REMINDERS, player_id
        ):
            held.notices.append(Notice("reminder", player_id))
