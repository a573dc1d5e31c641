import asyncio
import struct
from contextlib import closing

import asyncpg
import pytest
from sqlalchemy import literal_column, select

from tests.harness.processes import until
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database, Unavailable

ONE = select(literal_column("1"))


def message(kind, fields):
    return kind + struct.pack("!i", len(fields) + 4) + fields


LAST_WORDS = message(b"E", b"SFATAL\0C57P01\0Mterminating connection\0\0")
MARK = message(b"S", b"marked\0yes\0")
"""The driver shows no sign of having read the last words, but it shows this setting."""


@pytest.mark.parametrize("direct", [True, False])
async def test_a_connection_told_of_a_shutdown_but_still_open_counts_as_away(
    cluster, postgres_url, direct, monkeypatch
):
    clients, relays, connections, connect = [], [], [], asyncpg.connect

    async def connect_and_note(*arguments, **options):
        connections.append(await connect(*arguments, **options))
        return connections[-1]

    async def the_driver_has_read_them():
        return hasattr(connections[0].get_settings(), "marked")

    async def the_driver_has_seen_it_close():
        return connections[0].is_closed()

    async def pipe(reader, writer):
        with closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    async def relay(reader, writer):
        clients.append(writer)
        relays.append(asyncio.current_task())
        answers, requests = await asyncio.open_connection("127.0.0.1", cluster.port)
        await asyncio.gather(pipe(reader, requests), pipe(answers, writer), return_exceptions=True)

    async def ask():
        if direct:
            return await db.fetch(Prepared(ONE))
        async with db.read() as connection:
            return (await connection.execute(ONE)).all()

    monkeypatch.setattr(asyncpg, "connect", connect_and_note)
    proxy = await asyncio.start_server(relay, "127.0.0.1")
    port = proxy.sockets[0].getsockname()[1]
    db = Database(postgres_url.replace(f":{cluster.port}/", f":{port}/"))
    await ask()
    clients[0].write(MARK + LAST_WORDS)
    await until(the_driver_has_read_them)
    assert not connections[0].is_closed()
    with pytest.raises(Unavailable):
        await ask()
    clients[0].close()
    await until(the_driver_has_seen_it_close)
    assert len(await ask()) == 1
    await db.close()
    proxy.close()
    await asyncio.wait(relays)
