"""Claims on work that no two processes may do at once. A claim is a quota of one."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import delete, update

from turnpost.store import tables
from turnpost.store.database import Connection, upsert

_quotas = tables.quotas.c


@dataclass(frozen=True)
class Claim:
    subject: str
    holder: int = field(default_factory=lambda: secrets.randbits(62))

    async def take(self, connection: Connection, now: datetime, until: datetime) -> bool:
        """False while another holds it."""
        mine = {"used": self.holder, "resets_at": until}
        new = upsert(connection, tables.quotas).values(subject=self.subject, **mine)
        taking = new.on_conflict_do_update(
            index_elements=[_quotas.subject], set_=mine, where=_quotas.resets_at <= now
        )
        return await connection.scalar(taking.returning(_quotas.subject)) is not None

    async def renew(self, connection: Connection, until: datetime) -> None:
        mine = _quotas.subject == self.subject, _quotas.used == self.holder
        await connection.execute(update(tables.quotas).where(*mine).values(resets_at=until))

    async def release(self, connection: Connection) -> None:
        mine = _quotas.subject == self.subject, _quotas.used == self.holder
        await connection.execute(delete(tables.quotas).where(*mine))
