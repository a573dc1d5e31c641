"""The busiest statements, sent straight to asyncpg.

SQLAlchemy spends more time on a checkout and a short statement than Postgres does. So the few
that every commit needs are compiled once, from Core like all others, and run on connections of
their own. Each is a whole transaction.
"""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import ARRAY, Executable, Select
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.types import TypeEngine

from turnpost.store.columns import Packed, Time
from turnpost.store.postgres import connect

_POSTGRES = PGDialect_asyncpg()  # type: ignore[no-untyped-call]

Rows = Sequence[Sequence[Any]]


class Prepared:
    """A query whose every parameter is named, and has one value."""

    def __init__(
        self, query: Select[*tuple[Any, ...]], on_sqlite: Executable | None = None
    ) -> None:
        self.on_sqlite = query if on_sqlite is None else on_sqlite
        self._compiled = query.compile(dialect=_POSTGRES)
        self._decoders = [
            (place, column.type.process_result_value)
            for place, column in enumerate(query.selected_columns)
            if isinstance(column.type, Packed)
        ]

    @cached_property
    def _encoders(self) -> list[tuple[str, Callable[[Any], Any] | None]]:
        binds = self._compiled.binds
        return [(name, _encoder(binds[name].type)) for name in self._compiled.positiontup or ()]

    async def fetch(self, connection: Any, values: Mapping[str, Any]) -> Rows:
        sent = [encode(values[name]) if encode else values[name] for name, encode in self._encoders]
        records: Rows = await connection.fetch(self._compiled.string, *sent)
        return [self._decoded(list(one)) for one in records] if self._decoders else records

    def _decoded(self, row: list[Any]) -> list[Any]:
        for place, decode in self._decoders:
            row[place] = decode(row[place], _POSTGRES)
        return row


def _encoder(kind: TypeEngine[Any]) -> Callable[[Any], Any] | None:
    """None for what asyncpg takes as it is. It turns times to and from UTC by itself."""
    if isinstance(kind, ARRAY):
        each = _encoder(kind.item_type)
        return (lambda values: list(map(each, values))) if each else None
    if isinstance(kind, Time):
        return None
    return kind.dialect_impl(_POSTGRES).bind_processor(_POSTGRES)


class Pool:
    """Opens connections as they are needed, up to `size`."""

    def __init__(self, arguments: Mapping[str, Any], size: int) -> None:
        self._arguments = arguments
        self._room = asyncio.Semaphore(size)
        self._idle: list[Any] = []

    async def fetch(self, prepared: Prepared, values: Mapping[str, Any]) -> Rows:
        async with self._room:
            while self._idle and self._idle[-1].is_closed():
                self._idle.pop()
            connection = self._idle.pop() if self._idle else await self._open()
            try:
                rows = await prepared.fetch(connection, values)
            except BaseException:
                # What broke or silenced one connection has probably done so to the others.
                connection.terminate()
                self.close()
                raise
            self._idle.append(connection)
            return rows

    async def _open(self) -> Any:
        connection, pooled = await connect(self._arguments)
        try:
            await _set_up(connection, pooled)
        except BaseException:
            connection.terminate()
            raise
        return connection

    def close(self) -> None:
        while self._idle:
            self._idle.pop().terminate()


async def _set_up(connection: Any, pooled: bool) -> None:
    await connection.set_type_codec(
        "json",
        schema="pg_catalog",
        encoder=str.encode,
        decoder=lambda data: json.loads(data.decode()),
        format="binary",
    )
    # They all find rows by key, and planning them for each call would cost more than running them.
    if not pooled:
        await connection.execute("SET plan_cache_mode = force_generic_plan")
