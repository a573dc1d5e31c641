"""Resolving a closed step.

The orders are safe before this starts, and the rules run with no lock tx. So a rule set that
raises or is slow costs nobody their orders, and holds up no other game. Two processes may both
work a step out, but only the first stores it.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

import structlog

from turnpost.engine import Gate, codec, journal
from turnpost.engine.inputs import Begin, End, Input, OrderList, Orders
from turnpost.service.common import alerts
from turnpost.service.common.errors import NotFound
from turnpost.service.common.server import Server
from turnpost.service.games import open_step, positions, runner
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Transaction, locked, unlocked
from turnpost.service.turns import advance
from turnpost.store import games, order_lists
from turnpost.store.database import Unavailable
from turnpost.store.games import Game, GameStatus, Seat
from turnpost.store.order_lists import StoredList

HEAD_START = timedelta(seconds=5)
"""How long the worker leaves a step to the request that closed it."""
ANSWER_WITHIN = 2.0
"""Seconds that an answer waits for the step that it closed."""
RETRY_GAPS = [timedelta(seconds=seconds) for seconds in (5, 30, 300, 3600)]
MAX_UNATTENDED = 3000
"""Steps in a row with no person playing, after which a game is taken to go nowhere."""

log = structlog.get_logger()


async def resolve_soon(server: Server, game: Game) -> None:
    """After a request closed the step. Whatever goes wrong here, the worker makes up for."""

    async def quietly() -> None:
        with suppress(Unavailable, NotFound):
            await resolve(server, game)

    await asyncio.wait([server.spawn(quietly())], timeout=ANSWER_WITHIN)


async def resolve_if_closed(server: Server, game: Game) -> Game:
    """For an act that must come after orders which are already in. Gives the game afterwards."""
    if not _due(game):
        return game
    await resolve(server, game)
    async with server.db.read() as connection:
        return await games.load(connection, game.id) or game


async def resolve(server: Server, game: Game) -> None:
    """Whoever in this process asks for the same step meanwhile shares the one attempt."""
    if not _due(game):
        return
    key = game.id, game.entry
    if not in_hand(server, game):
        server.resolutions[key] = server.spawn(_attempt(server, game))
        server.resolutions[key].add_done_callback(lambda _: server.resolutions.pop(key))
    await asyncio.shield(server.resolutions[key])


def in_hand(server: Server, game: Game) -> bool:
    return (game.id, game.entry) in server.resolutions


async def _attempt(server: Server, game: Game) -> None:
    entry_number = game.entry
    try:
        position = await positions.latest(server, game)
        lists = await order_lists.peek(server.db, game.id, game.step)
        after = await runner.run(lambda: _play(game, position, lists))
        await _store(server, game, after, lists)
    except (Unavailable, NotFound):
        raise
    except Exception as error:
        log.exception("step_failed", game=game.id, step=game.step)
        async with locked(server, game.id) as tx:
            if tx.game.entry == entry_number:
                tx.game.resolve_at = await note_failure(tx, error)


async def note_failure(tx: Transaction, error: Exception) -> datetime | None:
    """Count a fault in a game's rules, and say when to try again, if at all."""
    game = tx.game
    game.failures += 1
    await alerts.raise_once(
        tx.server,
        tx.connection,
        alerts.about_step(game),
        f"The rules of game {game.id} failed at step {game.step} with {type(error).__name__}; "
        "the log has the details. Its orders are kept. Once the cause is mended, force the step.",
    )
    gaps = RETRY_GAPS[game.failures - 1 :]
    return tx.now + gaps[0] if gaps else None


def playable_draft(position: Position, stored: StoredList | None) -> bool:
    if stored is None:
        return False
    orders = codec.load_orders(position.rules, stored.orders)
    return not position.rules.check(position.view(stored.seat), orders)


def _due(game: Game) -> bool:
    return game.closed and game.status == GameStatus.PLAYING


def _play(game: Game, position: Position, lists: Mapping[int, StoredList]) -> Position:
    given = _input(game, position, lists)
    return Position(
        position.rules, journal.advance(position.rules, game.seed, position.entry, given)
    )


def _input(game: Game, position: Position, lists: Mapping[int, StoredList]) -> Input:
    assert game.phase is not None
    actors = [game.seats[number] for number in sorted(game.phase.actors)]
    if game.unattended >= MAX_UNATTENDED:
        return End("stalled")
    if game.phase.gate is Gate.TURN:
        return Begin(actors[0].number) if _bot_plays(game, actors[0]) else Orders(())
    played = (_list_of(game, position, seat, lists.get(seat.number)) for seat in actors)
    return Orders(tuple(one for one in played if one is not None))


def _list_of(
    game: Game, position: Position, seat: Seat, stored: StoredList | None
) -> OrderList | None:
    if stored and stored.committed_at:
        return OrderList(seat.number, stored.orders, "player", _seconds(seat, stored))
    if stored and not seat.bot and playable_draft(position, stored):
        return OrderList(seat.number, stored.orders, "draft")
    if _bot_plays(game, seat):
        return journal.bot_list(
            position.rules, game.seed, position.entry, position.state, seat.number
        )
    return None


def _bot_plays(game: Game, seat: Seat) -> bool:
    clock = open_step.clock_of(game) if seat.overdue else None
    return seat.bot or (clock is not None and clock.on_timeout == "bot")


def _seconds(seat: Seat, stored: StoredList | None) -> float | None:
    if seat.began_at is None or stored is None or stored.committed_at is None:
        return None
    return max(0.0, (stored.committed_at - seat.began_at).total_seconds())


async def _store(
    server: Server, game: Game, after: Position, lists: Mapping[int, StoredList]
) -> None:
    change = unlocked(server, game)
    _note_play(change.game, lists)
    if await advance.record_at_once(change, after, lists):
        return
    async with locked(server, game.id) as tx:
        if tx.game.entry == after.entry.number - 1 and _due(tx.game):
            _note_play(tx.game, lists)
            await advance.record(tx, after, lists)


def _note_play(game: Game, lists: Mapping[int, StoredList]) -> None:
    game.unattended = 0 if lists else game.unattended + 1
    if game.phase and game.phase.gate is Gate.TIMER:
        for seat in game.seats:
            stored = lists.get(seat.number)
            committed_at = stored.committed_at if stored else None
            seat.timing = {
                "began_at": seat.began_at and seat.began_at.isoformat(),
                "committed_at": committed_at and committed_at.isoformat(),
                "seconds": _seconds(seat, stored),
            }
