"""Acting on a report that one of our mails didn't arrive."""

from sqlalchemy import select

from turnpost.mail.incoming import Bounce
from turnpost.service.common import Server
from turnpost.service.outbox import failures
from turnpost.store import inbox, new_browsers, outbox, tables
from turnpost.store.database import Connection
from turnpost.store.inbox import Claimed, State

MAX_KEYS = 50

_outbox = tables.outbox.c


async def note(server: Server, message: Claimed, bounce: Bounce) -> None:
    async with server.db.write() as connection:
        notice_id = await _failed_notice(connection, bounce) if bounce.permanent else None
        if notice_id is not None:
            outcome = f"bounce of mail {notice_id}"
        elif bounce.permanent:
            outcome = "ignored: a bounce, but of no mail that we sent to that address"
        else:
            outcome = "ignored: a report of delay"
        if await inbox.mark(connection, message.id, State.DONE, outcome) and notice_id:
            await failures.bounced(server, connection, notice_id, bounce)
            await new_browsers.tell_again(connection, notice_id)


async def _failed_notice(connection: Connection, bounce: Bounce) -> int | None:
    """Only a mail's reader knows its key, so nobody else can have their address taken for dead."""
    keys = [*bounce.tokens, *(one.partition("@")[0].lower() for one in bounce.message_ids)]
    named = select(_outbox.id, _outbox.sent_to).where(
        _outbox.key.in_(keys[:MAX_KEYS]),
        # A bounce can be quicker than the note that its mail was sent.
        _outbox.state.in_([outbox.State.SENT, outbox.State.QUEUED]),
    )
    rows = await connection.execute(named.order_by(_outbox.id.desc()).with_for_update())
    # If a player forwards the mail and that bounces, the report has our key and another address.
    return next((row.id for row in rows if row.sent_to and bounce.names(row.sent_to)), None)
