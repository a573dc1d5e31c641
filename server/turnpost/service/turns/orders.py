"""A seat's order list: drafts, commits, and taking a commit back."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import Field

from turnpost.engine import Problem, Refusal, codec, order_parsing
from turnpost.engine.contract import Rules
from turnpost.engine.order_parsing import ParsedOrders
from turnpost.service.common.access import Caller, my_game, playing_seat, visible
from turnpost.service.common.errors import Conflict, NotFound
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, open_step, positions, views
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Change, Transaction, locked, save_at_once, unlocked
from turnpost.service.turns import resolve, rewind
from turnpost.store import games, order_lists, tables
from turnpost.store.database import Connection
from turnpost.store.games import Game, Seat
from turnpost.store.order_lists import StoredList

Reader = Callable[[Rules, Any], ParsedOrders]
"""Reads what was sent, given the rules and the seat's view."""

_SMALL_STATE = 8000
"""Characters of JSON below which checking a list takes less than handing it to a thread."""
_SHORT_LIST = 50


class Receipt(ResponseModel):
    step: int
    committed: bool
    digest: str
    """Of the list, or of the file."""
    committed_at: datetime | None
    ignored: list[str] = Field(default_factory=list)
    """Lines above the first order, which were taken for a title."""


class OwnOrders(ResponseModel):
    orders: list[dict[str, Any]]
    committed: bool
    text: list[str]
    """The same orders as lines of text, while their step is open."""


@dataclass(frozen=True)
class Checked:
    """A list that the rules accept."""

    position: Position
    view: Any
    reading: ParsedOrders
    stored: StoredList


@dataclass(frozen=True)
class _Short:
    """The reader of a list that is short enough to check in the event loop."""

    read: Reader

    def __call__(self, rules: Rules, view: Any) -> ParsedOrders:
        return self.read(rules, view)


def from_json(items: Sequence[Any]) -> Reader:
    def read(rules: Rules, view: Any) -> ParsedOrders:
        return order_parsing.read_json(rules, items)

    return _Short(read) if len(items) <= _SHORT_LIST else read


def from_text(text: str) -> Reader:
    return lambda rules, view: order_parsing.read_text(rules, view, text)


async def submit(
    server: Server,
    caller: Caller,
    game_id: str,
    step: int,
    reader: Reader,
    *,
    commit: bool = True,
    save_as: str | None = None,
    dry_run: bool = False,
) -> Receipt:
    """Replace the seat's list. The receipt is given only once the list is stored for good."""
    game = await my_game(server, caller, game_id)
    seat = playing_seat(caller, game)
    position = await positions.latest(server, game)
    try:
        require_to_act(game, seat, step)
        checked = await check(position, seat.number, reader, draft=not commit)
    except (Conflict, Refusal):
        # A list that was committed may have turned bad since, by another seat's leaving.
        if commit and (repeat := await _repeat(server, game, seat, step, reader)):
            return repeat
        raise
    if game.phase and len(game.phase.actors) == 1:
        checked = replace(checked, stored=replace(checked.stored, save_as=save_as))
    if dry_run:
        async with server.db.read() as connection:
            await _refuse_clashes(connection, game, checked)
        return receipt(step, checked.stored, checked.reading.ignored)
    change, was_closed = unlocked(server, game), False
    stored = await _commit_at_once(change, checked) if commit else None
    if stored is None:
        async with locked(server, game) as change:
            seat, was_closed = playing_seat(caller, change.game), change.game.closed
            stored = await store(change, seat, step, checked, commit=commit)
    if change.game.closed and not was_closed:
        await resolve.resolve_soon(server, change.game)
    return receipt(step, stored, checked.reading.ignored)


async def check(position: Position, seat: int, reader: Reader, *, draft: bool = False) -> Checked:
    def work() -> Checked:
        rules, view = position.rules, position.view(seat)
        read = reader(rules, view)
        if problems := order_parsing.problems_with(rules, view, read, draft=draft):
            raise Refusal(*problems)
        orders, digest = (
            codec.dump_orders(rules, read.orders),
            codec.orders_digest(rules, read.orders),
        )
        return Checked(position, view, read, StoredList(seat, orders, digest, None))

    quick = isinstance(reader, _Short) and len(position.entry.state) < _SMALL_STATE
    return work() if quick else await asyncio.to_thread(work)


async def store(
    tx: Transaction, seat: Seat, step: int, checked: Checked, *, commit: bool
) -> StoredList:
    """Store a checked list, and close the step if it was the last. The caller then resolves."""
    game, stored = tx.game, checked.stored
    if not (seat.waiting and step == game.step):
        earlier = await order_lists.of_seat(tx.connection, game.id, step, seat.number)
        if earlier and earlier.committed_at and not commit:
            raise Conflict("your list is committed; take the commit back before saving a draft")
        if earlier and earlier.committed_at and earlier.digest == stored.digest:
            return earlier
    require_to_act(game, seat, step)
    if commit:
        await _refuse_clashes(tx.connection, game, checked)
        stored = _commit(tx, stored)
    await order_lists.put(tx.connection, game.id, step, stored)
    return stored


async def take_back(server: Server, caller: Caller, game_id: str, step: int) -> Receipt:
    async with locked(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = playing_seat(caller, game)
        stored = await order_lists.of_seat(tx.connection, game.id, step, seat.number)
        if await rewind.may_recall(tx, seat, step):
            await rewind.recall(tx, step)
            await audit_log.add(tx, caller, "take_back", step=step)
        else:
            require_to_act(game, seat, step)
            if stored is None:
                raise Conflict("you have committed nothing in this step")
            if stored.committed_at:
                draft = replace(stored, committed_at=None)
                await order_lists.put(tx.connection, game.id, step, draft)
                seat.waiting = True
                # A deadline that passed while it was committed still holds for it.
                game.timeout_at = game.deadline
    assert stored is not None
    return receipt(step, replace(stored, committed_at=None))


async def read(
    server: Server, caller: Caller, game_id: str, step: int, teammate: str | None = None
) -> OwnOrders:
    async with server.db.read() as connection:
        game = visible(caller, await games.load(connection, game_id))
        seat = author = playing_seat(caller, game)
        if step > game.step:
            raise NotFound(f"the game has only reached step {game.step}")
        position = await positions.position_of(server, connection, game)
        rules = position.rules
        if teammate is not None and teammate.casefold() != seat.name.casefold():
            open_step.require_begun(game, seat)
            mates = [game.seats[n] for n in rules.teammates(seat.number) if not seat.out]
            named = [mate for mate in mates if mate.name.casefold() == teammate.casefold()]
            if not named:
                raise NotFound("you have no teammate of that name")
            author = named[0]
        stored = await order_lists.of_seat(connection, game.id, step, author.number)
    if stored is None:
        return OwnOrders(orders=[], committed=False, text=[])
    open_step.require_begun(game, seat)
    orders = codec.load_orders(rules, stored.orders)
    view = position.view(author.number) if step == game.step else None
    return OwnOrders(
        orders=codec.show_orders(rules, orders),
        committed=stored.committed_at is not None,
        text=[] if view is None else [rules.write(view, order) for order in orders],
    )


def require_to_act(game: Game, seat: Seat, step: int) -> None:
    if seat.number not in open_step.require_open(game, step).actors:
        raise Conflict("you are out of this game" if seat.out else "this step isn't yours to play")
    if seat.bot:
        raise Conflict("a bot is playing your seat; ask for it back first")
    open_step.require_begun(game, seat)


def receipt(step: int, stored: StoredList, title: Sequence[tuple[int, str]] = ()) -> Receipt:
    at = stored.committed_at
    return Receipt(
        step=step,
        committed=at is not None,
        digest=stored.digest,
        committed_at=at,
        ignored=[line for _, line in title],
    )


def _commit(change: Change, stored: StoredList) -> StoredList:
    seat = change.game.seats[stored.seat]
    seat.waiting, seat.overdue, seat.misses = False, False, 0
    open_step.close_if_ready(change.game, change.now + resolve.HEAD_START)
    return replace(stored, committed_at=change.now)


async def _commit_at_once(change: Change, checked: Checked) -> StoredList | None:
    """None if it takes the lock: to be set against an earlier commit or a teammate's, say."""
    game, seat = change.game, checked.stored.seat
    if not game.seats[seat].waiting or checked.position.rules.teammates(seat):
        return None
    stored = _commit(change, checked.stored)
    row = order_lists.row_of(game.id, game.step, stored)
    return stored if await save_at_once(change, {tables.order_lists: [row]}) else None


async def _repeat(
    server: Server, game: Game, seat: Seat, step: int, reader: Reader
) -> Receipt | None:
    """The first receipt again, for a client that never got it and sends the same list."""
    async with server.db.read() as connection:
        stored = await order_lists.of_seat(connection, game.id, step, seat.number)
        if stored is None or stored.committed_at is None:
            return None
        then = await views.opening_of(server, connection, game, step)
    try:
        sent = await check(then, seat.number, reader, draft=True)
    except Refusal:
        return None
    return (
        receipt(step, stored, sent.reading.ignored) if sent.stored.digest == stored.digest else None
    )


async def _refuse_clashes(connection: Connection, game: Game, checked: Checked) -> None:
    rules = checked.position.rules
    mates = [n for n in rules.teammates(checked.stored.seat) if not game.seats[n].out]
    if not mates:
        return
    lists = await order_lists.of_step(connection, game.id, game.step)
    committed = {
        mate: codec.load_orders(rules, lists[mate].orders)
        for mate in mates
        if mate in lists and lists[mate].committed_at
    }
    problems: Sequence[Problem] = rules.clashes(checked.view, checked.reading.orders, committed)
    if problems:
        raise Refusal(*map(checked.reading.located, problems))
