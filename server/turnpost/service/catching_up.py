"""What a seat has missed."""

from turnpost.engine.reports import report
from turnpost.service.seeing import Sight
from turnpost.service.server import Server
from turnpost.store import entries

MOST_STEPS = 50


async def since_last_move(server: Server, sight: Sight) -> list[str]:
    """What happened, as sentences, from the step in which the seat last acted."""
    latest, seat = sight.position.entry, sight.seat.number
    first = max(latest.acted[seat], latest.step - MOST_STEPS)
    async with server.db.read() as connection:
        found = await entries.during(connection, sight.game.id, first, latest.step)
    events = [event for entry in found if entry.number <= latest.number for event in entry.events]
    return [event["text"] for event in report(sight.position.rules, events, seat, routine=False)]
