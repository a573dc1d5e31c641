"""Making each match's game, in a transaction of its own, so that a large round delays nobody."""

import secrets
from contextlib import suppress

from turnpost.club import knockout
from turnpost.club.matches import Match
from turnpost.engine import Refusal, fold, registry
from turnpost.service.common import Server
from turnpost.service.games import positions, runner
from turnpost.service.games.transaction import transaction
from turnpost.service.turns import advance, resolve
from turnpost.store import competitions, games, keys, matches, players
from turnpost.store.competitions import Competition
from turnpost.store.database import Connection
from turnpost.store.game import Game, Seat, SeatStatus
from turnpost.store.matches import StoredMatch
from turnpost.store.outbox import Notice

LOOP = "matches"
LONGEST_NAME = 100

_LAST_ROUNDS = {0: "final", 1: "semi-final", 2: "quarter-final"}


class _NotNeeded(Exception):
    """Another process has made the game, or the match has gone or been forfeited."""


async def make_next(server: Server, competition_id: str | None = None) -> bool:
    """False if no match waits for its game."""
    stored = await matches.without_game(server.db, competition_id)
    if stored:
        with suppress(_NotNeeded):
            await resolve.catch_up_briefly(server, await _make(server, stored))
    return stored is not None


async def stage(connection: Connection, competition: Competition, match: Match) -> str:
    """Such as `round 2`."""
    if competition.is_ladder:
        return match.key
    side = match.key.partition(" ")[0]
    name = {"losers": f"losers' round {match.round - 1}", "final": "final"}.get(side)
    if side == "final" and match.round % 2:
        name = "second final"
    if competition.format == "knockout":
        field = len(await competitions.entrants(connection, competition.id))
        name = _LAST_ROUNDS.get(knockout.rounds_for(field) - match.round)
    return (name or f"round {match.round}") + " replay" * match.key.endswith("replay")


def walkover_notice(competition_id: str, match: Match) -> Notice | None:
    """For a player who gets a point with no game."""
    winner = next((player for player in match.players if match.points_of(player)), None)
    about = {"competition": competition_id, "key": match.key}
    return Notice("walkover", winner, data=about) if winner else None


async def _make(server: Server, stored: StoredMatch) -> Game:
    async with server.db.read() as connection:
        competition = await competitions.get(connection, stored.competition_id)
        if competition is None:
            raise _NotNeeded
        pair = [await players.by_id(connection, player) for player in stored.match.players]
        ending = f", {await stage(connection, competition, stored.match)}"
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
        game.seats.append(Seat(number, player.shown_name, None, player.id, SeatStatus.JOINED))
    if not await _names_will_do(server, game):
        for seat in game.seats:
            seat.name = f"{seat.name[: LONGEST_NAME - 4]} ({seat.number + 1})"
    async with transaction(server, game) as tx:
        connection = await tx.connection()
        if not await matches.give_game(connection, stored, game.id):
            raise _NotNeeded
        tx.game.seconds_lost = await games.seconds_lost(connection)
        tx.mail("pairing", tx.seated)
        advance.take_lease(tx)
    return tx.game


async def _names_will_do(server: Server, game: Game) -> bool:
    """Two members may share a name, or have one that the rules keep for themselves."""
    if registry.is_installed(game.rules):
        try:
            await runner.in_place(server, (await positions.rules_of(server, game)).settle)
        except Refusal:
            return False
    return len(set(map(fold, game.names))) == len(game.names)
