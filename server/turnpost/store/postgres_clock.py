"""Postgres's time, so that processes on several machines agree on it."""

from datetime import UTC, datetime, timedelta
from time import monotonic

from sqlalchemy import func, select

from turnpost.store.database import Database

_TIME = select(func.clock_timestamp())


class PostgresClock:
    """Between readings it runs on a counter that no setting of this machine's clock moves."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._zero = datetime.now(UTC) - timedelta(seconds=monotonic())

    def now(self) -> datetime:
        return self._zero + timedelta(seconds=monotonic())

    async def refresh(self) -> None:
        async with self._db.read() as connection:
            asked = monotonic()
            reading = (await connection.execute(_TIME)).scalar_one()
            answered = monotonic()
        # It was read at some moment between the two. Moving no further than that demands keeps a
        # slow answer from shaking a clock that is right.
        earliest, latest = (reading - timedelta(seconds=at) for at in (answered, asked))
        self._zero = min(max(self._zero, earliest), latest)
