"""Doing what a reply asks, in one transaction with its receipt and with marking it done."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from turnpost.engine import Gate, Refusal
from turnpost.engine.inputs import Begin
from turnpost.service.common import Denied, NotFound, Server
from turnpost.service.common.access import my_seat
from turnpost.service.games import open_step
from turnpost.service.games.transaction import Transaction, change, transaction
from turnpost.service.hosting import lobby
from turnpost.service.inbox import acknowledge, mailed_messages, table_commands
from turnpost.service.inbox.begin_first import begin_first
from turnpost.service.inbox.order_reply import Move
from turnpost.service.inbox.sender import Reply
from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome, Verdict
from turnpost.service.players import addresses, mailed_codes
from turnpost.service.turns import begin_and_surrender, resolve
from turnpost.store import codes, entries, games, inbox
from turnpost.store.codes import Purpose
from turnpost.store.game import Game, Seat
from turnpost.store.inbox import State

Act = Callable[[Transaction, Seat], Awaitable[ReplyOutcome]]


class AlreadyHandled(Exception):
    """Another process has dealt with the message meanwhile."""


async def answer(server: Server, reply: Reply) -> None:
    reply = replace(reply, game=await resolve.catch_up_briefly(server, reply.game))
    if reply.from_its_player and (seat := reply.game.seat_of(reply.player.id)):
        reply = await table_commands.obey(server, reply, seat)
    with suppress(AlreadyHandled):
        game = await _choose_and_act(server, reply)
        await resolve.catch_up_briefly(server, game)


async def _choose_and_act(server: Server, reply: Reply) -> Game:
    game, seat = reply.game, reply.game.seat_of(reply.player.id)
    step = await _step_meant(server, reply)
    if seat is None or not reply.from_its_player:
        warning = ReplyOutcome("wrong_sender", step, cause=reply.incoming.sender or "")
        return await _tell(server, reply, warning)
    if _confirms_surrender(server, reply):
        return await _try(server, reply, step, partial(_surrender, reply))
    if reply.says("join") and (step == 0 or not seat.seated):
        return await _join(server, reply, step)
    if not seat.seated:
        return await _tell(server, reply, ReplyOutcome("not_joined", 0))
    if reply.says("begin") and open_step.must_begin(game, seat) and max(step, 1) == game.step:
        return await _begin_and_play(server, reply, seat)
    if game.phase is None or step != game.step:
        return await _tell(server, reply, ReplyOutcome("closed", step))
    return await _play(server, reply, seat)


async def _begin_and_play(server: Server, reply: Reply, seat: Seat) -> Game:
    """Behind a timer, orders that came with `begin` would have taken no time, so none count."""
    step, phase = reply.game.step, reply.game.phase
    if phase and phase.gate is Gate.TURN:
        if (game := await begin_first(server, reply)) is None:
            return reply.game
        if await _has_just_begun(server, game, reply, step):
            seat = game.seats[seat.number]
            reply = await mailed_messages.check_again(server, replace(reply, game=game), seat)
            return await _play(server, reply, seat, True)
    return await _try(server, reply, step, partial(_begin, reply, step))


async def _play(server: Server, reply: Reply, seat: Seat, began: bool = False) -> Game:
    move = Move(server, reply, seat, began)
    try:
        await move.prepare()
        return await _commit(server, reply, move.store)
    except (Refusal, Denied) as error:
        return await _tell(server, reply, move.refused(error))
    finally:
        await move.discard_unpublished()


async def _step_meant(server: Server, reply: Reply) -> int:
    """Where beginning uses up a step, the mail that asked for it serves for the next one too."""
    return reply.step + await _has_just_begun(server, reply.game, reply, reply.step)


async def _has_just_begun(server: Server, game: Game, reply: Reply, step: int) -> bool:
    """Whether the sender's beginning in that step opened the one that the game is at."""
    opening = game.step == step + 1 and await entries.opening(server.db, game.id, game.step)
    began = opening.input if opening else None
    return isinstance(began, Begin) and game.seats[began.seat].player_id == reply.player.id


def _confirms_surrender(server: Server, reply: Reply) -> bool:
    asked = reply.code.purpose == Purpose.SURRENDER and reply.code.usable(server.now())
    return asked and any(map(reply.says, ("surrender", "confirm", "yes")))


async def _surrender(reply: Reply, tx: Transaction, seat: Seat) -> ReplyOutcome:
    await mailed_codes.use(
        await tx.connection(), reply.incoming.token or "", tx.now, Purpose.SURRENDER
    )
    begin_and_surrender.give_up(tx, seat)
    return ReplyOutcome("surrendered", reply.step)


async def _join(server: Server, reply: Reply, step: int) -> Game:
    seat = reply.game.seat_of(reply.player.id)
    verdict: Verdict = "joined_before" if seat and seat.seated else "joined"

    async def join(tx: Transaction, seat: Seat) -> ReplyOutcome:
        await lobby.accept(tx, seat)
        if reply.says("begin") and tx.game.step == 1 and open_step.must_begin(tx.game, seat):
            return await _begin(reply, 1, tx, seat)
        return ReplyOutcome(verdict, 0, ignored=acknowledge.brief(reply.incoming.lines))

    if reply.says("begin"):
        # There is nothing to begin until the game is set up. Joining twice does no harm.
        with suppress(Denied):
            async with transaction(server, reply.game.id) as tx:
                await lobby.accept(tx, my_seat(reply.caller, tx.game))
            reply = replace(reply, game=await resolve.catch_up_briefly(server, tx.game))
    return await _try(server, reply, step, join)


async def _begin(reply: Reply, step: int, tx: Transaction, seat: Seat) -> ReplyOutcome:
    takes_a_step = open_step.require_open(tx.game, step).gate is Gate.TURN
    begin_and_surrender.pass_gate(tx, seat)
    ignored = acknowledge.brief(reply.incoming.lines)
    return ReplyOutcome("begun", step, ignored=ignored, alone=takes_a_step)


async def _try(server: Server, reply: Reply, step: int, act: Act) -> Game:
    try:
        return await _commit(server, reply, act)
    except Denied as error:
        return await _tell(server, reply, ReplyOutcome("not_now", step, cause=str(error)))


async def _tell(server: Server, reply: Reply, receipt: ReplyOutcome) -> Game:
    receipt = await table_commands.reword(server, reply, receipt)

    async def change_nothing(tx: Transaction, seat: Seat) -> ReplyOutcome:
        return receipt

    return await _commit(server, reply, change_nothing)


async def _commit(server: Server, reply: Reply, act: Act) -> Game:
    async def act_and_record(tx: Transaction) -> None:
        seat = my_seat(reply.caller, tx.game)
        await _record(tx, reply, seat, await act(tx, seat))

    with suppress(NotFound):
        # What was read when the message came up may be too old to refuse it by.
        game = await games.get(server.db, reply.game.id) or reply.game
        return (await change(server, game, act_and_record))[0]
    async with server.db.write() as connection:
        await inbox.mark(connection, reply.message.id, State.DONE, "ignored: the seat is gone")
    raise AlreadyHandled


async def _record(tx: Transaction, reply: Reply, seat: Seat, receipt: ReplyOutcome) -> None:
    server, connection = tx.server, await tx.connection()
    done = State.DONE, receipt.verdict
    if not await inbox.mark(connection, reply.message.id, *done, message_key=reply.key):
        raise AlreadyHandled
    if reply.from_its_player:
        seat.seen_at = None  # They play by mail, so no mail is to wait for them to leave a page.
        await codes.spend_links_beside(connection, reply.code, tx.now)
        in_play = tx.game.phase is not None and seat.seated and not seat.out
        in_play = in_play and receipt.verdict != "surrendered"
        receipt = replace(receipt, asks_surrender=in_play and reply.says("surrender"))
        receipt = await table_commands.finish(tx, reply, receipt)
        if reply.player.mail_problem:
            # They write from it, so it is worth another try.
            await addresses.clear_mail_problem(server, connection, reply.player.id)
    await acknowledge.queue(server, connection, reply, receipt)
