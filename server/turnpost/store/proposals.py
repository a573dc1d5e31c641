"""A game's proposals, and who has agreed to each."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import delete, insert, select, update

from turnpost.store import tables
from turnpost.store.database import Connection

_proposals = tables.proposals.c


class State(StrEnum):
    OPEN = "open"
    OVERTAKEN = "overtaken"
    """It has lapsed, and the log has yet to say so."""
    LAPSED = "lapsed"
    CARRIED = "carried"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"


@dataclass
class StoredProposal:
    id: str
    game_id: str
    turn: int
    player_id: str
    seat: int | None
    """The proposer's. None for a host who doesn't play."""
    act: dict[str, Any]
    facts: dict[str, Any] | None
    """What the log says of the act. None if 0.1.0 stored it."""
    consents: list[str]
    """Players' ids, so that a substitute isn't bound."""
    state: str
    created_at: datetime


async def add(connection: Connection, proposal: StoredProposal) -> None:
    await connection.execute(insert(tables.proposals), vars(proposal))


async def save(connection: Connection, proposal: StoredProposal) -> None:
    changed = update(tables.proposals).where(_proposals.id == proposal.id)
    await connection.execute(changed.values(consents=proposal.consents, state=proposal.state))


async def get(connection: Connection, game_id: str, proposal_id: str) -> StoredProposal | None:
    found = await _of_game(connection, game_id, _proposals.id == proposal_id)
    return found[0] if found else None


async def undecided(connection: Connection, game_id: str) -> list[StoredProposal]:
    """Oldest first."""
    return await _of_game(connection, game_id, _proposals.state.in_([State.OPEN, State.OVERTAKEN]))


async def overtake(connection: Connection, game_id: str, seat: int | None = None) -> None:
    """The open ones: all of them, or those that a seat made or that are about it."""
    for proposal in await undecided(connection, game_id):
        if seat is None or seat in (proposal.seat, (proposal.facts or {}).get("about")):
            proposal.state = State.OVERTAKEN
            await save(connection, proposal)


async def remove_all(connection: Connection, game_id: str) -> None:
    await connection.execute(delete(tables.proposals).where(_proposals.game_id == game_id))


async def _of_game(connection: Connection, game_id: str, condition: Any) -> list[StoredProposal]:
    query = select(tables.proposals).where(_proposals.game_id == game_id, condition)
    rows = await connection.execute(query.order_by(_proposals.id))
    return [StoredProposal(**row._asdict()) for row in rows]
