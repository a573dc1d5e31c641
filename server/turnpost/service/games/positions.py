"""A game's rules and latest state, cached, since neither ever changes once stored."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from turnpost.engine import codec, registry
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Orders
from turnpost.engine.journal import Entry
from turnpost.service.common.errors import NotFound
from turnpost.service.common.server import Server
from turnpost.service.games import materials
from turnpost.store import entries
from turnpost.store.database import Connection
from turnpost.store.games import Game


@dataclass(frozen=True)
class Position:
    rules: Rules
    entry: Entry

    @cached_property
    def state(self) -> Any:
        """Shared, so only for reading."""
        return codec.load_state(self.rules, self.entry.state)

    def view(self, seat: int) -> Any:
        return self.rules.view(self.state, seat)


async def rules_of(server: Server, connection: Connection, game: Game) -> Rules:
    key = game.rules, game.options, game.material_id, game.seat_infos
    if rules := server.rules.get(key):
        return rules
    rule_set = registry.rule_set(game.rules)
    stored = (
        await materials.by_id(server, connection, game.material_id) if game.material_id else None
    )
    options = rule_set.options_type.model_validate_json(game.options)
    return server.rules.put(key, rule_set(options, game.seat_infos, stored and stored.value))


async def latest(server: Server, game: Game) -> Position:
    """Like `position_of`, but takes a connection only if it needs one."""
    if position := _cached(server, game):
        return position
    async with server.db.read() as connection:
        return await position_of(server, connection, game)


async def position_of(server: Server, connection: Connection, game: Game) -> Position:
    assert game.entry is not None
    position = _cached(server, game)
    if position is None:
        entry = await entries.recent(connection, game.id, game.entry)
        if entry is None:
            raise NotFound("the game has been deleted")
        position = remember(server, game, Position(await rules_of(server, connection, game), entry))
    return position


def remember(server: Server, game: Game, position: Position) -> Position:
    """Only for an entry whose transaction has committed."""
    position = Position(position.rules, _slim(position.entry))
    number, seats = position.entry.number, position.rules.seats
    weight = len(position.entry.state) + 1500 * len(seats)
    server.positions.forget((game.id, number - 1, seats))
    server.positions.put((game.id, number, seats), position, weight)
    return position


def _slim(entry: Entry) -> Entry:
    """Without its events and lists, which are most of it. Who wants them reads the journal."""
    given = Orders(()) if isinstance(entry.input, Orders) else entry.input
    return replace(entry, input=given, events=[])


def _cached(server: Server, game: Game) -> Position | None:
    return server.positions.get((game.id, game.entry, game.seat_infos))
