"""For the worker: what comes of proposals, and of a host's pause, with nobody doing anything."""

from contextlib import suppress
from datetime import timedelta

from turnpost.service.common import NotFound, Server, outages
from turnpost.service.games import audit_log
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.hosting import consent, host_time, votes
from turnpost.store import games

CLAIM = timedelta(seconds=30)
SOONEST_LOOK = timedelta(minutes=1)
LATEST_LOOK = timedelta(hours=1)
"""A player's vacation and mail may change with no change to the game."""


async def review_next(server: Server) -> bool:
    """See to one game whose review is due. False if none is."""
    now = server.now()
    claimed = await games.claim(server.db, "reviews", now, now + CLAIM)
    # While clocks stand still nobody could answer, so the claim is left to run out.
    if claimed and await outages.heartbeat(server):
        with suppress(NotFound):
            async with transaction(server, claimed.id) as tx:
                waits = [*_watch_pause(tx), *await _watch_proposals(tx)]
                tx.game.review_at = tx.now + min(waits) if waits else None
                if tx.recorded:
                    tx.game.resolve_at = None  # It is left to the loop that starts jobs.
    return claimed is not None


def _watch_pause(tx: Transaction) -> list[timedelta]:
    game = tx.game
    if not host_time.is_running(game):
        return []
    if left := host_time.left(game, tx.now):
        return [left]
    host_time.resume(tx)
    line = audit_log.add(
        tx, "server", "resume", why=", since the host's time for pauses is used up"
    )
    tx.mail("news", [seat for seat in tx.seated if not seat.out], line=line)
    return []


async def _watch_proposals(tx: Transaction) -> list[timedelta]:
    """Gives the time until each that stays open needs another look."""
    game, waits = tx.game, []
    for vote in await votes.undecided(tx):
        if not vote.is_open:
            await vote.lapse(tx)
            continue
        voters = await vote.voters(tx.server)
        # An input that is about to be played may change who has a say.
        is_settled = not game.pending or game.failures
        if is_settled and not consent.waiting_for(game, vote.act, voters, tx.now):
            await vote.carry(tx)
            return [timedelta(0)]  # It may have overtaken the others.
        wait = consent.soonest_change(game, voters, tx.now)
        waits.append(min(max(wait, SOONEST_LOOK), LATEST_LOOK))
    return waits
