"""Playing a game's next input: its set-up, a closed step, or a begin, leave, rewind or end.

The input is safe before this starts, and the rules run with no lock held. So a rule set that
raises or is slow costs nobody their orders, and holds up no other game. Two processes may both
work an input out, but only the first stores it. A judge is run by one process at a time.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from math import inf

import structlog

from turnpost.engine import Gate, registry
from turnpost.engine.inputs import Begin, End, Input, OrderList, Orders, Rewind
from turnpost.engine.journal import Entry
from turnpost.service.common import Conflict, NotFound, Server, alerts
from turnpost.service.games import jobs, open_step, pool, positions, runner, turn_names
from turnpost.service.games.transaction import RETRY_GAPS, Transaction, change, transaction
from turnpost.service.judging import delays, folders, runs
from turnpost.service.turns import advance
from turnpost.store import entries, games, order_lists
from turnpost.store.database import Connection, Unavailable
from turnpost.store.game import Game, Seat
from turnpost.store.order_lists import StoredList

ANSWER_WITHIN = 2.0
"""Seconds that an answer waits for the step that it closed."""
JUDGE_WITHIN = 15.0
"""Seconds that anything else waits for a judge, which then goes on by itself."""
MAX_UNATTENDED = 3000
"""Steps in a row with no person playing, after which a game is taken to go nowhere."""
MAX_JOBS = 64
"""How many a process may have under way before its worker takes up no more."""
ORDER_SIZE = 50
"""About how many characters of JSON an order has."""

log = structlog.get_logger()


async def catch_up(server: Server, game: Game, *, step: bool = True) -> Game:
    """Play all that is recorded and then, with `step`, one closed step. Gives the game after."""
    while (given := game.next_input) and registry.is_installed(game.rules):
        is_last = isinstance(given, Orders) and not game.pending
        if is_last and not step:
            break
        job = _start(server, game)
        await asyncio.wait([job], timeout=JUDGE_WITHIN if runs.is_next(game) else None)
        if not job.done():
            break
        before, game = game, job.result()
        if is_last or _job_key(game) == _job_key(before):
            break
    return game


async def wait_for_result(tx: Transaction, *, step: bool = False) -> Game:
    """After a transaction that may have recorded an input, and so must answer with its result."""
    game = await catch_up(tx.server, tx.game, step=step)
    waits_for_judge = runs.is_next(game)
    if not waits_for_judge and any(one.input == tx.recorded for one in game.pending):
        raise Conflict("the rules failed at this; it is kept, and the admin has been told")
    return game


async def catch_up_briefly(server: Server, game: Game) -> Game:
    """What takes longer goes on by itself."""
    done, _ = await asyncio.wait([server.spawn(_quietly(server, game))], timeout=ANSWER_WITHIN)
    return done.pop().result() if done else game


async def start_next(server: Server) -> bool:
    """For the worker's one loop. Games that only bots play come last, and one at a time."""
    queues = ["people"] if server.bots_job and not server.bots_job.done() else ["people", "bots"]
    for queue in queues if len(server.jobs) < MAX_JOBS else ():
        now = server.now()
        if game := await games.claim(server.db, queue, now, now + advance.LEASE):
            job = server.spawn(_quietly(server, game))
            job.add_done_callback(lambda _: server.wake("rules"))
            if queue == "bots":
                server.bots_job = job
            # Quick jobs then go one after another, which leaves room for requests.
            await asyncio.wait([job], timeout=0.05)
            return True
    return False


async def _quietly(server: Server, game: Game) -> Game:
    """When the lease runs out, a worker makes up for whatever goes wrong here."""
    with suppress(Unavailable, NotFound):
        return await catch_up(server, game)
    return game


def _job_key(game: Game) -> object:
    # A step whose orders are sent back opens again on a fresh clock, and may close with others.
    opened_at = game.clock_started_at if runs.is_next(game) else None
    return game.id, game.entry, game.next_input, game.options, len(game.seats), opened_at


def _start(server: Server, game: Game) -> asyncio.Task[Game]:
    """Whoever in this process asks for the same input meanwhile shares the one attempt."""
    key = _job_key(game)
    if key not in server.jobs:
        is_judged = runs.is_next(game)
        play = runs.alone(server, game, play_next) if is_judged else play_next(server, game)
        server.jobs[key] = server.spawn(play)
        server.jobs[key].add_done_callback(lambda _: server.jobs.pop(key))
    return server.jobs[key]


async def play_next(server: Server, game: Game) -> Game:
    """Work out what is recorded, and store the result if the game is still where it was."""

    async def renew(connection: Connection) -> None:
        await games.renew_lease(connection, game, server.now() + advance.LEASE)

    async def store(tx: Transaction) -> bool:
        if unmoved := _job_key(tx.game) == _job_key(game):
            if isinstance(game.next_input, Orders):
                _note_play(tx.game, lists)
            await advance.store_result(tx, entry, body, lists)
        return unmoved

    try:
        is_step = isinstance(game.next_input, Orders)
        lists = await order_lists.of_step(server.db, game.id, game.step) if is_step else {}
        every = advance.LEASE.total_seconds() / 3
        entry, body = await server.while_renewing(_work_out(server, game, lists), every, renew)
        after, stored = await change(server, game, store)
        if stored:
            await positions.remember(server, after, entry)
        return after
    except (Unavailable, NotFound):
        raise
    except Exception as error:
        log.exception("step_failed", game=game.id, step=game.step)
        async with transaction(server, game.id) as tx:
            if _job_key(tx.game) == _job_key(game):
                tx.game.resolve_at = await note_failure(tx, error)
        return tx.game


async def note_failure(tx: Transaction, error: Exception) -> datetime | None:
    """Count a fault in a game's rules, and say when to try again, if at all."""
    game = tx.game
    game.failures += 1
    if isinstance(error, folders.FAULTS):
        return await delays.announce(tx, error)
    turn = await turn_names.of_step(tx.server, game, game.step)
    await alerts.raise_once(
        tx.server,
        await tx.connection(),
        alerts.about_game(game),
        f"The rules of game {game.id} failed in {turn} ({pool.describe(error)}); the "
        "log has the details. Its orders are kept. Once the cause is mended, force it on.",
    )
    gaps = RETRY_GAPS[game.failures - 1 :]
    return tx.now + gaps[0] if gaps else None


async def _work_out(
    server: Server, game: Game, lists: Mapping[int, StoredList]
) -> tuple[Entry, bytes]:
    given, bots = _input(game, lists)
    given = await runs.with_ruling(server, game, given)
    last = None if game.entry is None else (await positions.latest(server, game)).entry
    back = None
    if isinstance(given, Rewind):
        back = await entries.opening(server.db, game.id, given.to_step)
    orders = sum(len(stored.orders) for stored in lists.values())
    size = inf if bots else len(last.state if last else game.options) + ORDER_SIZE * orders
    return await runner.run(server, game, jobs.play, game.seed, last, given, back, bots, size=size)


def _input(game: Game, lists: Mapping[int, StoredList]) -> tuple[Input, list[int]]:
    """With the seats that a bot plays unless their draft will do."""
    given, phase = game.next_input, game.phase
    assert given is not None
    if not (isinstance(given, Orders) and phase):
        return given, []
    if game.unattended >= MAX_UNATTENDED:
        return End("stalled"), []
    actors = [game.seats[number] for number in phase.actors]
    if phase.gate is Gate.TURN:
        return Begin(actors[0].number) if _bot_plays(game, actors[0]) else given, []
    played, bots = [], []
    for seat in actors:
        stored = lists.get(seat.number)
        if stored and stored.committed_at:
            played.append(OrderList(seat.number, stored.orders, "player", _seconds(seat, stored)))
            continue
        if stored and not seat.bot:
            played.append(OrderList(seat.number, stored.orders, "draft"))
        if _bot_plays(game, seat):
            bots.append(seat.number)
    return Orders(tuple(played)), bots


def _bot_plays(game: Game, seat: Seat) -> bool:
    clock = open_step.clock_of(game) if seat.overdue else None
    return seat.bot or (clock is not None and clock.on_timeout == "bot")


def _seconds(seat: Seat, stored: StoredList | None) -> float | None:
    if seat.began_at is None or stored is None or stored.committed_at is None:
        return None
    return max(0.0, (stored.committed_at - seat.began_at).total_seconds())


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
