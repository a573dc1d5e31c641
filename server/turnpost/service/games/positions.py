"""A game's rules and latest state, cached, since neither ever changes once stored."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from turnpost.engine import JudgedRules, codec, examples, registry
from turnpost.engine.contract import Rules
from turnpost.engine.journal import Entry
from turnpost.service.common import Conflict, NotFound, Server
from turnpost.service.games import jobs, materials
from turnpost.store import entries
from turnpost.store.game import Game


@dataclass(frozen=True)
class Position:
    rules: Rules
    entry: Entry

    @cached_property
    def state(self) -> Any:
        """Shared, so only for reading."""
        return codec.load_state(self.rules, self.entry.state)

    @property
    def size(self) -> int:
        return len(self.entry.state) + 1500 * len(self.rules.seats)

    def view(self, seat: int) -> Any:
        return self.rules.view(self.state, seat)

    def examples(self, seat: int) -> list[str]:
        return examples.for_view(self.rules, self.view(seat))


def rule_set_of(game: Game) -> type[Rules]:
    if not registry.is_installed(game.rules):
        raise Conflict(f"this game waits for the rule set {game.rules}, which isn't installed")
    return registry.rule_set(game.rules)


def parses_orders(game: Game) -> bool:
    return not registry.is_installed(game.rules) or rule_set_of(game).parses_orders


def is_judged(game: Game) -> bool:
    return registry.is_installed(game.rules) and issubclass(rule_set_of(game), JudgedRules)


async def rules_of(server: Server, game: Game) -> Rules:
    rule_set, stored = rule_set_of(game), await materials.of_game(server, game)
    key = game.rules, game.options, game.material_id, _line_up(game)
    rules = server.rules.get(key)
    if rules is None:
        options = rule_set.options_type.model_validate_json(game.options)
        rules = server.rules[key] = rule_set(options, game.seat_infos, stored and stored.value)
    return rules


async def latest(server: Server, game: Game) -> Position:
    assert game.entry is not None
    rule_set_of(game)
    position: Position | None = server.positions.get((game.id, game.entry, _line_up(game)))
    if position is None:
        entry = await entries.recent(server.db, game.id, game.entry)
        if entry is None:
            raise NotFound("the game has been deleted")
        position = await remember(server, game, entry)
    return position


async def opening(server: Server, game: Game, step: int) -> Position:
    """The position as that step opened."""
    now = await latest(server, game)
    if now.entry.opens == step:
        return now
    entry = await entries.opening(server.db, game.id, step) if step <= game.step else None
    if entry is None:
        raise NotFound("this game has had no such move")
    return Position(now.rules, entry)


async def remember(server: Server, game: Game, entry: Entry) -> Position:
    """Only for an entry whose transaction has committed."""
    position = Position(await rules_of(server, game), replace(jobs.slim(entry), files=()))
    line_up = _line_up(game)
    server.positions.pop((game.id, entry.number - 1, line_up), None)
    server.positions[game.id, entry.number, line_up] = position
    return position


def _line_up(game: Game) -> object:
    """As a key it does for `seat_infos`, and is far quicker to make and to compare."""
    return tuple([(seat.name, seat.team) for seat in game.seats])
