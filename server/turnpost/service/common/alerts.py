"""Trouble that needs the admin: logged, listed in the status, and mailed, each only once."""

import structlog
from sqlalchemy import delete

from turnpost.service.common import quotas
from turnpost.service.common.server import Server
from turnpost.store import outbox, tables
from turnpost.store.database import Connection, upsert
from turnpost.store.games import Game

QUEUE = "queue"
"""The subject of the alert that mail is still queued at a deadline."""

_alerts = tables.alerts.c

log = structlog.get_logger()


def about_step(game: Game) -> str:
    """The subject of the alert that the rules fail at a game's open step."""
    return f"game {game.id} step {game.step}"


async def raise_once(server: Server, connection: Connection, subject: str, text: str) -> None:
    now = server.now()
    new = upsert(connection, tables.alerts).values(subject=subject, text=text, raised_at=now)
    if await connection.scalar(new.on_conflict_do_nothing().returning(_alerts.subject)):
        log.error("alert", subject=subject, text=text)
        # By kind, so that a run of dead addresses can't silence the alert about a stuck game.
        kind = subject.partition(" ")[0]
        if server.settings.admin_email and await quotas.allows(
            server, connection, quotas.ALERTS, kind
        ):
            notice = outbox.Notice("alert", None, data={"subject": subject, "text": text})
            await outbox.enqueue(connection, [notice], now)


async def clear(connection: Connection, subject: str) -> None:
    await connection.execute(delete(tables.alerts).where(_alerts.subject == subject))
