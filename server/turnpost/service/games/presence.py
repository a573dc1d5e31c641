"""Whether a player who has only bots for company is still at the game, and so needs no mail yet."""

from contextlib import suppress
from datetime import datetime, timedelta

from turnpost.service.common import Server
from turnpost.store import games
from turnpost.store.database import Unavailable
from turnpost.store.game import Game, Seat

AWAY_AFTER = timedelta(minutes=10)
NOTE_EVERY = timedelta(minutes=1)


def is_alone(game: Game, seat: Seat) -> bool:
    """No other person has a seat, even one that a bot plays for now."""
    others = (other for other in game.seats if other.number != seat.number)
    return all(other.bot and other.player_id is None for other in others)


async def note(server: Server, game: Game, seat: Seat) -> None:
    """Its player is playing or looking, other than by mail."""
    now = server.now()
    if is_alone(game, seat) and not (seat.seen_at and now - seat.seen_at < NOTE_EVERY):
        with suppress(Unavailable):
            await games.mark_seen(server.db, game, seat, now)


def mail_waits_until(game: Game, seat: Seat) -> datetime | None:
    if seat.seen_at is None or not is_alone(game, seat):
        return None
    away = seat.seen_at + AWAY_AFTER
    if game.deadline is None or game.clock_started_at is None:
        return away
    # Most of a short clock must be left when the mail comes.
    return min(away, game.clock_started_at + (game.deadline - game.clock_started_at) / 4)
