"""How the server is doing, at a glance."""

from datetime import datetime

from turnpost.service.admin import restore
from turnpost.service.common import Caller, Conflict, NotFound, Server, alerts, outages
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.games import seat_deadlines
from turnpost.store import counts, raised_alerts, server_row
from turnpost.store.database import Connection
from turnpost.store.game import GameStatus
from turnpost.store.outbox import Channel, State

MAX_ALERTS = 100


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
    async with server.db.read() as connection:
        state = await server_row.load(connection)
        raised = await raised_alerts.newest(connection, MAX_ALERTS)
        by_status = await counts.games_by_status(connection)
        incoming = await counts.open_messages(connection)
        first_due = await counts.first_game_due(connection)
        return Status(
            alerts=[Alert(**vars(one), page=alerts.page_of(one.subject)) for one in raised],
            held=state.restored_at is not None,
            worker_running=state.alive_at is not None and now - state.alive_at < outages.OUTAGE,
            worker_seen_at=state.alive_at,
            mail_down_since=state.mail_down_since,
            outbox=await _queue(connection, Channel.MAIL, now),
            webhooks=await _queue(connection, Channel.WEBHOOK, now),
            inbox_queued=incoming.get("queued", 0),
            set_aside=incoming.get("set_aside", 0),
            players=await counts.addresses(connection),
            dead_addresses=await counts.dead_addresses(connection),
            games={name.value: by_status.get(name, 0) for name in GameStatus},
            overdue_steps=len(overdue),
            failed_steps=await counts.failed_games(connection),
            worker_lag_seconds=0 if state.restored_at else _seconds_since(first_due, now),
        )


async def dismiss(server: Server, caller: Caller, subject: str) -> None:
    """If the same trouble comes again, it is raised again."""
    caller.require_admin()
    async with server.db.write() as connection:
        if not await raised_alerts.stands(connection, subject):
            raise NotFound("there is no alert with that subject")
        if subject == restore.ALERT:
            raise Conflict("this alert stands until you release the server")
        await alerts.clear(connection, subject)


async def _queue(connection: Connection, channel: Channel, now: datetime) -> Queue:
    by_state = await counts.stuck_notices(connection, channel)
    queued, oldest = await counts.queued_notices(connection, channel)
    return Queue(
        queued=queued,
        oldest_seconds=_seconds_since(oldest, now),
        blocked=by_state.get(State.BLOCKED, 0),
        failed=by_state.get(State.FAILED, 0),
    )


def _seconds_since(moment: datetime | None, now: datetime) -> float:
    return max(0.0, (now - (moment or now)).total_seconds())
