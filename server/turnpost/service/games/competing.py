"""What a game's end, correction or deletion does to the competition that it is part of.

Each happens in the game's own transaction, so every result counts once. `service.competitions`
then makes the matches that follow.
"""

from collections.abc import Sequence

from turnpost.club import formats
from turnpost.club.matches import History, Match, Outcome
from turnpost.service.common import Conflict, alerts
from turnpost.service.games import verdicts
from turnpost.service.games.transaction import Transaction
from turnpost.store import competitions, matches
from turnpost.store.competitions import Competition, Entrant, EntrantStatus, Status
from turnpost.store.game import Game, SeatStatus
from turnpost.store.matches import StoredMatch
from turnpost.store.outbox import Notice


def history(
    competition: Competition, entrants: Sequence[Entrant], stored: Sequence[StoredMatch]
) -> History:
    withdrawn = (one.player_id for one in entrants if one.status == EntrantStatus.WITHDRAWN)
    return History(
        [one.player_id for one in entrants],
        [one.match for one in stored],
        frozenset(withdrawn),
        competition.rounds,
    )


def refuse_substitutes(game: Game) -> None:
    if game.competition_id:
        raise Conflict("a competition's game has no substitutes or bots; leaving it loses it")


async def of(tx: Transaction) -> Competition | None:
    id = tx.game.competition_id
    return await competitions.get(await tx.connection(), id) if id else None


async def note_result(tx: Transaction) -> None:
    """A game that isn't over, since it is being deleted or given up, is void."""
    if tx.game.competition_id:
        await alerts.clear(await tx.connection(), alerts.undecided(tx.game))
    if not (found := await _lock(tx)) or found[1].match.outcome:
        return
    (competition, stored), game, connection = found, tx.game, await tx.connection()
    outcome = _outcome(game)
    await matches.change(connection, stored, outcome=outcome, decided_at=tx.now)
    await competitions.change(connection, competition.id, due_at=tx.now)
    # Terms under which a game is over once it is set up would have a ladder make games for ever.
    both_are_off = outcome is Outcome.BOTH_LOST or (game.result and game.entry == 0)
    for seat in game.seats if competition.is_ladder else ():
        if both_are_off or seat.status == SeatStatus.BOOTED:
            await competitions.boot(connection, competition.id, stored.match.players[seat.number])


async def note_correction(tx: Transaction) -> None:
    """Raises `Conflict` if a bracket has gone too far."""
    if not (found := await _lock(tx)) or found[1].match.outcome == _outcome(tx.game):
        return
    (competition, stored), connection = found, await tx.connection()
    await matches.change(connection, stored, outcome=_outcome(tx.game))
    await competitions.change(connection, competition.id, due_at=tx.now)
    if competition.format in formats.BRACKETS:
        entrants = await competitions.entrants(connection, competition.id)
        now = history(competition, entrants, await matches.every(connection, competition.id))
        names = {one.player_id: one.name for one in entrants}
        plan = formats.plan(competition.format, now)
        if not plan.is_over:
            await competitions.change(connection, competition.id, status=Status.PLAYING)
        for match in plan.taken_back:
            if not await _take_back(tx, competition, match):
                first, second = (names[player] for player in match.players)
                raise Conflict(
                    f"this would change who plays later in {competition.name}, but {first} and "
                    f"{second} have already started their game there"
                )


async def _take_back(tx: Transaction, competition: Competition, match: Match) -> bool:
    connection = await tx.connection()
    game_id = await matches.remove(connection, competition.id, match.key)
    if game_id is None:
        return True
    about = {"competition": competition.id}
    tx.notices += [Notice("unpaired", player, data=about) for player in match.players]
    return match.outcome is None and await matches.remove_unplayed_game(connection, game_id)


async def _lock(tx: Transaction) -> tuple[Competition, StoredMatch] | None:
    if tx.game.competition_id is None:
        return None
    connection = await tx.connection()
    competition = await competitions.get(connection, tx.game.competition_id, lock=True)
    stored = await matches.of_game(connection, tx.game.id)
    return (competition, stored) if competition and stored else None


def _outcome(game: Game) -> Outcome:
    verdict = verdicts.of(game)
    if verdict and verdict.kind == "abandoned":
        return Outcome.BOTH_LOST
    if verdict is None or not verdict.counts:
        return Outcome.VOID
    first, second = verdict.places
    return Outcome.DRAW if first == second else Outcome.FIRST if first < second else Outcome.SECOND
