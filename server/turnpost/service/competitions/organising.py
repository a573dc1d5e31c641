"""Making a competition, starting it, and deleting it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from turnpost.club.formats import Format
from turnpost.engine import Model, Name, Problem, Refusal, codec, fold
from turnpost.engine.text import shorten
from turnpost.service.common import Caller, Conflict, Forbidden, Server, quotas
from turnpost.service.common.clock import Clock
from turnpost.service.common.schemas import Id
from turnpost.service.competitions import entrants, running
from turnpost.service.games import materials, open_step, runner
from turnpost.service.hosting import creation
from turnpost.service.hosting.creation import NewGame, NewSeat
from turnpost.service.ratings import pools
from turnpost.store import competitions, keys, players, ratings
from turnpost.store.competitions import Competition, Status
from turnpost.store.database import Connection

MAX_ROUNDS = 20
SEAT_NAMES = "Player 1", "Player 2"
"""What options call the seats, since the players change from game to game."""

_EXAMPLE: dict[str, Any] = {
    "name": "Spring cup",
    "format": "knockout",
    "game": {"rules": "RULES", "clock": {"limit": "P2D", "on_timeout": "boot"}},
}


class GameTerms(Model):
    rules: Name
    options: dict[str, Any] | None = None
    """Where they name a seat, it is `Player 1` or `Player 2`."""
    clock: Clock | None = None
    """It must boot a silent player in the end."""
    private_messages: bool = True


class NewCompetition(Model):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    name: Name
    format: Format
    game: GameTerms
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS)
    """For `swiss`. By default, enough that only one player can win every game."""
    entrants: list[Id] = Field(default=[], max_length=entrants.MAX_ON_A_LADDER)
    """For the admin: players' ids, best seed first."""
    everyone: bool = False
    """For the admin: enter every other member too."""
    ref: Name | None = None
    """Your own label. Sending it again gives the same competition, so a retry is safe."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.rounds and self.format != "swiss":
            raise ValueError("only a Swiss has a number of rounds")
        if len(set(self.entrants)) < len(self.entrants):
            raise ValueError("a player is listed twice among the entrants")
        return self


async def may_organise(server: Server, caller: Caller) -> bool:
    if caller.admin:
        return True
    player = await players.get(server.db, caller.account())
    return player is not None and player.may_invite


async def require_organiser(server: Server, caller: Caller) -> None:
    if not await may_organise(server, caller):
        raise Forbidden("only the admin, or a player who may invite, can organise a competition")


async def member_ids(server: Server, caller: Caller, lines: Iterable[str]) -> list[str]:
    """Each line that isn't empty is a member's name or address."""
    if not (typed := [line.strip() for line in lines if line.strip()]):
        return []
    caller.require_admin()
    known = defaultdict(set)
    async with server.db.read() as connection:
        for player in await players.active(connection):
            for label in (player.name, player.email or ""):
                known[fold(label)].add(player.id)
    for line in typed:
        if len(known[fold(line)]) != 1:
            who = "several members, so give an address" if known[fold(line)] else "no member"
            raise _bad_entrants(f"{shorten(line)!r} is the name or address of {who}")
    return [id for line in typed for id in known[fold(line)]]


async def create(server: Server, caller: Caller, new: NewCompetition) -> tuple[str, bool]:
    """Its id, and whether it is new."""
    await require_organiser(server, caller)
    if (new.entrants or new.everyone) and not caller.admin:
        raise Forbidden("only the admin may list entrants; others join by themselves")
    terms, seats = new.game, [NewSeat(name=name, open=True) for name in SEAT_NAMES]
    clock = open_step.require_boot(terms.clock)
    sample = NewGame(name=new.name, rules=terms.rules, options=terms.options, seats=seats)
    rules, material = await creation.rules_for(server, caller, sample)
    open_step.check_clock(rules, clock)
    if rules.public_options().model_dump() != rules.options.model_dump():
        message = (
            "a competition can't have secret options, such as a custom start, "
            "since the first game to finish would show them to every member"
        )
        raise Refusal(Problem("secret_options", message, field="game.options"))
    competition = Competition(
        id=keys.new_id(),
        name=new.name,
        format=new.format,
        rounds=new.rounds,
        organiser_id=caller.player_id,
        ref_key=new.ref and f"{caller.player_id or 'admin'} {new.ref}",
        rules=terms.rules,
        options=rules.options.model_dump_json(),
        shown_options=await runner.in_place(server, codec.show_options, rules),
        material_id=material.id if material else None,
        clock=clock.model_dump(),
        private_messages=terms.private_messages,
        pool=pools.of(rules).name,
        created_at=server.now(),
    )
    async with server.db.write() as connection:
        if material:
            await materials.keep(server, connection, material)
        if not await competitions.add(connection, competition):
            return await competitions.id_with_ref(connection, competition.ref_key), False
        if not caller.admin:
            await quotas.charge(server, connection, quotas.COMPETITIONS, caller.account())
        field = await _first_entrants(connection, new)
        await competitions.enter(connection, competition.id, field, server.now(), 1)
        await competitions.seed(connection, competition.id, new.entrants)
    return competition.id, True


async def start(server: Server, caller: Caller, id: str) -> None:
    """Those who joined are seeded by rating, after those whom the admin listed."""
    async with server.db.write() as connection:
        competition = await _organised(connection, caller, id)
        if competition.status == Status.OPEN:
            listed = await competitions.entrants(connection, id)
            for one in listed:
                if one.disabled:
                    await competitions.remove_entrant(connection, id, one.player_id)
            rated = await ratings.in_pool(connection, competition.pool)
            field = entrants.by_seed([one for one in listed if not one.disabled], rated)
            if len(field) < 2 and not competition.is_ladder:
                raise Conflict("it needs at least two entrants to start")
            await competitions.seed(connection, id, [one.player_id for one in field])
            await competitions.change(connection, id, status=Status.PLAYING, due_at=server.now())
    await running.catch_up_briefly(server, id)


async def delete(server: Server, caller: Caller, id: str) -> None:
    """Its games stay, and those that are running go on."""
    async with server.db.write() as connection:
        competition = await _organised(connection, caller, id)
        if competition.status != Status.OPEN and not caller.admin:
            raise Forbidden("once it has started, only the admin may delete it")
        await competitions.remove(connection, id)


async def _organised(connection: Connection, caller: Caller, id: str) -> Competition:
    competition = await entrants.existing(connection, caller, id, lock=True)
    if not entrants.organises(caller, competition):
        raise Forbidden("only its organiser or the admin may do that")
    return competition


async def _first_entrants(connection: Connection, new: NewCompetition) -> list[str]:
    members = await players.active(connection) if new.entrants or new.everyone else []
    if unknown := set(new.entrants) - {player.id for player in members}:
        raise _bad_entrants(f"{min(unknown)} isn't the id of a member who can play")
    # The admin's own player has no address until they mean to play.
    others = [player.id for player in members if new.everyone and player.email]
    field = list(dict.fromkeys([*new.entrants, *others]))
    if len(field) > (most := entrants.most(new.format)):
        raise _bad_entrants(f"this format takes at most {most} entrants, not {len(field)}")
    return field


def _bad_entrants(message: str) -> Refusal:
    return Refusal(Problem("bad_entrants", message, field="entrants"))
