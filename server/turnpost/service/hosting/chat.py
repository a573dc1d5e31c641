"""Messages to the table, to one's team, or in private to chosen seats."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from turnpost.engine import Model, Name, Problem, Refusal
from turnpost.engine.models import Note
from turnpost.service.common import Caller, Conflict, Forbidden, Server, quotas
from turnpost.service.common.access import my_game, playing_seat, seats_named, visible
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.store import messages
from turnpost.store.game import Game, Seat
from turnpost.store.messages import StoredMessage

Audience = Literal["table", "team"] | list[str]


def _named_somebody(to: Any) -> Any:
    if to not in ("table", "team") and not (isinstance(to, list) and to):
        raise ValueError("choose the table, your team, or a list of one or more seats")
    return to


class NewMessage(Model):
    text: Note = Field(min_length=1, examples=["A truce until turn 10?"])
    to: Annotated[
        Literal["table", "team"] | Annotated[list[Name], Field(min_length=1, max_length=100)],
        BeforeValidator(_named_somebody),
    ] = "table"
    """A list of seats' names makes it private."""
    key: Name | None = None
    """Sent again with the same key, the same message is not posted twice."""


class Message(ResponseModel):
    id: int
    """Counts the messages that you may read in this game, from 1."""
    at: datetime
    seat: str
    to: Audience
    """For a private message, the seats that it went to."""
    text: str


class PrivateMessages(Model):
    allowed: bool


async def post(server: Server, caller: Caller, game_id: str, new: NewMessage) -> Message:
    async with transaction(server, game_id) as tx:
        seat = playing_seat(caller, visible(caller, tx.game))
        stored = await add(tx, seat, new)
        number = await messages.number_for(await tx.connection(), stored, seat)
    return _shown(tx.game, stored, number)


async def add(tx: Transaction, seat: Seat, new: NewMessage) -> StoredMessage:
    game, connection = tx.game, await tx.connection()
    if new.to == "team" and seat.team is None:
        raise Refusal(Problem("no_team", "you are in no team", field="to"))
    team = seat.team if new.to == "team" else None
    chosen = _chosen(game, seat, new.to) if isinstance(new.to, list) else None
    said = {
        "game_id": game.id,
        "player_id": seat.player_id,
        "text": new.text,
        "team": team,
        "readers": chosen and messages.readers_of([seat, *chosen]),
        "key": new.key,
    }
    if new.key and (earlier := await messages.find(connection, **said)):
        return earlier
    await quotas.charge(tx.server, connection, quotas.MESSAGES, seat.player_id or "")
    to_seats = [one.number for one in chosen] if chosen else None
    stored = await messages.add(connection, **said, seat=seat.number, at=tx.now, to_seats=to_seats)
    in_play = [other for other in tx.seated if other is not seat and not other.out]
    readers = chosen or [other for other in in_play if team in (None, other.team)]
    tx.mail("message", readers, message=stored.id)
    if new.to == "table":
        tx.touch()  # The version is public, and that some seats are talking is not.
    return stored


async def read(server: Server, caller: Caller, game_id: str, paging: Paging) -> Page[Message]:
    """Newest first."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    held, most = held_from(game, seat), paging.limit + 1
    found = await messages.readable(server.db, game_id, seat, held, paging.number, most)
    shown = [_shown(game, message, number) for number, message in found.items()]
    return paging.page(shown, lambda message: message.id)


async def allow_private(server: Server, caller: Caller, game_id: str, allowed: bool) -> Game:
    """Those that were sent already stay with their readers."""
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = game.seat_of(caller.player_id)
        if not (caller.admin or (caller.hosts(game) and not (seat and seat.out))):
            raise Forbidden("only the admin, or a host who isn't out of the game, may do that")
        if game.private_messages != allowed:
            if caller.player_id and not caller.admin:
                connection = await tx.connection()
                await quotas.charge(server, connection, quotas.HOST_ACTS, caller.player_id)
            game.private_messages = allowed
            audit_log.add(tx, caller, "private_messages", state="on" if allowed else "off")
    return game


def held_from(game: Game, seat: Seat) -> list[int]:
    """Until it has begun, a seat mustn't be told the board by a teammate either."""
    if seat.team is None or not open_step.must_begin(game, seat):
        return []
    return [other.number for other in game.seats if other.team == seat.team and other is not seat]


def audience_of_answer(game: Game, seat: Seat, message: StoredMessage) -> Audience:
    """Those who wrote or got that message, and are still at the table."""
    if message.readers is None:
        return "team" if message.team else "table"
    readers = message.readers.split()
    others = [one.name for one in game.seats if one is not seat and one.player_id in readers]
    if not others:
        raise Conflict("those who had that message have left the game")
    return others


def in_words(to: Audience) -> str:
    if isinstance(to, list):
        return f"{' and '.join(to)}, in private"
    return "your team" if to == "team" else "the table"


def _chosen(game: Game, sender: Seat, names: list[str]) -> list[Seat]:
    if not game.private_messages:
        raise Forbidden("private messages are turned off in this game")
    chosen = seats_named(game, names)
    for seat in chosen:
        if seat is sender or not (seat.player_id and seat.seated):
            why = "is your own seat" if seat is sender else "has no player to read it"
            raise Refusal(Problem("no_reader", f"{seat.name} {why}", field="to"))
    return chosen


def _shown(game: Game, message: StoredMessage, number: int) -> Message:
    to = [game.names[n] for n in message.to_seats or ()] or ("team" if message.team else "table")
    return Message(
        id=number, at=message.at, seat=game.names[message.seat], to=to, text=message.text
    )
