"""Messages to the table, or to one's team."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import insert, or_, select

from turnpost.engine import Model, Problem, Refusal
from turnpost.engine.models import Note
from turnpost.service.common import Caller, Server, quotas
from turnpost.service.common.access import my_game, playing_seat, visible
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import open_step
from turnpost.service.games.transaction import transaction
from turnpost.store import tables
from turnpost.store.games import Game, Seat

_messages = tables.messages.c


class NewMessage(Model):
    text: Note = Field(min_length=1, examples=["A truce until turn 10?"])
    to: Literal["table", "team"] = "table"


class Message(ResponseModel):
    id: int
    at: datetime
    seat: str
    to: Literal["table", "team"]
    text: str


async def post(server: Server, caller: Caller, game_id: str, new: NewMessage) -> Message:
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = playing_seat(caller, game)
        if new.to == "team" and seat.team is None:
            raise Refusal(Problem("no_team", "you are in no team", field="to"))
        await quotas.charge(server, await tx.connection(), quotas.MESSAGES, caller.player_id or "")
        team = seat.team if new.to == "team" else None
        row = {"game_id": game.id, "player_id": caller.player_id, "seat": seat.number, "team": team}
        added = insert(tables.messages).values(**row, text=new.text, at=tx.now)
        number = (await tx.execute(added.returning(_messages.id))).scalar_one()
        readers = [
            other
            for other in tx.seated
            if other is not seat and not other.out and may_read(game, other, team)
        ]
        tx.mail("message", readers, message=number)
        if team is None:
            tx.touch()  # The version is public, and that a team is talking is not.
    return Message(id=number, at=tx.now, seat=seat.name, to=new.to, text=new.text)


def may_read(game: Game, seat: Seat, team: str | None) -> bool:
    """Until it has begun, a seat mustn't be told the board by a teammate either."""
    return team is None or (seat.team == team and not open_step.must_begin(game, seat))


async def read(server: Server, caller: Caller, game_id: str, paging: Paging) -> Page[Message]:
    """Newest first."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    team = seat.team if may_read(game, seat, seat.team) else None
    query = select(tables.messages).where(
        _messages.game_id == game_id, or_(_messages.team.is_(None), _messages.team == team)
    )

    def message(row: Any) -> Message:
        to = "team" if row.team else "table"
        return Message(id=row.id, at=row.at, seat=game.names[row.seat], to=to, text=row.text)

    return await paging.fetch(server.db, query, _messages.id, message)
