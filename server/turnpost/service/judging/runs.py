"""Running a game's judge: the runner's third back end, beside the threads and the pool."""

import hmac
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

from turnpost import judges
from turnpost.engine import FileOrder, JudgedRules, Refusal, Ruling, TextOrder, codec
from turnpost.engine.inputs import Input, OrderList, Orders, SetUp
from turnpost.service.common import Server
from turnpost.service.games import positions
from turnpost.service.judging import checks, folders, storage
from turnpost.store import games
from turnpost.store.claims import Claim
from turnpost.store.database import Connection
from turnpost.store.game import Game

CLAIM = timedelta(seconds=15)
"""How long after a process has died another may run the judge that it was running."""


def is_next(game: Game) -> bool:
    """Whether the game's next input is one for its judge."""
    return positions.is_judged(game) and isinstance(game.next_input, SetUp | Orders)


async def alone(
    server: Server, game: Game, play: Callable[[Server, Game], Awaitable[Game]]
) -> Game:
    """Call `play`, unless another process is running the game's judge or has just done so."""
    claim = Claim(f"run {game.id}")

    async def renew(connection: Connection) -> None:
        await claim.renew(connection, server.now() + CLAIM)

    async with server.db.write() as connection:
        if not await claim.take(connection, server.now(), server.now() + CLAIM):
            return game
    try:
        now = await games.get(server.db, game.id)
        if now is None or (now.entry, now.failures) != (game.entry, game.failures):
            return game
        return await server.while_renewing(play(server, game), CLAIM.total_seconds() / 5, renew)
    finally:
        async with server.db.write() as connection:
            await claim.release(connection)


async def with_ruling(server: Server, game: Game, given: Input) -> Input:
    """The input with what the judge makes of it, if it is one for a judge."""
    rules = await positions.rules_of(server, game)
    if not (isinstance(rules, JudgedRules) and isinstance(given, SetUp | Orders)):
        return given
    judge = await folders.judge_of(server, rules)
    # A judge that gives its seed away must not give away the next step's.
    seed = hmac.new(game.seed.encode(), f"judge/{game.step}".encode(), "sha256").hexdigest()
    async with folders.fresh() as folder:
        if isinstance(given, Orders):
            await folders.add_state(server, game, rules, folder)
            lists = [one for one in given.lists if await _is_played(server, game, rules, one)]
            given = Orders(tuple([await _hand_in(server, game, rules, folder, o) for o in lists]))
        facts = folders.facts(game, rules, seed)
        left = await judges.play(judge, folder, facts, hidden=server.settings.private_paths)
        state = await storage.keep(server, game, folder, left)
    result = left.result
    ruling = Ruling(
        title=judge.title,
        orders=judge.orders,
        state=state,
        reports=tuple(tuple(storage.references(named)) for named in left.reports),
        phase=result.phase,
        waiting_for=None if result.waiting_for is None else _seats(result.waiting_for),
        out=_seats(result.out),
        winners=None if result.winners is None else _seats(result.winners),
    )
    return replace(given, ruling=ruling)


async def _is_played(
    server: Server, game: Game, rules: JudgedRules[Any, Any], one: OrderList
) -> bool:
    """A draft has yet to be checked."""
    if one.source != "draft":
        return True
    orders, position = codec.load_orders(rules, one.orders), await positions.latest(server, game)
    if rules.check(position.view(one.seat), orders):
        return False
    try:
        await checks.answer(server, game, one.seat, orders)
    except Refusal:
        return False
    return True


async def _hand_in(
    server: Server, game: Game, rules: JudgedRules[Any, Any], folder: judges.Folder, one: OrderList
) -> OrderList:
    """Gives the list as the journal has it: by digest alone."""
    orders: list[TextOrder | FileOrder] = codec.load_orders(rules, one.orders)
    for order in orders:
        await folders.add_orders(server, game, folder, one.seat, order)
    filed = [order.as_file() if isinstance(order, TextOrder) else order for order in orders]
    return replace(one, orders=codec.dump_orders(rules, filed))


def _seats(numbers: list[int]) -> tuple[int, ...]:
    return tuple(sorted(set(numbers)))
