"""Mail that didn't go out, or came back: whose fault that is, and when to try again."""

from datetime import timedelta

import structlog
from sqlalchemy import func, select, update

from turnpost.mail.incoming import Bounce
from turnpost.mail.smtp_errors import AddressRefused, MessageRefused, ServerFault, TryLater
from turnpost.service.common import Server, TooOften, alerts, outages
from turnpost.service.games import pool
from turnpost.service.outbox.letters.builder import Obsolete, RetryLater
from turnpost.service.players import addresses
from turnpost.store import outbox, tables
from turnpost.store.database import Connection
from turnpost.store.outbox import Channel, Claimed, State

FIRST_GAP = timedelta(seconds=2)
MAX_GAP = timedelta(hours=2)
MAX_GAP_WHILE_DOWN = timedelta(minutes=5)
MAX_GAP_WHILE_WAITING = timedelta(minutes=1)
GIVE_UP_AFTER = 72
"""Attempts, which take about five days."""
MAX_DOUBT = timedelta(hours=6)
"""For how long refusals that may be their recipients' own can keep every game's clock stopped."""

_outbox, _seats = tables.outbox.c, tables.seats.c

log = structlog.get_logger()


class Blocked(Exception):
    """This reader gets no mail for now."""


def gap_after(attempts: int, longest: timedelta = MAX_GAP) -> timedelta:
    return min(FIRST_GAP * (1 << min(attempts - 1, 20)), longest)


def refusal_alert(notice: Claimed) -> str:
    return f"refusal {notice.player_id}"


async def not_sent(
    server: Server, connection: Connection, notice: Claimed, error: Exception
) -> None:
    now, cause = server.now(), str(error)
    match error:
        case Obsolete():
            await outbox.mark(connection, notice.id, State.DROPPED)
        case RetryLater():
            gap = min(max(now - notice.created_at, FIRST_GAP) / 2, MAX_GAP_WHILE_WAITING)
            await outbox.put_off(connection, notice.id, now + gap, None, attempts=0)
        case Blocked():
            await outbox.mark(connection, notice.id, State.BLOCKED, last_error=cause)
        case TooOften():
            until = now + timedelta(seconds=error.retry_after)
            await outbox.put_off(connection, notice.id, until, cause, attempts=0)
        case ServerFault(maybe_recipient_fault=True):
            await _classify_refusal(server, connection, notice, error)
        case ServerFault():
            await _wait_for_the_server(server, connection, notice, cause)
        case AddressRefused():
            await fail_for_address(server, connection, notice.id, cause)
        case MessageRefused(too_large=True) if not notice.data.get("too_large"):
            linked = {**notice.data, "too_large": True}
            await outbox.put_off(connection, notice.id, now, cause, data=linked)
        case _:
            await _retry_or_fail(server, connection, notice, error)


async def bounced(server: Server, connection: Connection, notice_id: int, bounce: Bounce) -> None:
    cause = f"the mail came back: {bounce.reason}"
    row = await outbox.mark(connection, notice_id, State.FAILED, last_error=cause)
    if (after := row.data.get("events_after")) is not None:
        # The next mail that arrives must tell of the events that this one held.
        theirs = _seats.game_id == row.game_id, _seats.player_id == row.player_id
        ahead = update(tables.seats).where(*theirs, _seats.mailed_entry > after)
        await connection.execute(ahead.values(mailed_entry=after))
    if bounce.address_is_dead:
        await fail_for_address(server, connection, notice_id, cause)
    elif bounce.too_large and not row.data.get("too_large"):
        linked = {**row.data, "too_large": True}
        await outbox.queue_afresh(connection, notice_id, server.now(), data=linked)


async def fail_for_address(
    server: Server, connection: Connection, notice_id: int, cause: str
) -> None:
    """The address was refused, at once or by a bounce. The mail goes again if that is mended."""
    row = await outbox.mark(connection, notice_id, State.BLOCKED, last_error=cause)
    if row is not None and ("to" in row.data or row.player_id is None):
        await outbox.mark(connection, notice_id, State.FAILED)
    elif row is not None and not await addresses.mark_dead(
        server, connection, row.player_id, row.sent_to, cause
    ):
        # The player has another address by now.
        await outbox.queue_afresh(connection, notice_id, server.now())


async def _wait_for_the_server(
    server: Server, connection: Connection, notice: Claimed, cause: str
) -> None:
    await outages.mail_went_down(server, connection, cause)
    until = server.now() + gap_after(notice.attempts, MAX_GAP_WHILE_DOWN)
    # The server's fault never uses up a notice's attempts.
    await outbox.put_off(connection, notice.id, until, cause, attempts=min(notice.attempts, 10))


async def _classify_refusal(
    server: Server, connection: Connection, notice: Claimed, error: ServerFault
) -> None:
    """It is the server's fault if several addresses meet it, and no later mail has gone out."""
    now, mail = server.now(), _outbox.channel == Channel.MAIL
    await outbox.put_off(
        connection, notice.id, now, str(error), data={**notice.data, "in_doubt": True}
    )
    sent = select(_outbox.id).where(mail, _outbox.state == State.SENT).order_by(_outbox.id.desc())
    failing = select(func.lower(_outbox.sent_to), _outbox.data).where(
        mail,
        _outbox.due_at.is_not(None),
        _outbox.last_error.is_not(None),
        _outbox.id > (await connection.scalar(sent.limit(1)) or 0),
        _outbox.created_at > now - MAX_DOUBT,
    )
    rows = await connection.execute(failing.limit(500))
    if len({address for address, data in rows if data.get("in_doubt")}) > 1:
        await _wait_for_the_server(server, connection, notice, str(error))
    else:
        await outages.mail_is_up(connection, now)
        await _retry_or_fail(server, connection, notice, error)


async def _retry_or_fail(
    server: Server, connection: Connection, notice: Claimed, error: Exception
) -> None:
    cause = str(error)
    if not isinstance(error, TryLater | MessageRefused | ServerFault):
        # Its reader can see `last_error`, and a rule set's exception might quote the state.
        log.error("letter_failed", notice=notice.id, exc_info=error)
        cause = f"it could not be written ({pool.describe(error)})"
    if isinstance(error, MessageRefused) or notice.attempts >= GIVE_UP_AFTER:
        await outbox.mark(connection, notice.id, State.FAILED, last_error=cause)
    else:
        await outbox.put_off(
            connection, notice.id, server.now() + gap_after(notice.attempts), cause
        )
        if isinstance(error, TryLater):
            return
    if notice.kind != "alert":
        subject = refusal_alert(notice) if isinstance(error, ServerFault) else "outbox"
        await alerts.raise_once(server, connection, subject, f"Mail {notice.id} failed: {cause}")
