"""Maps and scenarios: uploaded or built in, stored once under an id that comes from the content."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from turnpost.engine import Drawing, Material, Problem, Refusal, registry
from turnpost.engine.codec import Json
from turnpost.engine.text import shorten
from turnpost.service.common import NotFound, Server
from turnpost.service.games import jobs, pool
from turnpost.settings import MEGABYTE
from turnpost.store import library, materials
from turnpost.store.database import Connection
from turnpost.store.game import Game

MAX_BYTES = 10 * MEGABYTE


@dataclass(frozen=True)
class Stored:
    id: str
    rules: str
    text: str
    """As JSON."""

    @property
    def size(self) -> int:
        return len(self.text)

    @property
    def source(self) -> Material[Any]:
        source = registry.rule_set(self.rules).material_type
        assert source is not None
        return source

    @cached_property
    def value(self) -> Any:
        return self.source.model.model_validate_json(self.text)

    def reference(self, found_by: str) -> str:
        """What will always find it. A name in the library may pass to another."""
        return found_by if found_by in self.source.built_in else self.id

    def has_secrets(self) -> bool:
        """Anybody can read a built-in one's file."""
        source = self.source
        if any(_built_in(self.rules, source, name).id == self.id for name in source.built_in):
            return False
        return bool(source.public(self.value) != self.value)

    def shown(self) -> Json:
        public = self.source.public(self.value).model_dump(mode="json")
        return {**public, "id": self.id, "rules": self.rules}


def sources(kind: str | None, rules: str | None = None) -> Iterator[tuple[str, Material[Any]]]:
    """The rule sets that are played on that kind of material, or on any.

    Plug-ins come last, so that installing one doesn't change what a file or a name means.
    """
    for name in [rules] if rules else sorted(registry.names(), key=registry.is_plug_in):
        source = registry.rule_set(name).material_type
        if source is not None and kind in {source.kind, None}:
            yield name, source


async def keep(server: Server, connection: Connection, stored: Stored) -> None:
    if not await materials.has(connection, stored.id):
        name = stored.value.name
        await materials.add(connection, stored.id, stored.rules, name, stored.text, server.now())


async def find(server: Server, kind: str, name: str, rules: str | None = None) -> Stored:
    """By the name of a built-in one, by its id, or by its name in the library."""
    candidates = dict(sources(kind, rules))
    for candidate, source in candidates.items():
        if name in source.built_in:
            return _built_in(candidate, source, name)
    if name.isascii() and name.isalnum():
        stored = await _by_id(server, name)
        if stored and stored.rules in candidates:
            return stored
    listed = {entry.rules: entry.material_id for entry in await library.named(server.db, name)}
    for candidate in candidates:
        if candidate in listed and (stored := await _by_id(server, listed[candidate])):
            return stored
    known = ", ".join(name for source in candidates.values() for name in source.built_in)
    raise NotFound(
        f"there is no {kind} {shorten(name)!r}; upload one, or use the library's or {known}"
    )


async def preview(server: Server, stored: Stored) -> Drawing | None:
    return await pool.run(server, jobs.preview, registry.rule_set(stored.rules), stored.text)


async def of_game(server: Server, game: Game) -> Stored | None:
    return await _by_id(server, game.material_id) if game.material_id else None


async def _by_id(server: Server, material_id: str) -> Stored | None:
    if material_id not in server.materials and (row := await materials.get(server.db, material_id)):
        server.materials.setdefault(material_id, Stored(material_id, *row))
    return server.materials.get(material_id)


async def read(
    server: Server, kind: str, data: bytes, rules: str | None, title: str | None
) -> Stored:
    """As the first rule set that takes it. If none does, the first that knows it says why."""
    refusals = []
    for name, _ in sources(kind, rules):
        try:
            text = await pool.run(server, jobs.read_material, registry.rule_set(name), data, title)
            return identified(name, text)
        except Refusal as error:
            refusals.append(error)
    nobodys = Refusal(Problem("other_rules", f"no such rule set is played on a {kind}"))
    known = (one for one in refusals if one.problems[0].code != "other_rules")
    raise next(known, refusals[-1] if refusals else nobodys)


@cache
def _built_in(rules: str, source: Material[Any], name: str) -> Stored:
    return identified(rules, source.load(name).model_dump_json())


def identified(rules: str, text: str) -> Stored:
    return Stored(hashlib.sha256(f"{rules} {text}".encode()).hexdigest()[:24], rules, text)
