"""Which notice goes next.

Notices that must keep their order share a lane: one seat's mails, or one webhook's calls. A lane
gives out its oldest due notice, and then nothing while that one holds it. The lane that goes next
is that of the notice which fell due first, urgent ones before all others. So an urgent mail takes
its seat's earlier mails to the front with it.

No lock is needed for this. Two processes that choose a lane at once both find the same oldest
notice, and only one of them can claim it.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Text,
    bindparam,
    false,
    func,
    literal_column,
    select,
    text,
    true,
    update,
)

from turnpost.store import tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.columns import Time
from turnpost.store.database import Connection, Database
from turnpost.store.outbox import Channel, Claimed

# Constants are spelt out, or no plan could use a partial index or count on the limit.
_ZERO, _ONE = literal_column("0", Integer), literal_column("1", Integer)
_QUEUED, _HOLDS = literal_column("'queued'", Text), text("holds_lane")
_NOW = bindparam("now", type_=Time)
_outbox = tables.outbox.c
_due, _holder, _oldest, _free = (tables.outbox.alias().c for _ in range(4))


def _first_lane(*where: ColumnElement[bool]) -> ColumnElement[Any]:
    """Each half reads the start of one range of an index, however long the queue is."""
    due = select(_due.lane).where(_due.channel == bindparam("of_channel"), _due.due_at <= _NOW)
    first = due.where(*where).order_by(_due.due_at, _due.id).limit(_ONE)
    halves = (first.where(_due.urgent == flag).scalar_subquery() for flag in (true(), false()))
    return func.coalesce(*halves)


_HOLDER = select(_holder.id).where(_holder.lane == _due.lane, _HOLDS, _holder.due_at > _NOW)
# Postgres may plan while the queue is empty. With a plain NOT EXISTS, that plan reads all of it.
_NEXT_LANE = _first_lane(_HOLDER.limit(_ONE).offset(_ZERO).exists().is_(false()))
_NEXT = (
    select(_oldest.id)
    .where(_oldest.lane == _NEXT_LANE, _oldest.state == _QUEUED, _oldest.due_at <= _NOW)
    .order_by(_oldest.id)
    .limit(_ONE)
)
# For the same reason, `coalesce` keeps it from looking for that id among all that are due.
_UNTAKEN = (
    select(_free.id)
    .where(_free.id == _NEXT.scalar_subquery(), func.coalesce(_free.due_at <= _NOW, false()))
    .with_for_update(skip_locked=True)
)
_RELEASED = select(tables.server.c.restored_at).scalar_subquery().is_(None)
_TAKE = (
    update(tables.outbox)
    .where(_outbox.id == _UNTAKEN.scalar_subquery(), _RELEASED)
    .values(due_at=bindparam("until"), holds_lane=true(), attempts=_outbox.attempts + _ONE)
    .returning(*(_outbox[name] for name in Claimed.__dataclass_fields__))
)
_CLAIM = Prepared(select(_TAKE.cte()), on_sqlite=_TAKE)
_ANY_FREE = select(_NEXT_LANE).where(_RELEASED)
_ANY_DUE = select(_first_lane())


async def any_due(connection: Connection, channel: Channel, now: datetime) -> bool:
    return await connection.scalar(_ANY_DUE, {"of_channel": channel, "now": now}) is not None


async def claim(db: Database, channel: Channel, now: datetime, until: datetime) -> Claimed | None:
    """If its claimant dies, it falls due again at `until`. A held server gives out nothing."""
    # An idle worker looks without taking SQLite's one write lock.
    if db.path and await db.value(_ANY_FREE, of_channel=channel, now=now) is None:
        return None
    for row in await db.change(_CLAIM, of_channel=channel, now=now, until=until):
        return Claimed(**dict(zip(Claimed.__dataclass_fields__, row, strict=True)))
    return None
