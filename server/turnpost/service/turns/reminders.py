"""Reminders. One mail lists every game that waits for its player, as things stand when it goes."""

from dataclasses import replace
from datetime import datetime, timedelta

from turnpost.service.common import quotas
from turnpost.service.games import banks, open_step
from turnpost.service.games.transaction import Transaction
from turnpost.store import players
from turnpost.store.outbox import Notice

MAX_GAP = timedelta(days=30)


async def remind(tx: Transaction) -> None:
    """All the awaited seats or, with time banks, those whose own reminder is due."""
    game, now, connection = tx.game, tx.now, await tx.connection()
    assert game.clock_started_at is not None
    again, _ = _next_and_recent(game.clock_started_at, game.deadline, now)
    readers = {}
    for seat in game.seats:
        remind_at, recent = _next_and_recent(*open_step.time_for(game, seat), now)
        if (bank := seat.bank) and bank.run:
            if bank.run.remind_at > now:
                continue
            seat.bank = replace(bank, run=replace(bank.run, remind_at=remind_at))
        if seat.player_id and seat.seated and seat.waiting and seat.mail != "none":
            readers[seat.player_id] = recent
    game.remind_at = banks.next_reminder(game) or again
    for player_id, recent in sorted(readers.items()):
        is_due = await players.note_reminder(connection, player_id, now, unless_since=now - recent)
        if is_due and await quotas.allows(tx.server, connection, quotas.REMINDERS, player_id):
            tx.notices.append(Notice("reminder", player_id))


def _next_and_recent(
    started: datetime, deadline: datetime | None, now: datetime
) -> tuple[datetime, timedelta]:
    """When to remind again, and how recent a digest must be to have named this step already."""
    waited = now - started
    if deadline and deadline > now:
        return deadline + open_step.NUDGE_AFTER, min(deadline - now, waited, timedelta(hours=6))
    return now + min(max(waited, open_step.NUDGE_AFTER), MAX_GAP), timedelta(days=1)
