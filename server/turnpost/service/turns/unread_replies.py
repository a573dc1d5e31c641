"""A timeout waits until the replies that reached the IMAP mailbox before it have been read."""

from datetime import datetime, timedelta

from sqlalchemy import update

from turnpost.service.common import Server
from turnpost.store import mailbox, tables
from turnpost.store.game import Game

MAX_HOLD = timedelta(days=7)
REPLY_GRACE = timedelta(minutes=1)
"""How long after its arrival a reply that is still queued may hold its seat's timeout off."""
SOONEST_LOOK = timedelta(seconds=1)
LATEST_LOOK = timedelta(seconds=30)

_games = tables.games.c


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
    # Only the claim is changed, so the timeout keeps its time.
    pause = min(max(now - timeout, SOONEST_LOOK), LATEST_LOOK)
    claimed = update(tables.games).where(_games.id == game.id, _games.due_at > now + pause)
    await server.db.execute(claimed.values(due_at=now + pause))
    return None
