"""How the server is doing, at a glance."""

from datetime import datetime
from typing import Any

from sqlalchemy import Boolean, ColumnElement, func, literal_column, select

from turnpost.service.admin import restore
from turnpost.service.common import Caller, Conflict, NotFound, Server, alerts, outages
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.games import seat_deadlines
from turnpost.store import search, tables
from turnpost.store.database import Connection
from turnpost.store.game import GameStatus
from turnpost.store.outbox import Channel, State

MAX_ALERTS = 100

_alerts, _games, _outbox = tables.alerts.c, tables.games.c, tables.outbox.c
_inbox, _players = tables.inbox.c, tables.players.c
_STUCK = literal_column(tables.STUCK, Boolean)
_DUE = _games.due_at, _games.resolve_at
_FIRST_DUE = select(*(select(func.min(at)).where(at.is_not(None)).scalar_subquery() for at in _DUE))


class Alert(ResponseModel):
    subject: str
    text: str
    raised_at: datetime
    page: str | None
    """The path of the admin's page that has what it is about."""


class Queue(ResponseModel):
    queued: int
    oldest_seconds: float
    """How long the oldest of those has waited; 0 if there is none."""
    blocked: int
    failed: int


class Status(ResponseModel):
    alerts: list[Alert]
    """The newest 100, newest first."""
    held: bool
    """Restored from a backup: mail and clocks stand until the admin releases the server."""
    worker_running: bool
    worker_seen_at: datetime | None
    mail_down_since: datetime | None
    outbox: Queue
    """Mail only."""
    webhooks: Queue
    inbox_queued: int
    set_aside: int
    """Incoming mail that waits for the admin."""
    players: int
    dead_addresses: int
    games: dict[str, int]
    """How many have each status."""
    overdue_steps: int
    """Open steps of running games that wait for a seat whose own deadline has passed."""
    failed_steps: int
    """Steps whose rules raised an error."""
    worker_lag_seconds: float
    """How long the game that has waited longest for the worker has been due."""


async def status(server: Server, caller: Caller) -> Status:
    caller.require_admin()
    now, overdue = server.now(), await seat_deadlines.overdue_games(server)
    newest = select(tables.alerts).order_by(_alerts.raised_at.desc(), _alerts.subject)
    async with server.db.read() as connection:
        state = (await connection.execute(select(tables.server))).one()
        raised = await connection.execute(newest.limit(MAX_ALERTS))
        by_status = await _tally(connection, _games.status)
        incoming = await _tally(connection, _inbox.state, _inbox.state != "done")
        first_due = min(filter(None, (await connection.execute(_FIRST_DUE)).one()), default=None)
        return Status(
            alerts=[Alert(**row._asdict(), page=alerts.page_of(row.subject)) for row in raised],
            held=state.restored_at is not None,
            worker_running=state.alive_at is not None and now - state.alive_at < outages.OUTAGE,
            worker_seen_at=state.alive_at,
            mail_down_since=state.mail_down_since,
            outbox=await _queue(connection, Channel.MAIL, now),
            webhooks=await _queue(connection, Channel.WEBHOOK, now),
            inbox_queued=incoming.get("queued", 0),
            set_aside=incoming.get("set_aside", 0),
            players=await _count(connection, _players.email.is_not(None)),
            dead_addresses=await _count(connection, _players.mail_problem.is_not(None)),
            games={name.value: by_status.get(name, 0) for name in GameStatus},
            overdue_steps=len(overdue),
            failed_steps=await _count(connection, search.FAILED),
            worker_lag_seconds=0 if state.restored_at else _seconds_since(first_due, now),
        )


async def dismiss(server: Server, caller: Caller, subject: str) -> None:
    """If the same trouble comes again, it is raised again."""
    caller.require_admin()
    async with server.db.write() as connection:
        if not await _count(connection, _alerts.subject == subject):
            raise NotFound("there is no alert with that subject")
        if subject == restore.ALERT:
            raise Conflict("this alert stands until you release the server")
        await alerts.clear(connection, subject)


async def _queue(connection: Connection, channel: Channel, now: datetime) -> Queue:
    by_state = await _tally(connection, _outbox.state, _outbox.channel == channel, _STUCK)
    waiting = _outbox.channel == channel, _outbox.due_at.is_not(None)
    due = select(func.count(), func.min(_outbox.created_at)).where(*waiting)
    queued, oldest = (await connection.execute(due)).one()
    return Queue(
        queued=queued,
        oldest_seconds=_seconds_since(oldest, now),
        blocked=by_state.get(State.BLOCKED, 0),
        failed=by_state.get(State.FAILED, 0),
    )


async def _tally(
    connection: Connection, column: ColumnElement[Any], *where: ColumnElement[bool]
) -> dict[str, int]:
    counted = await connection.execute(select(column, func.count()).where(*where).group_by(column))
    return {row[0]: row[1] for row in counted}


async def _count(connection: Connection, where: ColumnElement[bool]) -> int:
    return await connection.scalar(select(func.count()).where(where)) or 0


def _seconds_since(moment: datetime | None, now: datetime) -> float:
    return max(0.0, (now - (moment or now)).total_seconds())
