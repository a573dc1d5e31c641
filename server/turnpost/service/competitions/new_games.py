"""Making each match's game, in a transaction of its own, so that a large round delays nobody."""

import secrets
from contextlib import suppress

from turnpost.club.matches import Match
from turnpost.engine import fold
from turnpost.service.common import Server
from turnpost.service.games.transaction import transaction
from turnpost.service.turns import advance, resolve
from turnpost.store import competitions, games, keys, matches, players
from turnpost.store.games import Game, Seat, SeatStatus
from turnpost.store.matches import StoredMatch
from turnpost.store.outbox import Notice

LOOP = "matches"
LONGEST_NAME = 100


class _NotNeeded(Exception):
    """Another process has made the game, or the match has gone or been forfeited."""


async def make_next(server: Server, competition_id: str | None = None) -> bool:
    """False if no match waits for its game."""
    stored = await matches.without_game(server.db, competition_id)
    if stored:
        with suppress(_NotNeeded):
            await resolve.catch_up_briefly(server, await _make(server, stored))
    return stored is not None


def stage(format: str, match: Match) -> str:
    """Such as `round 2`."""
    if format == "ladder":
        return match.key
    side = match.key.partition(" ")[0]
    name = {"losers": f"losers' round {match.round - 1}", "final": "final"}.get(side)
    if side == "final" and match.round % 2:
        name = "second final"
    return (name or f"round {match.round}") + " replay" * match.key.endswith("replay")


def walkover_notice(competition_id: str, match: Match) -> Notice | None:
    """For a player who gets a point with no game."""
    winner = next((player for player in match.players if match.points_of(player)), None)
    about = {"competition": competition_id, "key": match.key}
    return Notice("walkover", winner, data=about) if winner else None


async def _make(server: Server, stored: StoredMatch) -> Game:
    async with server.db.read() as connection:
        competition = await competitions.get(connection, stored.competition_id)
        pair = [await players.by_id(connection, player) for player in stored.match.players]
    if competition is None:
        raise _NotNeeded
    ending = f", {stage(competition.format, stored.match)}"
    game = Game(
        id=keys.new_id(),
        name=competition.name[: LONGEST_NAME - len(ending)] + ending,
        rules=competition.rules,
        options=competition.options,
        material_id=competition.material_id,
        clock=competition.clock,
        seed=secrets.token_hex(32),
        host_id=None,
        ref=None,
        ref_key=None,
        created_at=server.now(),
        private_messages=competition.private_messages,
        rated=True,
        public=True,
        competition_id=competition.id,
    )
    for number, player in enumerate(filter(None, pair)):
        name = player.shown_name
        if fold(name) in map(fold, game.names):
            name = f"{name[: LONGEST_NAME - 5]} (2)"
        game.seats.append(Seat(number, name, None, player.id, SeatStatus.JOINED))
    async with transaction(server, game) as tx:
        connection = await tx.connection()
        if not await matches.give_game(connection, stored, game.id):
            raise _NotNeeded
        tx.game.seconds_lost = await games.seconds_lost(connection)
        tx.mail("pairing", tx.seated)
        advance.take_lease(tx)
    return tx.game
