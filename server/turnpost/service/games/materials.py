"""Maps and scenarios: uploaded or built in, stored once under an id that comes from the content."""

import asyncio
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import select

from turnpost.engine import Drawing, Material, Problem, Refusal, registry
from turnpost.engine.codec import Json
from turnpost.engine.text import shorten
from turnpost.service.common import quotas
from turnpost.service.common.access import Caller
from turnpost.service.common.errors import NotFound
from turnpost.service.common.server import Server
from turnpost.settings import MEGABYTE
from turnpost.store import tables
from turnpost.store.database import Connection, upsert

MAX_BYTES = 10 * MEGABYTE

_materials = tables.materials.c


@dataclass(frozen=True)
class Stored:
    id: str
    rules: str
    value: Any

    @property
    def source(self) -> Material[Any]:
        source = registry.rule_set(self.rules).material_type
        assert source is not None
        return source

    def shown(self) -> Json:
        public = self.source.public(self.value).model_dump(mode="json")
        return {**public, "id": self.id, "rules": self.rules}

    def preview(self) -> Drawing | None:
        return self.source.preview(self.source.public(self.value))


def sources(kind: str, rules: str | None = None) -> Iterator[tuple[str, Material[Any]]]:
    """The rule sets that are played on that kind of material."""
    for name in [rules] if rules else registry.names():
        source = registry.rule_set(name).material_type
        if source is not None and source.kind == kind:
            yield name, source


async def upload(
    server: Server, caller: Caller, kind: str, data: bytes, rules: str | None = None
) -> Stored:
    if not caller.admin:
        # Charged first and for good, since reading a bad file is work too.
        async with server.db.write() as connection:
            await quotas.charge(server, connection, quotas.UPLOADS, caller.account())
    stored = await asyncio.to_thread(_read, kind, data, rules)
    async with server.db.write() as connection:
        await keep(server, connection, stored)
    return stored


async def keep(server: Server, connection: Connection, stored: Stored) -> None:
    if not await connection.scalar(select(_materials.id).where(_materials.id == stored.id)):
        row = {"id": stored.id, "rules": stored.rules, "name": stored.value.name}
        await connection.execute(
            upsert(connection, tables.materials).on_conflict_do_nothing(),
            {**row, "data": stored.value.model_dump_json(), "created_at": server.now()},
        )


async def find(server: Server, kind: str, name: str, rules: str | None = None) -> Stored:
    """By its id, or by the name of a built-in one."""
    candidates = dict(sources(kind, rules))
    for candidate, source in candidates.items():
        if name in source.built_in:
            return await asyncio.to_thread(_built_in, candidate, name)
    if name.isascii() and name.isalnum():
        async with server.db.read() as connection:
            stored = await by_id(server, connection, name)
        if stored and stored.rules in candidates:
            return stored
    known = ", ".join(name for source in candidates.values() for name in source.built_in)
    raise NotFound(f"there is no {kind} {shorten(name)!r}; upload one, or use {known}")


async def by_id(server: Server, connection: Connection, material_id: str) -> Stored | None:
    stored: Stored | None = server.materials.get(material_id)
    if stored is None:
        query = select(_materials.rules, _materials.data).where(_materials.id == material_id)
        if row := (await connection.execute(query)).first():
            model = Stored(material_id, row.rules, None).source.model
            stored = Stored(material_id, row.rules, model.model_validate_json(row.data))
            server.materials.put(material_id, stored, len(row.data))
    return stored


def _read(kind: str, data: bytes, rules: str | None) -> Stored:
    refusal = Refusal(Problem("other_rules", f"no such rule set is played on a {kind}"))
    for name, source in sources(kind, rules):
        try:
            return _identified(name, source.read(data))
        except Refusal as error:
            refusal = error
            if error.problems[0].code != "other_rules":
                break
    raise refusal


@cache
def _built_in(rules: str, name: str) -> Stored:
    return _identified(rules, Stored("", rules, None).source.load(name))


def _identified(rules: str, value: Any) -> Stored:
    text = value.model_dump_json()
    digest = hashlib.sha256(f"{rules} {text}".encode()).hexdigest()
    return Stored(digest[:24], rules, type(value).model_validate_json(text))
