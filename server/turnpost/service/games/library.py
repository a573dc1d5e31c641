"""The club's library: what members have uploaded, beside what is built in, each under a name."""

from itertools import count

from turnpost.engine import Problem, Refusal, fold, registry
from turnpost.service.common import Caller, Conflict, Forbidden, NotFound, Server, quotas
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import jobs, materials, pool
from turnpost.service.games.materials import Stored
from turnpost.store import library
from turnpost.store.database import Connection
from turnpost.store.library import Entry

_LONGEST_STEM = 90
"""With a number after it, this still fits in a name."""


class LibraryItem(ResponseModel):
    id: str
    """Give it, or `name`, as the `map` or `scenario` option of a new game."""
    name: str
    rules: str
    built_in: bool
    may_remove: bool


async def items(
    server: Server, caller: Caller, kind: str | None = None, rules: str | None = None
) -> list[LibraryItem]:
    """Each rule set's built-in ones, and then the club's by name."""
    caller.require_member()
    sources = dict(materials.sources(kind, rules))
    entries = sorted(await library.of_rules(server.db, list(sources)), key=lambda e: fold(e.name))
    found = []
    for name, source in sources.items():
        found += [
            LibraryItem(id=one, name=one, rules=name, built_in=True, may_remove=False)
            for one in source.built_in
        ]
        found += [_item(caller, entry) for entry in entries if entry.rules == name]
    return found


def page(found: list[LibraryItem], paging: Paging) -> Page[LibraryItem]:
    start = paging.number or 0
    return paging.page(found[start:], lambda _: start + paging.limit)


async def upload(
    server: Server,
    caller: Caller,
    kind: str,
    data: bytes,
    rules: str | None = None,
    name: str | None = None,
) -> Stored:
    """`name` replaces the one in the file. It must be free, or that of an upload of one's own."""
    await _charge(server, caller)
    stored = await materials.read(server, kind, data, rules, name)
    async with server.db.write() as connection:
        return await _add(server, connection, caller.player_id, stored, name)


async def add_outlines(server: Server, caller: Caller, plain: Stored, data: bytes) -> Stored:
    """A new material. It takes the other's place in the library, if the caller may remove that."""
    await _charge(server, caller)
    if not plain.source.outlines_file:
        message = f"a {plain.source.kind} of {plain.rules} takes no outlines"
        raise Refusal(Problem("no_outlines", message))
    rule_set = registry.rule_set(plain.rules)
    text = await pool.run(server, jobs.add_outlines, rule_set, plain.text, data)
    stored = materials.identified(plain.rules, text)
    async with server.db.write() as connection:
        old = await library.entry(connection, plain.id)
        if old and _may_remove(caller, old):
            await library.remove(connection, plain.id)
            return await _add(server, connection, old.player_id, stored, old.name)
        return await _add(server, connection, caller.player_id, stored, None)


async def remove(
    server: Server, caller: Caller, kind: str, name: str, rules: str | None = None
) -> None:
    """Games on it go on, and its id still works."""
    caller.require_member()
    stored = await materials.find(server, kind, name, rules)
    async with server.db.write() as connection:
        entry = await library.entry(connection, stored.id)
        if entry is None:
            raise NotFound(f"that {kind} is built in, or has been removed already")
        if not _may_remove(caller, entry):
            raise Forbidden(f"only the admin and the member who uploaded a {kind} may remove it")
        await library.remove(connection, stored.id)


async def _charge(server: Server, caller: Caller) -> None:
    # Charged first and for good, since reading a bad file is work too.
    if not caller.admin:
        async with server.db.write() as connection:
            await quotas.charge(server, connection, quotas.UPLOADS, caller.account())


async def _add(
    server: Server, connection: Connection, owner: str | None, stored: Stored, chosen: str | None
) -> Stored:
    """Under the chosen name, or else its own, which gets a number if it is taken."""
    await materials.keep(server, connection, stored)
    built_in = {fold(name) for name in stored.source.built_in}
    name = chosen or stored.value.name
    numbers = count(2)
    while True:
        new = Entry(stored.id, stored.rules, name, owner)
        if chosen:
            await library.make_room(connection, new)
        if fold(name) not in built_in and await library.add(connection, new):
            return stored
        if chosen:
            raise Conflict(f"the library has another {stored.source.kind} called {chosen!r}")
        name = f"{stored.value.name[:_LONGEST_STEM]} ({next(numbers)})"


def _may_remove(caller: Caller, entry: Entry) -> bool:
    return caller.admin or entry.player_id == caller.player_id


def _item(caller: Caller, entry: Entry) -> LibraryItem:
    return LibraryItem(
        id=entry.material_id,
        name=entry.name,
        rules=entry.rules,
        built_in=False,
        may_remove=_may_remove(caller, entry),
    )
