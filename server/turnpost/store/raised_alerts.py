"""The alerts that stand, one for each subject."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, func, insert, select

from turnpost.store import tables
from turnpost.store.database import Connection, upsert

_alerts = tables.alerts.c


@dataclass(frozen=True)
class RaisedAlert:
    subject: str
    text: str
    raised_at: datetime


async def add(connection: Connection, alert: RaisedAlert) -> None:
    await connection.execute(insert(tables.alerts).values(vars(alert)))


async def add_if_new(connection: Connection, alert: RaisedAlert) -> bool:
    """False if one with its subject stands."""
    new = upsert(connection, tables.alerts).values(vars(alert))
    return bool(await connection.scalar(new.on_conflict_do_nothing().returning(_alerts.subject)))


async def stands(connection: Connection, subject: str) -> bool:
    return bool(await connection.scalar(select(func.count()).where(_alerts.subject == subject)))


async def newest(connection: Connection, most: int) -> list[RaisedAlert]:
    query = select(tables.alerts).order_by(_alerts.raised_at.desc(), _alerts.subject)
    return [RaisedAlert(**row._asdict()) for row in await connection.execute(query.limit(most))]


async def remove(connection: Connection, subject: str) -> None:
    await connection.execute(delete(tables.alerts).where(_alerts.subject == subject))
