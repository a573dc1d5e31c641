import asyncio
import struct

import pytest
from sqlalchemy import literal_column, select

from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database, Unavailable

ONE = select(literal_column("1"))
FIELDS = b"SFATAL\0C57P01\0Mterminating connection\0\0"
LAST_WORDS = b"E" + struct.pack("!i", len(FIELDS) + 4) + FIELDS


@pytest.mark.parametrize("direct", [True, False])
async def test_a_connection_told_of_a_shutdown_but_still_open_counts_as_away(
    cluster, postgres_url, direct
):
    clients = []

    async def pipe(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def relay(reader, writer):
        clients.append(writer)
        answers, requests = await asyncio.open_connection("127.0.0.1", cluster.port)
        await asyncio.gather(pipe(reader, requests), pipe(answers, writer), return_exceptions=True)

    async def ask():
        if direct:
            return await db.fetch(Prepared(ONE))
        async with db.read() as connection:
            return (await connection.execute(ONE)).all()

    proxy = await asyncio.start_server(relay, "127.0.0.1")
    port = proxy.sockets[0].getsockname()[1]
    db = Database(postgres_url.replace(f":{cluster.port}/", f":{port}/"))
    await ask()
    clients[0].write(LAST_WORDS)
    await asyncio.sleep(0.1)
    with pytest.raises(Unavailable):
        await ask()
    clients[0].close()
    await asyncio.sleep(0.1)
    assert len(await ask()) == 1
    await db.close()
    proxy.close()
