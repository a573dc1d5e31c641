"""What would keep a competition waiting: a player who has withdrawn, a pause, a failing judge."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from turnpost.club.matches import Outcome, forfeit
from turnpost.engine import GameOver, registry
from turnpost.engine.inputs import End, Leave
from turnpost.service.common import NotFound, Server, outages
from turnpost.service.competitions import new_games
from turnpost.service.games import audit_log, competing, open_step
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.turns import advance, resolve
from turnpost.store import competitions, matches, outbox
from turnpost.store.database import Connection
from turnpost.store.game import GameStatus, Pending
from turnpost.store.matches import StoredMatch

LONGEST_PAUSE = timedelta(days=7)
LONGEST_FAILURE = timedelta(days=30)
SOON = timedelta(seconds=10)
"""When to look again at a forfeit that has yet to be played."""


async def clear(server: Server, id: str) -> None:
    for stored, outcome in await forfeits(server, id):
        if stored.game_id:
            await _step_in(server, stored, partial(_forfeit, outcome=outcome))
        else:
            async with server.db.write() as connection:
                await _walk_over(server, connection, stored, outcome)
    async with server.db.read() as connection:
        held_up = [] if await outages.is_held(connection) else await matches.held_up(connection, id)
    for stored in held_up:
        await _step_in(server, stored, _limit_the_wait)


async def forfeits(server: Server, id: str) -> list[tuple[StoredMatch, Outcome]]:
    """The open matches of those who have withdrawn, with how each is to end."""
    async with server.db.read() as connection:
        gone = await competitions.withdrawn(connection, id)
        found = await matches.open_for(connection, id, gone) if gone else []
    return [(one, outcome) for one in found if (outcome := forfeit(one.match.players, gone))]


async def _step_in(
    server: Server, stored: StoredMatch, act: Callable[[Transaction, StoredMatch], Awaitable[None]]
) -> None:
    with suppress(NotFound):  # Deleting its game has decided the match.
        async with transaction(server, stored.game_id or "") as tx:
            await act(tx, stored)
        if tx.recorded:
            await resolve.catch_up_briefly(server, tx.game)


async def _forfeit(tx: Transaction, stored: StoredMatch, outcome: Outcome) -> None:
    game = tx.game
    if game.status == GameStatus.LOBBY:
        await _cancel(tx)
        await _walk_over(tx.server, await tx.connection(), stored, outcome)
    elif game.phase and registry.is_installed(game.rules):
        loser = outcome.points.index(0)
        line = audit_log.line_of(game, "server", "forfeit", about=loser)
        both = outcome is Outcome.BOTH_LOST
        pending = Pending(End("abandoned")) if both else Pending(Leave(loser), line)
        # Recording it again would put off the next try at rules that fail.
        if pending.input not in (earlier.input for earlier in game.pending):
            advance.record(tx, pending)


async def _walk_over(
    server: Server, connection: Connection, stored: StoredMatch, outcome: Outcome
) -> None:
    id, now = stored.competition_id, server.now()
    await competitions.change(connection, id, due_at=now)
    notice = new_games.walkover_notice(id, replace(stored.match, outcome=outcome))
    if await matches.walk_over(connection, stored, outcome, now) and notice:
        await outbox.enqueue(connection, [notice], now)


def _end_long_pause(tx: Transaction) -> None:
    game = tx.game
    if game.paused_at and game.paused_by != "server" and tx.now - game.paused_at >= LONGEST_PAUSE:
        open_step.resume(tx, tx.now)
        line = audit_log.add(tx, "server", "resume", why=", since its competition waits for it")
        tx.mail("news", tx.seated, line=line)


async def _limit_the_wait(tx: Transaction, stored: StoredMatch) -> None:
    _end_long_pause(tx)
    game = tx.game
    is_stuck = game.failures > 0 or game.paused_by == "server"
    since = (stored.stuck_since or tx.now) if is_stuck else None
    if since is None or tx.now - since < LONGEST_FAILURE:
        await matches.change(await tx.connection(), stored, stuck_since=since)
        return
    tx.mail("news", tx.seated, line=audit_log.add(tx, "server", "give_up"))
    if game.status == GameStatus.LOBBY:
        await _cancel(tx)
    elif registry.is_installed(game.rules):
        advance.record(tx, Pending(End("stalled")))
    # The match is void even if the rules can't so much as end the game.
    await competing.note_result(tx)


async def _cancel(tx: Transaction) -> None:
    tx.game.set_phase(GameOver(0, (), "cancelled"))
    await advance.finish(tx)
