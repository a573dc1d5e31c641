"""How much of each quota has been used."""

from datetime import datetime, timedelta

from sqlalchemy import case

from turnpost.store import tables
from turnpost.store.database import Connection, upsert

_quotas = tables.quotas.c


async def count_one(
    connection: Connection, subject: str, now: datetime, period: timedelta
) -> tuple[int, datetime]:
    """Gives the count with this one, and when it starts afresh."""
    lapsed = _quotas.resets_at <= now
    new = upsert(connection, tables.quotas).values(subject=subject, used=1, resets_at=now + period)
    counted = new.on_conflict_do_update(
        index_elements=[_quotas.subject],
        set_={
            "used": case((lapsed, 1), else_=_quotas.used + 1),
            "resets_at": case((lapsed, new.excluded.resets_at), else_=_quotas.resets_at),
        },
    )
    row = (await connection.execute(counted.returning(_quotas.used, _quotas.resets_at))).one()
    return row.used, row.resets_at
