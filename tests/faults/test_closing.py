"""A process lets go of a database that has gone silent."""

from sqlalchemy import select

from tests.soak.line import Line
from tests.soak.stage import through
from turnpost.store import database


async def test_closing_while_postgres_hangs_logs_no_error(cluster, monkeypatch, caplog):
    monkeypatch.setattr(database, "ANSWER_SECONDS", 2)
    async with Line(cluster.port) as line:
        db = database.Database(through(line, cluster.new_database()))
        assert await db.value(select(1)) == 1
        line.hang()
        await db.close()
        line.flow()
    assert [record.message for record in caplog.records if record.exc_info] == []
