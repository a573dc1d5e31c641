"""Putting a proposal to the table. `hosting.proposals` sees to it from there on."""

from collections.abc import Sequence
from typing import Any

from turnpost.service.common import Caller
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction
from turnpost.store import keys, proposals
from turnpost.store.proposals import State, StoredProposal


async def put(
    tx: Transaction,
    player_id: str,
    act: dict[str, Any],
    facts: dict[str, Any],
    *,
    echo: bool = False,
) -> StoredProposal:
    """With `echo`, the proposer is mailed too."""
    game, seat, proposal_id = tx.game, tx.game.seat_of(player_id), keys.new_id()
    facts = {**facts, "proposed": act["act"], "proposal_id": proposal_id}
    proposal = StoredProposal(
        id=proposal_id,
        game_id=game.id,
        turn=open_step.require_under_way(game).turn,
        player_id=player_id,
        seat=seat.number if seat else None,
        act=act,
        facts=facts,
        consents=[player_id],
        state=State.OPEN,
        created_at=tx.now,
    )
    await proposals.add(await tx.connection(), proposal)
    line = audit_log.add(tx, Caller(player_id), "propose", **facts)
    # A seat whose consent isn't needed now may be back before the others have answered.
    asked = [one for one in tx.seated if not one.out or one.number in facts.get("returning", ())]
    tx.mail("news", [one for one in asked if echo or one is not seat], line=line)
    game.review_at = tx.now
    return proposal


async def put_end(tx: Transaction, number: int, winners: Sequence[int]) -> None:
    """One that came with a seat's list, whose sender may think that the game is over."""
    game, seat = tx.game, tx.game.seats[number]
    if game.phase and seat.player_id and not seat.out:
        act = {"act": "end", "winners": [game.names[winner] for winner in winners]}
        await put(tx, seat.player_id, act, {"winners": sorted(winners)}, echo=True)
