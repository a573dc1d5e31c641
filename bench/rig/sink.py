"""An SMTP server that takes every mail and as a rule keeps only its Message-ID."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from bench.rig.load import HOST

_MESSAGE_ID = re.compile(rb"^message-id:\s*(\S+)", re.IGNORECASE | re.MULTILINE)
_LARGEST_MAIL = 32 * 2**20


class Sink:
    def __init__(self) -> None:
        self.message_ids: set[bytes] = set()
        self._kept: dict[bytes, bytes] | None = None

    @contextmanager
    def keeping(self) -> Iterator[dict[bytes, bytes]]:
        """The whole of each mail that comes meanwhile, by its Message-ID."""
        self._kept = {}
        yield self._kept
        self._kept = None

    async def start(self) -> asyncio.Server:
        server = await asyncio.start_server(self._talk, HOST, 0, limit=_LARGEST_MAIL)
        self.port: int = server.sockets[0].getsockname()[1]
        return server

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.IncompleteReadError):
            writer.write(b"220 sink\r\n")
            while (verb := (await reader.readuntil(b"\r\n"))[:4].upper()) != b"QUIT":
                if verb == b"DATA":
                    writer.write(b"354 go on\r\n")
                    self._take(await reader.readuntil(b"\r\n.\r\n"))
                writer.write(b"250 ok\r\n")
            writer.write(b"221 bye\r\n")

    def _take(self, data: bytes) -> None:
        if found := _MESSAGE_ID.search(data):
            self.message_ids.add(found[1])
            if self._kept is not None:
                self._kept[found[1]] = data.removesuffix(b".\r\n")
