"""Time for which nobody could play, because the server or its mail was down.

Workers keep a heartbeat in the database. A gap in it is lost time, and so is all time while no
process serves the API, mail can't go out, or a restored server is held. Each game's deadlines move
by the total as it is read.
"""

from datetime import datetime, timedelta
from typing import Any

import structlog
from sqlalchemy import Row, exists, select, update

from turnpost.service.common import alerts
from turnpost.service.common.server import Server
from turnpost.store import outbox_claims, standstills, tables
from turnpost.store.database import Connection
from turnpost.store.outbox import Channel

BEAT = timedelta(seconds=2)
OUTAGE = timedelta(seconds=8)
"""A gap in the heartbeat that is more than a busy moment."""
UNSERVED_ALERT = timedelta(minutes=5)
"""Longer than a restart of the API takes."""

_server, _outbox = tables.server.c, tables.outbox.c
_STATE = select(tables.server)
_END_MAIL_OUTAGE = (
    update(tables.server)
    .where(_server.mail_down_since.is_not(None))
    .values(mail_down_since=None)
    .returning(_server.id)
)

log = structlog.get_logger()


async def heartbeat(server: Server) -> bool:
    """Beat, if it is time to. Says whether clocks are running."""
    async with server.db.read() as connection:
        state = (await connection.execute(_STATE)).one()
    if _beat_is_due(state, server.now()):
        # Or a process that hasn't yet seen Postgres's clock jump would undo another's beat.
        await server.refresh_time()
        async with server.db.write() as connection:
            state = (await connection.execute(_STATE.with_for_update())).one()
            if _beat_is_due(state, now := server.now()):
                await _beat(connection, state, now)
                await _watch_serving(server, connection, state, now)
    return not _stopped(state, server.now())


async def note_serving(server: Server) -> bool:
    """The heartbeat of a process that serves the API."""
    await server.db.execute(update(tables.server).values(serving_at=server.now()))
    return False


async def lost_since(server: Server, seconds_lost: float) -> timedelta:
    """Since the total stood at that, with a gap in the heartbeat that no beat has yet counted."""
    [state] = await server.db.rows(_STATE)
    return timedelta(seconds=state.seconds_lost - seconds_lost) + _uncounted(state, server.now())


async def counted_until(server: Server) -> datetime:
    """Now, or else the start of that gap."""
    [state], now = await server.db.rows(_STATE), server.now()
    return now - _uncounted(state, now)


async def is_held(connection: Connection) -> bool:
    return bool(await connection.scalar(select(_server.restored_at)))


async def mail_went_down(server: Server, connection: Connection, cause: str) -> None:
    down = update(tables.server).where(_server.mail_down_since.is_(None))
    await connection.execute(down.values(mail_down_since=server.now()))
    text = f"Mail can't go out: {cause}. It is kept, and clocks stand still until it can."
    await alerts.raise_once(server, connection, "mail", text)


async def mail_is_up(connection: Connection, now: datetime) -> None:
    """What was put off for the outage needn't wait out its gap."""
    if await connection.scalar(_END_MAIL_OUTAGE):
        await alerts.clear(connection, "mail")
        # A notice due within a minute may be in another worker's hands.
        far = _outbox.channel == Channel.MAIL, _outbox.due_at > now + timedelta(minutes=1)
        await connection.execute(update(tables.outbox).where(*far).values(due_at=now))


def _uncounted(state: Row[*tuple[Any, ...]], now: datetime) -> timedelta:
    gap = now - (state.alive_at or now)
    return gap if gap >= OUTAGE else timedelta(0)


def _stopped(state: Row[*tuple[Any, ...]], now: datetime) -> bool:
    return bool(state.restored_at or state.mail_down_since) or _unserved(state, now)


def _unserved(state: Row[*tuple[Any, ...]], now: datetime) -> bool:
    return state.serving_at is not None and now - state.serving_at >= OUTAGE


def _beat_is_due(state: Row[*tuple[Any, ...]], now: datetime) -> bool:
    """The last beat lies ahead once the clock has been set back."""
    return state.alive_at is None or abs(now - state.alive_at) >= BEAT


async def _watch_serving(
    server: Server, connection: Connection, state: Row[*tuple[Any, ...]], now: datetime
) -> None:
    if state.serving_at is None:
        return
    if state.serving_at > now:
        await connection.execute(update(tables.server).values(serving_at=now))
    if now - state.serving_at < UNSERVED_ALERT:
        await alerts.clear(connection, "serving")
    elif state.alive_at and now - state.alive_at < OUTAGE:  # Otherwise all has just started.
        text = "No `turnpost serve` is running. Clocks stand still until you start one."
        await alerts.raise_once(server, connection, "serving", text)


async def _beat(connection: Connection, state: Row[*tuple[Any, ...]], now: datetime) -> None:
    gap = max(now - (state.alive_at or now), timedelta(0))
    if gap >= OUTAGE:
        log.warning("outage", seconds=round(gap.total_seconds()))
    lost = gap.total_seconds() if gap >= OUTAGE or _stopped(state, now) else 0
    if _unserved(state, now) and not _stopped(state, now - gap):
        lost = max(lost, (now - state.serving_at).total_seconds())  # it took a while to notice
    beat = update(tables.server).values(alive_at=now, seconds_lost=_server.seconds_lost + lost)
    await connection.execute(beat)
    if lost:
        await standstills.add_outage(connection, now - timedelta(seconds=lost), now)
    waiting_mail = exists().where(_outbox.channel == Channel.MAIL, _outbox.due_at.is_not(None))
    if state.mail_down_since and not await connection.scalar(select(waiting_mail)):
        await mail_is_up(connection, now)
    # Mail that is put off may wait for a week, and is no backlog.
    if not await outbox_claims.any_due(connection, Channel.MAIL, now):
        await alerts.clear(connection, alerts.QUEUE)
