"""A TCP proxy on loopback that can drop, hold or strand what passes through it."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field

AT_ONCE = rb'\[\{"type": '
"""An order list on its way to Postgres, as a rule in a statement that commits by itself."""
COMMIT = rb"COMMIT|" + AT_ONCE
"""That, or what a Postgres client sends to end a transaction."""


@dataclass(eq=False)
class _Link:
    ends: list = field(default_factory=list)
    stranded: bool = False
    on_answer: object = None

    def cut(self):
        for end in self.ends:
            end.transport.abort()


@dataclass
class _Trap:
    marker: bytes
    when: str
    then: object
    sprung: asyncio.Event = field(default_factory=asyncio.Event)


class Line:
    def __init__(self, upstream_port):
        self.refusing = False
        self._upstream_port = upstream_port
        self._links, self._traps = {}, []
        self._flowing = asyncio.Event()
        self._flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *error):
        self._server.close()
        self.refusing = True
        self.flow()
        self.drop()
        await asyncio.gather(*self._links.values(), return_exceptions=True)

    def drop(self):
        for link in self._links:
            link.cut()

    def hang(self):
        """Everything is accepted and nothing is passed on, until `flow`."""
        self._flowing.clear()

    def flow(self):
        self._flowing.set()

    def strand(self):
        """Open connections go silent for good, and neither end is told. New ones work."""
        for link in self._links:
            link.stranded = True

    async def cut_at(self, marker, when, *, within, then=None):
        """Break the next connection whose client sends what `marker` matches. Says if one did.

        `when` is "before" those bytes arrive, "halfway" through them, or "after" they were acted
        on but before the answer. With "strand" they never arrive, and neither end is told.
        `then` is called at that instant.
        """
        trap = _Trap(marker, when, then)
        self._traps.append(trap)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(trap.sprung.wait(), within)
        finally:
            trap.then = None
            if trap in self._traps:
                self._traps.remove(trap)
        return trap.sprung.is_set()

    async def _connect(self, client, to_client):
        link = _Link([to_client])
        self._links[link] = asyncio.current_task()
        try:
            with suppress(OSError):
                if not self.refusing:
                    server, to_server = await asyncio.open_connection(
                        "127.0.0.1", self._upstream_port
                    )
                    link.ends.append(to_server)
                    await asyncio.gather(
                        self._pump(link, client, to_server, self._from_client),
                        self._pump(link, server, to_client, self._from_server),
                    )
        finally:
            link.cut()
            del self._links[link]

    async def _pump(self, link, source, sink, pass_on):
        with suppress(OSError):
            while data := await source.read(1 << 16):
                await self._flowing.wait()
                if not (link.stranded or sink.is_closing()):
                    pass_on(link, data, sink)
                    await sink.drain()
        if not link.stranded:
            sink.close()

    def _from_client(self, link, data, sink):
        trap = next((trap for trap in self._traps if re.search(trap.marker, data)), None)
        if trap is None:
            sink.write(data)
            return
        self._traps.remove(trap)

        def spring():
            if trap.then:
                trap.then()
            link.stranded = trap.when == "strand"
            if not link.stranded:
                link.cut()
            trap.sprung.set()

        if trap.when == "after":
            link.on_answer = spring
            sink.write(data)
        else:
            sink.write(data[: len(data) // 2] if trap.when == "halfway" else b"")
            spring()

    def _from_server(self, link, data, sink):
        if link.on_answer:
            link.on_answer()
        else:
            sink.write(data)
