"""Proposing an act, answering a proposal, and reading those that are open."""

from typing import Literal

from turnpost.service.common import Caller, Conflict, Forbidden, NotFound, Server, outages
from turnpost.service.common.access import my_game, visible
from turnpost.service.common.schemas import Page, ResponseModel
from turnpost.service.games import log_words, open_step, proposing
from turnpost.service.games.transaction import transaction
from turnpost.service.hosting import consent, permissions, votes
from turnpost.service.hosting.acts import Act, Replace, Rewind
from turnpost.service.hosting.votes import Vote
from turnpost.service.turns import resolve
from turnpost.store import proposals
from turnpost.store.game import Game
from turnpost.store.proposals import State


class Proposal(ResponseModel):
    id: str
    by: str
    yours: bool
    """You proposed it, and may withdraw it."""
    text: str
    state: Literal["open", "carried", "rejected", "lapsed"]
    """One that its proposer withdrew is `rejected` too."""
    waiting_for: list[str]


async def propose(server: Server, caller: Caller, game_id: str, act: Act) -> Proposal:
    """To propose what is proposed already is to agree to it."""
    await outages.heartbeat(server)  # Nobody is to be overdue for an outage not yet counted.
    if isinstance(act, Rewind):
        act = await act.by_step(server, await my_game(server, caller, game_id))
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        player_id = _proposer(caller, game)
        if why_not := consent.why_not_by_vote(game, act):
            raise Forbidden(why_not)
        if isinstance(act, Replace):
            caller.account()
        await act.check(tx, Caller(player_id))
        if act.changes_nothing(game, "seats"):
            raise Conflict("that would change nothing")
        await permissions.charge(tx, caller)
        undecided = await votes.undecided(tx)
        vote = next((one for one in undecided if one.is_open and one.act == act), None)
        if vote is None:
            facts = await act.facts(server, game)
            stored = await proposing.put(tx, player_id, act.model_dump(mode="json"), facts)
            vote = await votes.of(server, game, stored)
        await vote.agree(tx, player_id)
    await resolve.wait_for_result(tx, step=True)
    return await _shown(server, caller, vote)


async def answer(
    server: Server, caller: Caller, game_id: str, proposal_id: str, *, agree: bool
) -> Proposal:
    await outages.heartbeat(server)
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        stored = await proposals.get(await tx.connection(), game.id, proposal_id)
        if stored is None:
            raise NotFound("this game has no such proposal")
        vote, player_id = await votes.of(server, game, stored), caller.player_id
        if not vote.is_open:
            raise Conflict(f"this proposal is {vote.state}")
        # A seat that can't block a proposal may still back it.
        entitled = vote.seats if agree else await vote.waiting_for(server)
        if not player_id or player_id not in {*stored.consents, *(s.player_id for s in entitled)}:
            raise Forbidden("this proposal doesn't need your consent")
        await (vote.agree if agree else vote.turn_down)(tx, player_id)
    await resolve.wait_for_result(tx, step=True)
    return await _shown(server, caller, vote)


async def of_open_step(server: Server, caller: Caller, game_id: str) -> Page[Proposal]:
    game = await my_game(server, caller, game_id)
    return Page(items=await open_in(server, caller, game), next=None)


async def open_in(server: Server, caller: Caller, game: Game) -> list[Proposal]:
    async with server.db.read() as connection:
        stored = await proposals.undecided(connection, game.id)
    found = [await votes.of(server, game, one) for one in stored]
    return [await _shown(server, caller, vote) for vote in found if vote.is_open]


def _proposer(caller: Caller, game: Game) -> str:
    seat, hosts = game.seat_of(caller.player_id), caller.hosts(game)
    if caller.player_id is None or not (hosts or (seat and seat.seated and not seat.out)):
        raise Forbidden("only the host and seats that are still playing may propose")
    open_step.require_under_way(game)
    others = [other for other in game.seats if other is not seat and not other.out]
    if others and all(other.bot and not other.player_id for other in others) and not hosts:
        raise Forbidden("bots can't consent, so this needs the host or the admin")
    return caller.player_id


async def _shown(server: Server, caller: Caller, vote: Vote) -> Proposal:
    game, stored = vote.game, vote.stored
    awaited = await vote.waiting_for(server) if vote.is_open else []
    return Proposal(
        id=stored.id,
        by="host" if stored.seat is None else game.names[stored.seat],
        yours=stored.player_id == caller.player_id,
        text=await log_words.fill_in(server, game, "{proposal}", vote.facts),
        state=State.REJECTED if vote.state == State.WITHDRAWN else vote.state,
        waiting_for=[seat.name for seat in awaited],
    )
