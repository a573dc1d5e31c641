import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from tests.harness.club import FACE_OFF
from tests.service.admin.backups import elsewhere, rows
from turnpost.service.common.server import Server
from turnpost.service.players import first_admin
from turnpost.settings import Settings, SetupError
from turnpost.store import migrate, tables
from turnpost.store.database import Database

REBUILD_GAMES = "with op.batch_alter_table('games') as t: t.alter_column('rules', nullable=True)"


def schema(connection):
    """What Alembic's comparison passes over."""
    found = inspect(connection)
    return {
        table: (
            found.get_pk_constraint(table)["constrained_columns"],
            {
                index["name"]: {k: str(v) for k, v in index.get("dialect_options", {}).items()}
                for index in found.get_indexes(table)
            },
        )
        for table in tables.metadata.tables
    }


async def test_the_migrations_build_exactly_the_tables_that_the_code_uses(club):
    def compare(connection):
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
        migrated = schema(connection)
        tables.metadata.drop_all(connection)
        tables.metadata.create_all(connection)
        assert schema(connection) == migrated

    async with club.server.db.write() as connection:
        await connection.run_sync(compare)


async def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(
    club, add_migration
):
    await club.game(options=FACE_OFF)
    before = await rows(club)
    add_migration(REBUILD_GAMES)
    await club.server.open()
    assert before["entries"] and await rows(club) == before


async def test_a_migration_that_fails_changes_nothing(club, ann, add_migration):
    before = await rows(club)
    add_migration("op.execute('DELETE FROM tokens'); op.drop_table('alerts'); 1 / 0")
    with pytest.raises(ZeroDivisionError):
        await club.server.open()
    assert await rows(club) == before


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_sqlite_file_is_copied_privately_before_a_migration(club, ann, add_migration):
    folder = club.server.db.path.parent
    await club.server.open()
    assert not list(folder.glob("*.schema-*"))

    old = add_migration("op.execute(\"UPDATE players SET name = 'Changed'\")")
    await club.server.open()
    copy = folder / f"turnpost.db.schema-{old}"
    assert (await ann.get("/me"))["name"] == "Changed"
    assert copy.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(copy)) as kept:
        assert kept.execute("SELECT name FROM players").fetchall() == [("Ann",)]


async def test_a_newer_schema_is_refused(club, database_url):
    async with club.server.db.write() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    async with elsewhere(club, database_url) as older:
        with pytest.raises(SetupError, match=r"from a newer Turnpost \(schema 9999\)"):
            await older.server.open()


async def test_servers_that_start_together_run_a_migration_once(club, database_url, add_migration):
    add_migration("op.execute('UPDATE server SET games_finished = games_finished + 1')")
    databases = [Database(database_url) for _ in range(4)]
    await asyncio.gather(*map(migrate.migrate, databases))
    await asyncio.gather(*(database.close() for database in databases))
    assert (await rows(club))["server"][0].games_finished == 1


async def test_of_servers_that_start_together_only_one_has_a_first_token(tmp_path, database_url):
    settings = Settings(_env_file=None, data_dir=tmp_path, database_url=database_url)
    servers = [Server(settings) for _ in range(4)]
    await asyncio.gather(*(server.open() for server in servers))
    welcomes = await asyncio.gather(*map(first_admin.welcome, servers))
    await asyncio.gather(*(server.close() for server in servers))
    assert [bool(welcome.token) for welcome in welcomes if welcome] == [True]
