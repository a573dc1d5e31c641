"""Trouble that needs the admin: logged, listed in the status, and mailed, each only once."""

from urllib.parse import quote

import structlog

from turnpost.service.common import quotas
from turnpost.service.common.server import Server
from turnpost.store import outbox, raised_alerts
from turnpost.store.database import Connection
from turnpost.store.game import Game
from turnpost.store.raised_alerts import RaisedAlert

QUEUE = "queue"
"""The subject of the alert that mail is still queued at a deadline."""

_PAGES = {
    "game": "games/{}",
    "check": "games/{}",
    "undecided": "games/{}",
    "rules": "games?search={}",
    "address": "players/{}",
    "refusal": "players/{}",
    "mail": "outbox?only=queued&channel=mail",
    QUEUE: "outbox?only=queued&channel=mail",
    "outbox": "outbox?only=failed",
    "webhook": "outbox?channel=webhook",
    "inbox": "set-aside",
    "restored": "games?only=playing",
    "serving": "games?only=playing",
    "imap": "games?only=overdue",
}
"""By the first word of a subject. Its second word fills the gap."""

log = structlog.get_logger()


def about_game(game: Game) -> str:
    """The subject of the alert that the rules fail in a game."""
    return f"game {game.id}"


def undecided(game: Game) -> str:
    """The subject of the alert that a competition's game may need the admin to end it."""
    return f"undecided {game.id}"


def page_of(subject: str) -> str | None:
    """The path of the admin's page that has what an alert is about."""
    kind, name, *_ = [*subject.split(" "), ""]
    return f"/admin/{_PAGES[kind].format(quote(name))}" if kind in _PAGES else None


async def raise_once(server: Server, connection: Connection, subject: str, text: str) -> None:
    now = server.now()
    if await raised_alerts.add_if_new(connection, RaisedAlert(subject, text, now)):
        log.error("alert", subject=subject, text=text)
        # By kind, so that a run of dead addresses can't silence the alert about a stuck game.
        kind = subject.partition(" ")[0]
        if server.settings.admin_email and await quotas.allows(
            server, connection, quotas.ALERTS, kind
        ):
            notice = outbox.Notice("alert", None, data={"subject": subject, "text": text})
            await outbox.enqueue(connection, [notice], now)


async def clear(connection: Connection, subject: str) -> None:
    await raised_alerts.remove(connection, subject)
