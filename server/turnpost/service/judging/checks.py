"""Asking a judge about one seat's orders, as they come in."""

import asyncio
from collections.abc import Sequence
from typing import IO, Any
from weakref import WeakValueDictionary

from turnpost import judges
from turnpost.engine import FileOrder, JudgedRules, Problem, Refusal, TextOrder
from turnpost.engine.text import shorten
from turnpost.service.common import Server, alerts
from turnpost.service.games import positions, turn_names
from turnpost.service.judging import folders
from turnpost.store.game import Game

MAX_ANSWER = 20_000
"""In characters."""
UNCHECKED = "The judge couldn't check these orders, so they are accepted unchecked."

_under_way: WeakValueDictionary[tuple[str, int], asyncio.Lock] = WeakValueDictionary()
"""A seat's checks go one at a time, so that nobody can fill the server with them."""


async def answer(
    server: Server,
    game: Game,
    seat: int,
    orders: Sequence[Any],
    upload: IO[bytes] | None = None,
) -> str:
    """What the game's judge, if it has one, tells the sender. Raises `Refusal` if it refuses."""
    if not (orders and positions.is_judged(game)):
        return ""
    try:
        async with _under_way.setdefault((game.id, seat), asyncio.Lock()):
            verdict = await _ask(server, game, seat, orders[0], upload)
    except folders.FAULTS as error:
        text = (
            f"The orders of {game.names[seat]} in game {game.id} were accepted unchecked: {error}."
        )
        subject = f"check {game.id} {await turn_names.of_step(server, game, game.step)}"
        async with server.db.write() as connection:
            await alerts.raise_once(server, connection, subject, text + folders.output_of(error))
        return UNCHECKED
    said = folders.printable(shorten(verdict.text, MAX_ANSWER))
    if not verdict.accepted:
        raise Refusal(Problem("refused_by_judge", said or "the judge refused these orders"))
    return said


async def _ask(
    server: Server, game: Game, seat: int, order: TextOrder | FileOrder, upload: IO[bytes] | None
) -> judges.Verdict:
    rules = await positions.rules_of(server, game)
    assert isinstance(rules, JudgedRules)
    judge = await folders.judge_of(server, rules)
    async with folders.fresh() as folder:
        if judge.check_reads_state:
            await folders.add_state(server, game, rules, folder)
        await folders.add_orders(server, game, folder, seat, order, upload)
        facts = folders.facts(game, rules)
        return await judges.check(judge, folder, facts, hidden=server.settings.private_paths)
