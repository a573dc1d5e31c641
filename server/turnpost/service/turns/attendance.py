"""Whether a seat is late, and how long it has been silent.

Neither counts time for which its player isn't to blame: a pause, an outage, a vacation, the wait
for a turn mail, or the wait for the server to read a reply.
"""

from datetime import datetime, timedelta

from turnpost.service.common import Server
from turnpost.service.common.clock import time_away
from turnpost.service.games import seat_deadlines
from turnpost.service.turns import unread_replies
from turnpost.store import absences
from turnpost.store.game import Game, Seat

LONG_SILENCE = timedelta(days=14)


async def is_late(server: Server, game: Game, seat: Seat, as_of: datetime) -> bool:
    """For the open step. With no clock, a long wait stands for the deadline."""
    if not seat.waiting:
        return seat.overdue
    due = await seat_deadlines.of_seat(server, game, seat)
    if due is None:
        # A list that leaves the move with its sender ends their silence, but not the wait.
        whole_move = await _wait_since(server, game, seat, seat.move_since, as_of)
        return max(whole_move, await silence(server, game, seat, as_of)) >= LONG_SILENCE
    is_past = due.at <= min(as_of, game.paused_at or as_of)
    return is_past and not await unread_replies.is_queued(server, seat, due.at, as_of)


async def silence(server: Server, game: Game, seat: Seat, as_of: datetime) -> timedelta:
    """How long the game has waited for the seat since it last played."""
    earlier = timedelta(seconds=seat.silent_seconds)
    return earlier + await _wait_since(server, game, seat, seat.awaited_since, as_of)


async def _wait_since(
    server: Server, game: Game, seat: Seat, since: datetime | None, as_of: datetime
) -> timedelta:
    if since is None:
        return timedelta(0)
    until = min(as_of, game.paused_at or as_of)
    extra = await seat_deadlines.extra_time_of(server, game, seat)
    vacations = (await seat_deadlines.absences_of(server, game, seat)).vacations
    # Pauses have moved `since` on, but not the vacations that came before them.
    away = time_away(min(since, game.clock_started_at or since), until, vacations)
    excused = away + timedelta(seconds=extra.seconds * extra.is_worth_saying)
    return max(timedelta(0), until - since - excused)


async def on_vacation(server: Server, seat: Seat, since: datetime, until: datetime) -> timedelta:
    found = await absences.of_players(server.db, [seat.player_id])
    vacations = (vacation for theirs in found.values() for vacation in theirs.vacations)
    return time_away(since, until, vacations)


async def go_on_without(server: Server, game: Game, seat: Seat, as_of: datetime) -> None:
    """The step stops waiting for the seat, whose silence carries over to its next."""
    seat.silent_seconds = (await silence(server, game, seat, as_of)).total_seconds()
    seat.waiting, seat.awaited_since = False, None
