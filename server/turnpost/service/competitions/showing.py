"""Competitions as members see them. Nothing here gives away a position or an address."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from turnpost.club import formats, round_robin, swiss
from turnpost.club.formats import Format
from turnpost.club.matches import History, Outcome
from turnpost.club.ratings import Rating
from turnpost.club.standings import Standing
from turnpost.service.common import Caller, Server
from turnpost.service.common.clock import Clock
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.competitions import entrants
from turnpost.service.games import competing
from turnpost.store import competitions, matches, ratings
from turnpost.store.competitions import Competition, Entrant, EntrantStatus, Status
from turnpost.store.database import Connection
from turnpost.store.matches import StoredMatch

LADDER_RESULTS = 100
"""How many of a ladder's finished games are listed."""


class Terms(ResponseModel):
    rules: str
    options: dict[str, Any]
    clock: Clock
    private_messages: bool


class CompetitionSummary(ResponseModel):
    id: str
    name: str
    format: Format
    status: Literal["open", "playing", "finished"]
    game: Terms
    players: int
    """How many have entered and not left."""
    entered: bool
    """You are one of them."""
    organising: bool
    created_at: datetime


class Pairing(ResponseModel):
    round: int
    players: list[str]
    """Their ids, in seat order. A bye has one."""
    outcome: Outcome | None
    """`first` or `second` is the seat that won."""


class PairedGame(Pairing):
    id: str
    status: str


class Row(ResponseModel):
    player: str
    name: str
    place: int
    points: float
    won: int
    drawn: int
    lost: int
    """These three count games, and no byes or walkovers."""
    seed: int | None
    rating: int
    withdrawn: bool
    games_at_once: int | None = None
    """On a ladder."""
    among_tied: float | None = None
    """In a round robin: points against those who have the same points."""
    buchholz: float | None = None
    sonneborn_berger: float | None = None


class CompetitionInFull(CompetitionSummary):
    round: int
    """The latest that has been paired; 0 before the start."""
    rounds: int | None
    """Of a round robin or a Swiss."""
    champion: str | None
    games: list[PairedGame]
    """A ladder lists those that are being played, and its latest results."""
    walkovers: list[Pairing]
    """With the byes of a Swiss."""
    standings: list[Row]


@dataclass(frozen=True)
class Snapshot:
    """What pages and letters are drawn from."""

    shown: CompetitionInFull
    history: History
    names: dict[str, str]
    game_ids: dict[str, str]
    """By the matches' keys."""
    own: Entrant | None


async def listed(server: Server, caller: Caller, paging: Paging) -> Page[CompetitionSummary]:
    """Newest first."""
    caller.require_member()
    found = await competitions.newest(server.db, paging.cursor, paging.limit + 1)
    counts = await competitions.headcounts(server.db, [one.id for one in found])
    entered = await competitions.entered_by(server.db, caller.player_id)
    is_in = {id for id, _, status in entered if status == EntrantStatus.ENTERED}
    items = [_summary(caller, one, counts.get(one.id, 0), one.id in is_in) for one in found]
    return paging.page(items, lambda one: one.id)


async def one(server: Server, caller: Caller, id: str) -> CompetitionInFull:
    return (await snapshot(server, caller, id)).shown


async def snapshot(server: Server, caller: Caller, id: str) -> Snapshot:
    async with server.db.read() as connection:
        competition = await entrants.existing(connection, caller, id)
        stored = await _matches(connection, competition)
        rated = await ratings.in_pool(connection, competition.pool)
        field = entrants.by_seed(await competitions.entrants(connection, id), rated)
        statuses = await matches.game_statuses(connection, [one.game_id for one in stored])
        tallies = await matches.tallies(connection, id)
    history = competing.history(competition, field, stored)
    by_id = {one.player_id: one for one in field}
    table = _table(competition, history, field, rated, tallies)
    is_in = [one.player_id for one in field if one.status == EntrantStatus.ENTERED]
    is_over = competition.status == Status.FINISHED
    shown = CompetitionInFull(
        **dict(_summary(caller, competition, len(is_in), caller.player_id in is_in)),
        round=history.round,
        rounds=_rounds(competition, len(field)),
        champion=formats.champion(competition.format, history) if is_over else None,
        games=[
            PairedGame(**vars(one.match), id=one.game_id, status=statuses[one.game_id])
            for one in stored
            if one.game_id and one.game_id in statuses
        ],
        walkovers=[Pairing.model_validate(one.match) for one in stored if one.match.walkover],
        standings=[
            _row(competition, row, by_id[row.player], rated, tallies[row.player]) for row in table
        ],
    )
    return Snapshot(
        shown,
        history,
        names={one.player_id: one.name for one in field},
        game_ids={o.match.key: o.game_id for o in stored if o.game_id and o.game_id in statuses},
        own=by_id.get(caller.player_id or ""),
    )


async def _matches(connection: Connection, competition: Competition) -> list[StoredMatch]:
    if not competition.is_ladder:
        return await matches.every(connection, competition.id)
    over = await matches.last_decided(connection, competition.id, LADDER_RESULTS)
    return over + await matches.still_open(connection, competition.id)


def _summary(
    caller: Caller, competition: Competition, players: int, entered: bool
) -> CompetitionSummary:
    more = {
        "game": vars(competition) | {"options": competition.shown_options},
        "players": players,
        "entered": entered,
        "organising": entrants.organises(caller, competition),
    }
    return CompetitionSummary.model_validate(vars(competition) | more)


def _rounds(competition: Competition, size: int) -> int | None:
    if competition.format == "swiss":
        return competition.rounds or swiss.usual_rounds(size)
    return max(0, round_robin.rounds_for(size)) if competition.format == "round_robin" else None


def _table(
    competition: Competition,
    history: History,
    field: Sequence[Entrant],
    rated: Mapping[str, Rating],
    tallies: Mapping[str, Counter[float]],
) -> list[Standing]:
    if competition.status != Status.OPEN and not competition.is_ladder:
        return formats.table(competition.format, history)
    # One who is disabled gets no games, and so could never lose their place.
    players = [o.player_id for o in field if o.status == EntrantStatus.ENTERED and not o.disabled]
    if competition.is_ladder:
        players.sort(key=lambda player: -rated.get(player, Rating()).mu)
    return [
        Standing(player, place, sum(points * games for points, games in tallies[player].items()))
        for place, player in enumerate(players, 1)
    ]


def _row(
    competition: Competition,
    standing: Standing,
    entrant: Entrant,
    rated: Mapping[str, Rating],
    tally: Counter[float],
) -> Row:
    return Row(
        player=standing.player,
        name=entrant.name,
        place=standing.place,
        points=standing.points,
        won=tally[1],
        drawn=tally[0.5],
        lost=tally[0],
        seed=None if competition.is_ladder else entrant.seed,
        rating=rated.get(standing.player, Rating()).rating,
        withdrawn=entrant.status == EntrantStatus.WITHDRAWN,
        games_at_once=entrant.games_at_once if competition.is_ladder else None,
    ).model_copy(update=standing.tie_breaks)
