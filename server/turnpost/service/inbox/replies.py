"""Doing what a reply asks, in one transaction with its receipt and with marking it done."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from turnpost.engine import Refusal
from turnpost.engine.inputs import Begin
from turnpost.service import addresses, codes, lobby, playing, resolving, waiting
from turnpost.service.codes import Purpose
from turnpost.service.errors import Denied, NotFound
from turnpost.service.inbox import receipts
from turnpost.service.inbox.moves import Move
from turnpost.service.inbox.reply import Reply
from turnpost.service.letters.verdicts import Receipt
from turnpost.service.locking import Locked, locked
from turnpost.service.server import Server
from turnpost.store import entries, inbox
from turnpost.store.games import Game, Seat
from turnpost.store.inbox import State

Act = Callable[[Locked, Seat], Awaitable[Receipt]]


class Settled(Exception):
    """Another process has dealt with the message meanwhile."""


async def answer(server: Server, reply: Reply) -> None:
    reply = replace(reply, game=await resolving.resolve_if_closed(server, reply.game))
    with suppress(Settled):
        game = await _choose_and_act(server, reply)
        await resolving.resolve_soon(server, game)


async def _choose_and_act(server: Server, reply: Reply) -> Game:
    game, seat = reply.game, reply.game.seat_of(reply.player.id)
    step = await _step_meant(server, reply)
    if seat is None or not reply.from_its_player:
        return await _tell(
            server, reply, Receipt("stranger", step, cause=reply.incoming.sender or "")
        )
    if _confirms_surrender(server, reply):
        return await _try(server, reply, step, partial(_surrender, reply))
    if reply.says("join") and (step == 0 or not seat.seated):
        return await _try(server, reply, step, partial(_join, reply))
    if not seat.seated:
        return await _tell(server, reply, Receipt("not_joined", 0))
    if reply.says("begin") and waiting.must_begin(game, seat) and max(step, 1) == game.step:
        return await _try(server, reply, game.step, partial(_begin, reply, game.step))
    if game.phase is None or step != game.step:
        return await _tell(server, reply, Receipt("closed", step))
    return await _play(server, reply, seat)


async def _play(server: Server, reply: Reply, seat: Seat) -> Game:
    move = Move(server, reply, seat)
    try:
        await move.prepare()
        return await _commit(server, reply, move.store)
    except (Refusal, Denied) as error:
        return await _tell(server, reply, move.refused(error))
    finally:
        await move.discard_unpublished()


async def _step_meant(server: Server, reply: Reply) -> int:
    """Where beginning uses up a step, the mail that asked for it serves for the next one too."""
    game = reply.game
    if game.step == reply.step + 1:
        async with server.db.read() as connection:
            opening = await entries.opening(connection, game.id, game.step)
        began = opening.input if opening else None
        if isinstance(began, Begin) and game.seats[began.seat].player_id == reply.player.id:
            return game.step
    return reply.step


def _confirms_surrender(server: Server, reply: Reply) -> bool:
    asked = reply.code.purpose == Purpose.SURRENDER and reply.code.usable(server.now())
    return asked and any(map(reply.says, ("surrender", "confirm", "yes")))


async def _surrender(reply: Reply, held: Locked, seat: Seat) -> Receipt:
    await codes.use(held.connection, reply.incoming.token or "", held.now, Purpose.SURRENDER)
    await playing.give_up(held, seat)
    return Receipt("surrendered", reply.step)


async def _join(reply: Reply, held: Locked, seat: Seat) -> Receipt:
    if seat.seated:
        joined = Receipt("joined_before", 0)
    else:
        await lobby.accept(held, seat)
        joined = Receipt("joined", 0)
    if reply.says("begin") and held.game.step == 1 and waiting.must_begin(held.game, seat):
        return await _begin(reply, 1, held, seat)
    return replace(joined, ignored=receipts.brief(reply.incoming.lines))


async def _begin(reply: Reply, step: int, held: Locked, seat: Seat) -> Receipt:
    waiting.require_open(held.game, step)
    await playing.pass_gate(held, seat)
    # The receipt shows the position, so the seat needs no turn mail as well.
    held.notices = [n for n in held.notices if (n.kind, n.player_id) != ("turn", seat.player_id)]
    return Receipt("begun", held.game.step, ignored=receipts.brief(reply.incoming.lines))


async def _try(server: Server, reply: Reply, step: int, act: Act) -> Game:
    try:
        return await _commit(server, reply, act)
    except Denied as error:
        return await _tell(server, reply, Receipt("not_now", step, cause=str(error)))


async def _tell(server: Server, reply: Reply, receipt: Receipt) -> Game:
    async def change_nothing(held: Locked, seat: Seat) -> Receipt:
        return receipt

    return await _commit(server, reply, change_nothing)


async def _commit(server: Server, reply: Reply, act: Act) -> Game:
    with suppress(NotFound):
        async with locked(server, reply.game.id) as held:
            seat = held.game.seat_of(reply.player.id)
            if seat is None:
                raise NotFound("the seat has changed hands")
            await _record(held, reply, seat, await act(held, seat))
        return held.game
    async with server.db.write() as connection:
        await inbox.settle(connection, reply.message.id, State.DONE, "ignored: the seat is gone")
    raise Settled


async def _record(held: Locked, reply: Reply, seat: Seat, receipt: Receipt) -> None:
    server, connection = held.server, held.connection
    done = State.DONE, receipt.verdict
    if not await inbox.settle(connection, reply.message.id, *done, message_key=reply.key):
        raise Settled
    if reply.from_its_player:
        in_play = held.game.phase is not None and seat.seated and not seat.out
        receipt = replace(receipt, asks_surrender=in_play and reply.says("surrender"))
        if reply.player.mail_problem:
            # They write from it, so it is worth another try.
            await addresses.mend(server, connection, reply.player.id)
    await receipts.queue(server, connection, reply, receipt)
