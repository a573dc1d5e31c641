"""Mail that didn't go out, or came back: whose fault that is, and when to try again."""

from datetime import timedelta
from typing import Any

import structlog

from turnpost.mail import smtp_errors
from turnpost.mail.incoming import Bounce
from turnpost.mail.smtp_errors import (
    AddressRefused,
    FileRefused,
    SendError,
    ServerFault,
    ServerFull,
)
from turnpost.service.common import Server, TooOften, alerts, outages
from turnpost.service.games import pool
from turnpost.service.outbox.letters.builder import Obsolete, RetryLater, StillPlaying, Unwanted
from turnpost.service.players import addresses, mail_alerts
from turnpost.store import games, keys, outbox, players, told
from turnpost.store.database import Connection
from turnpost.store.outbox import Claimed, State

FIRST_GAP = timedelta(seconds=2)
MAX_GAP = timedelta(hours=2)
MAX_GAP_WHILE_DOWN = timedelta(minutes=5)
MAX_GAP_WHILE_WAITING = timedelta(minutes=1)
FULL_FOR = timedelta(minutes=5)
"""A mail server that has had no room for any mail for this long is down."""
ATTEMPTS_IN_ORDER = 5
"""They take a minute. After them a refused mail no longer holds up its seat's later ones."""
GIVE_UP_AFTER = 96
"""Attempts, which take a week."""
FIRST_GAP_AFTER_BOUNCE = timedelta(minutes=15)
MAX_GAP_AFTER_BOUNCE = timedelta(hours=12)
BOUNCES_FOR = timedelta(days=7)

log = structlog.get_logger()


class Blocked(Exception):
    """This reader gets no mail for now."""


def gap_after(attempts: int, longest: timedelta = MAX_GAP) -> timedelta:
    return min(FIRST_GAP * (1 << min(attempts - 1, 20)), longest)


async def not_sent(
    server: Server, connection: Connection, notice: Claimed, error: Exception
) -> None:
    now, cause = server.now(), str(error)
    match error:
        case Unwanted():
            await outbox.mark(connection, notice.id, State.DROPPED, last_error=cause)
            if error.choice == "none":
                await _waive_notice(connection, notice)
            await mail_alerts.end_refusal(connection, notice.player_id or "")
        case StillPlaying():
            await outbox.put_off(connection, notice.id, error.until, None, attempts=0)
        case Obsolete():
            await outbox.mark(connection, notice.id, State.DROPPED)
            await mail_alerts.end_refusal(connection, notice.player_id or "")
        case RetryLater():
            gap = min(max(now - notice.created_at, FIRST_GAP) / 2, MAX_GAP_WHILE_WAITING)
            await outbox.put_off(connection, notice.id, now + gap, None, attempts=0)
        case Blocked():
            await outbox.mark(connection, notice.id, State.BLOCKED, last_error=cause)
            await _waive_notice(connection, notice)
            await mail_alerts.end_refusal(connection, notice.player_id or "")
        case TooOften():
            until = now + timedelta(seconds=error.retry_after)
            await outbox.put_off(connection, notice.id, until, cause, attempts=0)
            if notice.kind == "turn":
                # They have left many of these unanswered, and one more would tell them nothing.
                await _waive_notice(connection, notice)
        case ServerFault():
            await _wait_for_the_server(server, connection, notice, error)
        case AddressRefused():
            await _fail_for_address(server, connection, notice.id, cause)
        case FileRefused() if not notice.data.get("link_only"):
            linked = {**notice.data, "link_only": True}
            await outbox.put_off(connection, notice.id, now, cause, data=linked)
        case _:
            await _retry_or_fail(server, connection, notice, error)


async def bounced(server: Server, connection: Connection, notice_id: int, bounce: Bounce) -> None:
    """Unless there is no such mailbox, it is as if the mail had never gone."""
    now, cause = server.now(), f"the mail came back: {bounce.reason}"
    row = await outbox.mark(
        connection, notice_id, State.FAILED, last_error=cause, key=keys.new_secret()
    )
    if (after := row.data.get("events_after")) is not None:
        # The next mail that arrives must tell of the events that this one held.
        await games.unmark_mailed(connection, row.game_id, row.player_id, after)
    if smtp_errors.means_no_such_mailbox(bounce.reason):
        await _fail_for_address(server, connection, notice_id, cause)
        return
    await told.undo(connection, row.game_id, notice_id)
    if smtp_errors.blames_the_file(bounce.reason) and not row.data.get("link_only"):
        await outbox.queue_afresh(connection, notice_id, now, data={**row.data, "link_only": True})
        return
    if (age := now - row.created_at) < BOUNCES_FOR and "to" not in row.data:
        # The gap doubles, since many bounces would harm the sender's reputation.
        gap = min(max(age, FIRST_GAP_AFTER_BOUNCE), MAX_GAP_AFTER_BOUNCE)
        await outbox.queue_afresh(connection, notice_id, now + gap)
    await _alert(server, connection, row, cause)


async def _fail_for_address(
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
    elif row is not None:
        await _waive_notice(connection, row)
        await mail_alerts.end_refusal(connection, row.player_id)


async def _waive_notice(connection: Connection, notice: Any) -> None:
    """Their time runs from the step's start, even if they turn their mail on again."""
    game = await games.load(connection, notice.game_id or "")
    if game and game.step == notice.step and (seat := game.seat_of(notice.player_id)):
        await told.add(connection, game, seat, told.Way.WAIVED, 0)


async def _wait_for_the_server(
    server: Server, connection: Connection, notice: Claimed, fault: ServerFault
) -> None:
    since, cause = server.now() - FULL_FOR, str(fault)
    if isinstance(fault, ServerFull) and (
        notice.created_at > since or await outbox.others_get_through(connection, notice, since)
    ):
        # Another process may have all the connections that the server allows. So the mail keeps
        # its place, and no attempt counts but the first, which has paid its quotas.
        counted = max(1, notice.attempts - 1)
        await outbox.put_off(connection, notice.id, notice.created_at, None, attempts=counted)
        return
    await outages.mail_went_down(server, connection, cause)
    until = server.now() + gap_after(notice.attempts, MAX_GAP_WHILE_DOWN)
    # The server's fault never uses up a notice's attempts.
    attempts = min(notice.attempts, 10)
    await outbox.put_off(connection, notice.id, until, cause, holds_lane=True, attempts=attempts)


async def _retry_or_fail(
    server: Server, connection: Connection, notice: Claimed, error: Exception
) -> None:
    now, cause = server.now(), str(error)
    if isinstance(error, SendError):
        await outages.mail_is_up(connection, now)  # It got as far as the recipient.
    else:
        # Its reader can see `last_error`, and a rule set's exception might quote the state.
        log.error("letter_failed", notice=notice.id, exc_info=error)
        cause = f"it could not be written ({pool.describe(error)})"
    if notice.attempts >= GIVE_UP_AFTER:
        await outbox.mark(connection, notice.id, State.FAILED, last_error=cause)
    else:
        until, in_order = now + gap_after(notice.attempts), notice.attempts <= ATTEMPTS_IN_ORDER
        await outbox.put_off(connection, notice.id, until, cause, holds_lane=in_order)
    if isinstance(error, SendError):
        await _alert(server, connection, notice, cause)
    elif notice.kind != "alert":
        await alerts.raise_once(server, connection, "outbox", f"Mail {notice.id} failed: {cause}")


async def _alert(server: Server, connection: Connection, notice: Any, cause: str) -> None:
    """Mail to the admin, or to an address that isn't the player's, says nothing of theirs."""
    player = await players.by_id(connection, notice.player_id or "")
    if player and player.email and "to" not in notice.data:
        await mail_alerts.refused(server, connection, player, cause)
