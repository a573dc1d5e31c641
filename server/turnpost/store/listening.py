"""Where the server listens, for the processes that make links but don't listen themselves."""

from sqlalchemy import select, update

from turnpost.store import tables
from turnpost.store.database import Database


async def note(db: Database, url: str) -> None:
    await db.execute(update(tables.server).values(listen_url=url))


async def last_url(db: Database) -> str | None:
    url: str | None = await db.value(select(tables.server.c.listen_url))
    return url
