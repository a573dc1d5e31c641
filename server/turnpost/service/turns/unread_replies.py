"""A timeout waits until the replies that came before it have been read."""

from datetime import datetime, timedelta

from turnpost.service.common import Server
from turnpost.store import games, inbox, mailbox
from turnpost.store.game import Game, Seat

MAX_HOLD = timedelta(days=7)
SOONEST_LOOK = timedelta(seconds=1)
LATEST_LOOK = timedelta(seconds=30)


async def is_queued(server: Server, seat: Seat, timeout: datetime, now: datetime) -> bool:
    """Whether a reply from the seat's player came in time, and has yet to be acted on."""
    return await inbox.has_queued(server.db, seat.player_id, now - MAX_HOLD, timeout)


def next_look(timeout: datetime, now: datetime) -> datetime:
    """At a timeout that is held. The longer it has been, the less it hurries."""
    return now + min(max(now - timeout, SOONEST_LOOK), LATEST_LOOK)


async def read_until(server: Server, game: Game, now: datetime) -> datetime:
    """The time up to which the game's players are taken to have been heard."""
    if not server.settings.imap_url:
        return now
    read_at = await mailbox.read_at(server.db)
    if read_at is None or await mailbox.has_queued(server.db, game, read_at):
        return now - MAX_HOLD
    return max(min(read_at, now), now - MAX_HOLD)


async def judging_time(server: Server, game: Game, now: datetime) -> datetime | None:
    """The time as of which a claimed game's clock can be judged. None puts it off for a while."""
    timeout = game.timeout_at
    if not server.settings.imap_url or timeout is None or timeout > now:
        return now
    # The mailbox comes first, since a reply passes from there to the queue.
    read_at = await mailbox.read_at(server.db)
    if read_at and read_at >= timeout and not await mailbox.has_queued(server.db, game, timeout):
        return min(read_at, now)
    if timeout <= now - MAX_HOLD:
        return now - MAX_HOLD
    await games.shorten_claim(server.db, game.id, next_look(timeout, now))
    return None
