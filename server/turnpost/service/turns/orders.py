"""A seat's order list: drafts, commits, and taking a commit back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from typing import IO, Any

from pydantic import Field

from turnpost.engine import Refusal, codec, order_parsing
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Rewind
from turnpost.engine.order_parsing import ParsedOrders
from turnpost.service.common import Caller, Conflict, NotFound, Server
from turnpost.service.common.access import my_game, playing_seat, visible
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.games import audit_log, banks, open_step, positions, presence, runner
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Transaction, change, transaction
from turnpost.service.judging import checks
from turnpost.service.turns import advance, drafts, resolve, rewind
from turnpost.store import codes, game_files, order_lists
from turnpost.store.game import Game, Pending, Seat
from turnpost.store.game_writer import Stale
from turnpost.store.order_lists import StoredList

SHORT_LIST = 50

Reader = Callable[[Rules, Any], ParsedOrders]
"""Reads what was sent, given the rules and the seat's view."""


class Receipt(ResponseModel):
    step: int
    committed: bool
    digest: str
    """Of the list, or of the file."""
    committed_at: datetime | None
    ignored: list[str] = Field(default_factory=list)
    """Lines that were taken for a title or for chat."""
    answer: str = ""
    """What the game's judge says of the orders, if it has one."""


class OwnOrders(ResponseModel):
    orders: list[dict[str, Any]]
    committed: bool
    text: list[str]
    """The same orders as lines of text, while their step is open."""
    version: str
    """To send with the list that replaces this one. It is the receipt's `digest`, or `none`."""
    played: bool = False
    """Its step is over, and this list was played in it, whether committed or as a draft."""


@dataclass(frozen=True)
class Checked:
    """A list that the rules accept."""

    position: Position
    view: Any
    parsed: ParsedOrders
    stored: StoredList
    answer: str = ""


async def submit(
    server: Server,
    caller: Caller,
    game: Game | None,
    step: int,
    sent: str | list[Any],
    *,
    commit: bool = True,
    save_as: str | None = None,
    dry_run: bool = False,
    version: str | None = None,
) -> Receipt:
    """Replace the seat's list with one in text or JSON. The receipt comes once it is stored.

    `game` has just been read. With a `version`, only the list of that version is replaced.
    """

    def reader(rules: Rules, view: Any) -> ParsedOrders:
        if isinstance(sent, str):
            return order_parsing.read_text(rules, view, sent)
        return order_parsing.read_json(rules, sent)

    game = visible(caller, game)
    seat = playing_seat(caller, game)
    position = await positions.latest(server, game)
    # Whoever makes a first move without having looked has only mail to show them its result.
    if seat.seen_at or position.entry.acted[seat.number]:
        await presence.note(server, game, seat)
    try:
        require_to_act(game, seat, step)
        checked = await check(server, position, seat.number, reader, not commit, len(sent))
        if commit or dry_run:
            checked = await ask_judge(server, game, checked)
    except (Conflict, Refusal):
        # A list that was committed may have turned bad since, by another seat's leaving.
        if commit and (repeat := await _repeat(server, game, seat, step, reader)):
            return repeat
        raise
    if game.phase and len(game.phase.actors) == 1:
        checked = replace(checked, stored=replace(checked.stored, save_as=save_as))
    if dry_run:
        await _refuse_clashes(server, checked, await _teammates_lists(server, game, checked))
        return receipt(step, checked.stored, checked.parsed.ignored, checked.answer)

    async def put(tx: Transaction) -> tuple[StoredList, bool]:
        if version is not None:
            await drafts.require_version(tx, step, checked.stored, version)
        return await store(tx, playing_seat(caller, tx.game), step, checked, commit=commit)

    game, (stored, is_new) = await change(server, game, put)
    if is_new and game.closed:
        await resolve.catch_up_briefly(server, game)
    return receipt(step, stored, checked.parsed.ignored, checked.answer)


async def check(
    server: Server,
    position: Position,
    seat: int,
    reader: Reader,
    draft: bool = False,
    length: float = inf,
) -> Checked:
    def work() -> Checked:
        rules, view = position.rules, position.view(seat)
        read = reader(rules, view)
        if problems := order_parsing.problems_with(rules, view, read, draft=draft):
            raise Refusal(*problems)
        digest = codec.orders_digest(rules, read.orders)
        stored = StoredList(seat, codec.dump_orders(rules, read.orders), digest, None)
        return Checked(position, view, read, stored)

    # Handing a short list to a thread would take longer than checking it.
    quick = length <= SHORT_LIST and position.size * 10 < position.rules.quick_below
    return work() if quick else await runner.in_place(server, work)


async def ask_judge(
    server: Server, game: Game, checked: Checked, upload: IO[bytes] | None = None
) -> Checked:
    """With the answer of the game's judge, if it has one. `upload` is the list's file."""
    seat, sent = checked.stored.seat, checked.parsed.orders
    answer = await checks.answer(server, game, seat, sent, upload)
    return replace(checked, answer=answer) if answer else checked


async def store(
    tx: Transaction, seat: Seat, step: int, checked: Checked, *, commit: bool
) -> tuple[StoredList, bool]:
    """Store a checked list, and close the step if it was the last. Says whether it is new."""
    game, stored = tx.game, checked.stored
    if not (seat.waiting and step == game.step):
        earlier = await order_lists.of_seat(tx.db, game.id, step, seat.number)
        if earlier and earlier.committed_at and not commit:
            raise Conflict("your list is committed; take the commit back before saving a draft")
        if earlier and earlier.committed_at and earlier.orders == stored.orders:
            return earlier, False
    require_to_act(game, seat, step)
    if commit:
        if theirs := await _teammates_lists(tx.server, game, checked):
            await _refuse_clashes(tx.server, checked, theirs)
            # A commit that replaces another leaves the game's version as it is.
            await tx.connection()
            if theirs != await _teammates_lists(tx.server, game, checked):
                raise Stale
        # A reply counts from when it reached the mailbox, however long it took to be read.
        sent_at = stored.committed_at or tx.now
        stored = replace(stored, committed_at=sent_at)
        await banks.stop(tx.server, game, seat, sent_at)
        seat.waiting = seat.overdue = False
        seat.forget_absence()
        open_step.close_if_ready(game)
        advance.take_lease(tx)
    if game.phase and game.phase.takes_file:
        # An earlier upload went with the list that this replaces.
        await game_files.remove_upload(tx, step, seat.number)
    order_lists.put(tx, step, stored)
    return stored, True


async def take_back(server: Server, caller: Caller, game_id: str, step: int) -> Receipt:
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = playing_seat(caller, game)
        stored = await order_lists.of_seat(tx.db, game.id, step, seat.number)
        if await rewind.may_recall(tx, seat, step):
            banks.require_time_to_take_back(game, seat, is_played=True)
            line = audit_log.line_of(game, caller, "take_back", step=step)
            advance.record(tx, Pending(Rewind(step, taken_back_by=seat.number), line))
        else:
            require_to_act(game, seat, step)
            if stored is None:
                raise Conflict("you have committed nothing for this move")
            if stored.committed_at:
                banks.require_time_to_take_back(game, seat, is_played=False)
                connection = await tx.connection()
                await codes.spend_lapsed_links(connection, seat.player_id, game.id, tx.now)
                await uncommit(tx, step, stored)
                # A list that is taken back doesn't end the seat's silence.
                seat.waiting, seat.awaited_since = True, seat.move_since
                # A deadline that passed while it was committed still holds for it.
                game.timeout_at = game.deadline
    await resolve.wait_for_result(tx)
    assert stored is not None
    return receipt(step, replace(stored, committed_at=None))


async def uncommit(tx: Transaction, step: int, stored: StoredList) -> None:
    if tx.game.phase and tx.game.phase.takes_file:
        # As a draft it would be played at the deadline, and no page can edit one that has a file.
        await order_lists.remove(tx, step, stored.seat)
        await game_files.remove_upload(tx, step, stored.seat)
    else:
        order_lists.put(tx, step, replace(stored, committed_at=None))


async def read(
    server: Server, caller: Caller, game_id: str, step: int, teammate: str | None = None
) -> OwnOrders:
    game = await my_game(server, caller, game_id)
    seat = author = playing_seat(caller, game)
    if step > game.step:
        raise NotFound("the game hasn't reached that move")
    position = await positions.latest(server, game)
    rules = position.rules
    if teammate is not None and teammate.casefold() != seat.name.casefold():
        open_step.require_begun(game, seat)
        if seat.out:
            raise NotFound("you are out of this game, so your team's orders aren't shown")
        mates = [game.seats[n] for n in rules.teammates(seat.number)]
        named = [mate for mate in mates if mate.name.casefold() == teammate.casefold()]
        if not named:
            raise NotFound("you have no teammate of that name")
        author = named[0]
    stored = await order_lists.of_seat(server.db, game.id, step, author.number)
    if stored is None:
        return OwnOrders(orders=[], committed=False, text=[], version=drafts.version_of(None))
    open_step.require_begun(game, seat)
    played = await drafts.was_played(server, game, step, author.number)

    def work() -> OwnOrders:
        orders = codec.load_orders(rules, stored.orders)
        view = position.view(author.number) if step == game.step else None
        return OwnOrders(
            orders=codec.show_orders(rules, orders),
            committed=stored.committed_at is not None,
            text=[] if view is None else [rules.write(view, order) for order in orders],
            version=drafts.version_of(stored),
            played=played,
        )

    return await runner.in_place(server, work)


def require_to_act(game: Game, seat: Seat, step: int) -> None:
    if seat.number not in open_step.require_open(game, step).actors:
        raise Conflict("you are out of this game" if seat.out else "this move isn't yours to play")
    if game.is_leaving(seat):
        raise Conflict("you are leaving this game")
    if seat.bot:
        raise Conflict("a bot is playing your seat; ask for it back first")
    open_step.require_begun(game, seat)


def receipt(
    step: int, stored: StoredList, title: Sequence[tuple[int, str]] = (), answer: str = ""
) -> Receipt:
    at = stored.committed_at
    return Receipt(
        step=step,
        committed=at is not None,
        digest=stored.digest,
        committed_at=at,
        ignored=[line for _, line in title],
        answer=answer,
    )


async def _repeat(
    server: Server, game: Game, seat: Seat, step: int, reader: Reader
) -> Receipt | None:
    """The first receipt again, for a client that never got it and sends the same list."""
    stored = await order_lists.of_seat(server.db, game.id, step, seat.number)
    if stored is None or stored.committed_at is None:
        return None
    then = await positions.opening(server, game, step)
    try:
        sent = await check(server, then, seat.number, reader, draft=True)
    except Refusal:
        return None
    same = sent.stored.digest == stored.digest
    return receipt(step, stored, sent.parsed.ignored) if same else None


async def _teammates_lists(server: Server, game: Game, checked: Checked) -> list[StoredList]:
    """Those that are committed."""
    mates = checked.position.rules.teammates(checked.stored.seat)
    lists = await order_lists.of_step(server.db, game.id, game.step) if mates else {}
    return [
        lists[n] for n in mates if n in lists and lists[n].committed_at and not game.seats[n].out
    ]


async def _refuse_clashes(server: Server, checked: Checked, theirs: list[StoredList]) -> None:
    rules, read = checked.position.rules, checked.parsed
    committed = {one.seat: codec.load_orders(rules, one.orders) for one in theirs}
    if problems := await runner.in_place(
        server, rules.clashes, checked.view, read.orders, committed
    ):
        raise Refusal(*map(read.located, problems))
