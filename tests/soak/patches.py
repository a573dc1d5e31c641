"""Changes that a process under test makes to itself before it starts. The product has no switch."""

from datetime import timedelta

from sqlalchemy import bindparam, select

from turnpost.mail import smtp, transport
from turnpost.service.common import outages
from turnpost.service.competitions import running
from turnpost.service.games import extra_time
from turnpost.service.judging import runs
from turnpost.service.outbox import failures, send_mail
from turnpost.service.turns import advance, deadlines, unread_replies
from turnpost.store import database, game_writer, outbox, tables


def short_waits():
    """Claims and time-outs of a few seconds, so that a short run sees them run out."""
    send_mail.CLAIM, send_mail.RENEW_AFTER = timedelta(seconds=4), 1
    deadlines.CLAIM, advance.LEASE = timedelta(seconds=3), timedelta(seconds=2)
    running.CLAIM = runs.CLAIM = timedelta(seconds=4)
    failures.gap_after = lambda *_: timedelta(seconds=1)
    database.ANSWER_SECONDS, database.IDLE_SECONDS = 4, 6
    transport.SmtpTransport = lambda server: smtp.SmtpTransport(server, timeout=4)


def early_retry_after_bounce():
    """Soon enough for a run, and yet after a sleeper's deadline."""
    failures.FIRST_GAP_AFTER_BOUNCE = failures.MAX_GAP_AFTER_BOUNCE = timedelta(seconds=10)


def no_lock():
    """A game is read for a change without its row lock, and saved whatever its version."""
    columns = tables.games.c
    game_writer._LOCK = select(columns.version).where(columns.id == bindparam("game"))
    any_version = columns.version >= bindparam("read_version")
    game_writer._UNCHANGED = select(columns.id).where(columns.id == bindparam("game"), any_version)


def marked_sent_first():
    """A notice is marked sent before it has gone."""
    address_to = outbox.address_to

    async def mark_as_sent(connection, notice_id, to):
        queued = await address_to(connection, notice_id, to)
        await outbox.mark(connection, notice_id, outbox.State.SENT)
        return queued

    outbox.address_to = mark_as_sent


def clocks_run_on():
    """Clocks run on through an outage."""
    outages.OUTAGE = timedelta.max
    no_extra_time()


def no_extra_time():
    """A seat's time starts with its step, whether it has been told or not."""
    extra_time.MOST = 0


def no_hold():
    """Deadlines fall while the mailbox can't be read."""
    unread_replies.MAX_HOLD = timedelta(0)


SABOTAGE = {
    "lock": no_lock,
    "outbox": marked_sent_first,
    "clock": clocks_run_on,
    "told": no_extra_time,
    "hold": no_hold,
}
