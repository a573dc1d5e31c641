import asyncio

import pytest

from turnpost.store import database, migrate
from turnpost.store.database import Database, Unavailable


async def test_a_start_with_nothing_to_migrate_waits_for_no_lock(postgres_url):
    stranded, starting = Database(postgres_url), Database(postgres_url)
    await migrate.migrate(stranded)
    async with migrate.changing_schema(stranded):
        await asyncio.wait_for(migrate.migrate(starting), 20)
    await stranded.close()
    await starting.close()


async def test_a_process_that_goes_silent_while_migrating_loses_the_lock(postgres_url, monkeypatch):
    stranded, starting = Database(postgres_url), Database(postgres_url)
    with pytest.raises(Unavailable):
        monkeypatch.setattr(database, "IDLE_SECONDS", 1)
        async with migrate.changing_schema(stranded):
            monkeypatch.undo()
            await asyncio.wait_for(migrate.migrate(starting), 60)
    async with starting.read() as connection:
        assert await connection.run_sync(migrate.revision_of) is not None
    await stranded.close()
    await starting.close()
