"""A seat changing hands."""

from turnpost.service.common import Caller, Conflict, Server, quotas
from turnpost.service.common.access import playing_seat, visible
from turnpost.service.games import audit_log, banks, competing, open_step, webhook_events
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.hosting import host_time, vacancies
from turnpost.store import codes, games, order_lists, outbox, proposals, tokens
from turnpost.store.game import Game, Seat, SeatStatus


def check_hand_over(game: Game, seat: Seat, player_id: str | None) -> None:
    competing.refuse_substitutes(game)
    if game.seat_of(player_id):
        raise Conflict("that player holds a seat in this game already")
    if game.is_leaving(seat):
        raise Conflict(f"{seat.name} is leaving the game")


async def hand_over(tx: Transaction, seat: Seat, player_id: str) -> None:
    """The new player is invited, and the old one shut out at once."""
    game = tx.game
    check_hand_over(game, seat, player_id)
    await proposals.overtake(await tx.connection(), game.id, seat.number)
    if seat.player_id:
        await _shut_out(tx, seat.player_id)
    if seat.seated and seat.mail != "none":
        tx.mail("replaced", [seat], seat=seat.name, offered=seat.vacant)
    if seat.player_id and seat.seated and game.phase:
        seat.former_players = [*(seat.former_players or ()), seat.player_id]
    seat.player_id, seat.status, seat.vacant = player_id, SeatStatus.INVITED, False
    seat.own_extra_seconds, seat.move_since = 0, None
    seat.forget_absence()
    banks.top_up(game, seat)
    host_time.note_new_player(game, seat, tx.now)
    seat.mail, seat.seen_at, seat.missed, seat.mailed_terms = "all", None, None, None
    seat.notice_step = game.step if game.phase else None
    if seat.bot:
        await take_from_bot(tx, seat)
    give_full_clock(tx, seat)


async def welcome(tx: Transaction, seat: Seat) -> None:
    """A player takes up a seat in a game that is under way."""
    give_full_clock(tx, seat)
    seat.notice_step = tx.game.step
    tx.mail("turn", [seat])
    await webhook_events.queue(tx, "your_turn", [seat] if seat.waiting else [])


async def note_declined(tx: Transaction, caller: Caller, seat: Seat) -> None:
    """A substitute has said no, so any member may take the seat."""
    seat.vacant = not seat.out
    line = audit_log.add(tx, caller, "decline", about=seat.number)
    tx.mail("news", [other for other in tx.seated if not other.out], line=line)
    await vacancies.offer(tx, caller)


async def take_from_bot(tx: Transaction, seat: Seat) -> None:
    game, seat.bot = tx.game, False
    if game.phase and not game.closed and seat.number in game.phase.actors:
        stored = await order_lists.of_seat(tx.db, game.id, game.step, seat.number)
        seat.waiting = not (stored and stored.committed_at)


def give_full_clock(tx: Transaction, seat: Seat) -> None:
    game = tx.game
    if game.phase and not game.closed and (seat.waiting or seat.overdue):
        seat.waiting, seat.overdue = seat.number in game.phase.actors, False
        earlier = game.deadline
        open_step.start_clock(game, tx.now, [seat])
        if earlier and game.deadline and earlier > game.deadline:
            open_step.set_deadline(game, earlier, game.paused_at or tx.now)


async def ask_for_substitute(server: Server, caller: Caller, game_id: str, wanted: bool) -> Game:
    """The seat stays the caller's to play until another member takes it."""
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = playing_seat(caller, game)
        player_id = caller.account()
        competing.refuse_substitutes(game)
        if game.phase is None or seat.out:
            raise Conflict("your seat is no longer in play")
        was_vacant, seat.vacant = seat.vacant, wanted
        if wanted and not was_vacant:
            await quotas.charge(server, await tx.connection(), quotas.HOST_ACTS, player_id)
            line = audit_log.add(tx, caller, "ask_substitute")
            tx.mail("news", [other for other in tx.seated if other is not seat], line=line)
            await vacancies.offer(tx, caller)
        elif was_vacant and not wanted:
            audit_log.add(tx, caller, "keep_seat")
    return game


async def _shut_out(tx: Transaction, player_id: str) -> None:
    game, connection = tx.game, await tx.connection()
    if game.host_id == player_id:
        game.host_id = None
    # A mail that is being marked sent locks its seat and then its notice, so this does the same.
    await games.lock_seat(connection, game.id, player_id)
    # The outbox before the codes: a mail that is going out this instant has then stored its own.
    await outbox.withdraw_for_seat(connection, game.id, player_id)
    await codes.cancel_for_seat(connection, game.id, player_id)
    await tokens.revoke_seat_tokens(connection, game.id, player_id)
