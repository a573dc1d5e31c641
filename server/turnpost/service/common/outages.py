"""Time for which nobody could play, because the server or its mail was down.

Workers keep a heartbeat in the database. A gap in it is lost time, and so is all time while no
process serves the API, mail can't go out, or a restored server is held. Each game's deadlines move
by the total as it is read.
"""

from datetime import datetime, timedelta

import structlog

from turnpost.service.common import alerts
from turnpost.service.common.server import Server
from turnpost.store import outbox, outbox_claims, server_row, standstills
from turnpost.store.database import Connection
from turnpost.store.outbox import Channel
from turnpost.store.server_row import ServerState

BEAT = timedelta(seconds=2)
OUTAGE = timedelta(seconds=8)
"""A gap in the heartbeat that is more than a busy moment."""
UNSERVED_ALERT = timedelta(minutes=5)
"""Longer than a restart of the API takes."""

log = structlog.get_logger()


async def heartbeat(server: Server) -> bool:
    """Beat, if it is time to. Says whether clocks are running."""
    state = await server_row.get(server.db)
    if _beat_is_due(state, server.now()):
        # Or a process that hasn't yet seen Postgres's clock jump would undo another's beat.
        await server.refresh_time()
        async with server.db.write() as connection:
            state = await server_row.load(connection, lock=True)
            if _beat_is_due(state, now := server.now()):
                await _beat(connection, state, now)
                await _watch_serving(server, connection, state, now)
    return not _stopped(state, server.now())


async def note_serving(server: Server) -> bool:
    """The heartbeat of a process that serves the API."""
    now = server.now()
    async with server.db.write() as connection:
        await server_row.note_serving(connection, now)
    return False


async def lost_since(server: Server, seconds_lost: float) -> timedelta:
    """Since the total stood at that, with a gap in the heartbeat that no beat has yet counted."""
    state = await server_row.get(server.db)
    return timedelta(seconds=state.seconds_lost - seconds_lost) + _uncounted(state, server.now())


async def counted_until(server: Server) -> datetime:
    """Now, or else the start of that gap."""
    state, now = await server_row.get(server.db), server.now()
    return now - _uncounted(state, now)


async def is_held(connection: Connection) -> bool:
    return bool(await server_row.held_since(connection))


async def mail_went_down(server: Server, connection: Connection, cause: str) -> None:
    await server_row.begin_mail_outage(connection, server.now())
    text = f"Mail can't go out: {cause}. It is kept, and clocks stand still until it can."
    await alerts.raise_once(server, connection, "mail", text)


async def mail_is_up(connection: Connection, now: datetime) -> None:
    """What was put off for the outage needn't wait out its gap."""
    if await server_row.end_mail_outage(connection):
        await alerts.clear(connection, "mail")
        # A notice due within a minute may be in another worker's hands.
        await outbox.bring_mail_forward(connection, now, due_after=now + timedelta(minutes=1))


def _uncounted(state: ServerState, now: datetime) -> timedelta:
    gap = now - (state.alive_at or now)
    return gap if gap >= OUTAGE else timedelta(0)


def _stopped(state: ServerState, now: datetime) -> bool:
    return bool(state.restored_at or state.mail_down_since) or _unserved(state, now)


def _unserved(state: ServerState, now: datetime) -> bool:
    return state.serving_at is not None and now - state.serving_at >= OUTAGE


def _beat_is_due(state: ServerState, now: datetime) -> bool:
    """The last beat lies ahead once the clock has been set back."""
    return state.alive_at is None or abs(now - state.alive_at) >= BEAT


async def _watch_serving(
    server: Server, connection: Connection, state: ServerState, now: datetime
) -> None:
    if state.serving_at is None:
        return
    if state.serving_at > now:
        await server_row.note_serving(connection, now)
    if now - state.serving_at < UNSERVED_ALERT:
        await alerts.clear(connection, "serving")
    elif state.alive_at and now - state.alive_at < OUTAGE:  # Otherwise all has just started.
        text = "No `turnpost serve` is running. Clocks stand still until you start one."
        await alerts.raise_once(server, connection, "serving", text)


async def _beat(connection: Connection, state: ServerState, now: datetime) -> None:
    gap = max(now - (state.alive_at or now), timedelta(0))
    if gap >= OUTAGE:
        log.warning("outage", seconds=round(gap.total_seconds()))
    lost = gap.total_seconds() if gap >= OUTAGE or _stopped(state, now) else 0
    if state.serving_at and _unserved(state, now) and not _stopped(state, now - gap):
        lost = max(lost, (now - state.serving_at).total_seconds())  # it took a while to notice
    await server_row.beat(connection, now, lost)
    if lost:
        await standstills.add_outage(connection, now - timedelta(seconds=lost), now)
    if state.mail_down_since and not await outbox.any_mail_waits(connection):
        await mail_is_up(connection, now)
    # Mail that is put off may wait for a week, and is no backlog.
    if not await outbox_claims.any_due(connection, Channel.MAIL, now):
        await alerts.clear(connection, alerts.QUEUE)
