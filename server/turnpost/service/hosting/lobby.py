"""Before a game starts: joining, declining, starting without someone, cancelling."""

from turnpost.engine import GameOver, SeatInfo, setup
from turnpost.service.common import Caller, Conflict, Forbidden, Server, quotas
from turnpost.service.common.access import my_game, my_seat, visible
from turnpost.service.games import audit_log, open_step, positions, runner
from turnpost.service.games.transaction import Transaction, change, transaction
from turnpost.service.hosting import host_time, substitutes, vacancies
from turnpost.service.judging import installed
from turnpost.service.turns import advance, resolve
from turnpost.store import log, outbox
from turnpost.store.game import Game, GameStatus, Seat, SeatStatus
from turnpost.store.outbox import Notice


async def join(server: Server, caller: Caller, game_id: str, name: str | None = None) -> Game:
    """Accept an invitation or, without one, take a vacant seat: the one called `name`, or any."""
    async with transaction(server, game_id) as tx:
        game = tx.game
        vacant = [seat for seat in game.seats if seat.vacant]
        if vacant and not (game.seat_of(caller.player_id) or caller.only_game):
            await _take(tx, caller, vacant, name)
        await accept(tx, my_seat(caller, visible(caller, game)))
    return await resolve.wait_for_result(tx)


async def accept(tx: Transaction, seat: Seat) -> None:
    game = tx.game
    if seat.seated:
        return
    if game.status == GameStatus.FINISHED:
        raise Conflict("the game is over")
    seat.status, seat.vacant = SeatStatus.JOINED, False
    if game.status == GameStatus.LOBBY:
        advance.take_lease(tx)  # The last to join sets the game up.
    else:
        await substitutes.welcome(tx, seat)


async def decline(server: Server, caller: Caller, game_id: str) -> Game:
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = my_seat(caller, game)
        if game.competition_id:
            raise Conflict("a competition's game can't be declined; surrender, or withdraw")
        if game.status == GameStatus.FINISHED or (game.status != GameStatus.LOBBY and seat.seated):
            raise Conflict("the game has started; surrender, or ask for a substitute")
        if game.phase and seat.status != SeatStatus.DECLINED:
            seat.status = SeatStatus.DECLINED
            await substitutes.note_declined(tx, caller, seat)
        elif seat.status != SeatStatus.DECLINED:
            seat.status = SeatStatus.DECLINED
            pair = f"{caller.player_id} {game.host_id}"
            tell = game.host_id not in {None, caller.player_id}
            if tell and await quotas.allows(server, await tx.connection(), quotas.DECLINES, pair):
                who = {"player": caller.player_id}
                tx.notices.append(Notice("declined", game.host_id, game.id, game.step, who))
    return game


async def start_without_absentees(server: Server, caller: Caller, game_id: str) -> Game:
    async def start(tx: Transaction) -> None:
        game = _hosted_lobby(caller, tx.game)
        before = await positions.rules_of(server, game)
        seats = [SeatInfo(seat.name, seat.team) for seat in tx.seated]
        rules = await runner.in_place(server, setup.for_other_seats, before, seats)
        rules = await installed.settled(server, rules)
        open_step.check_clock(rules, open_step.clock_of(game))
        game.options = rules.options.model_dump_json()
        await _drop_absentees(tx)
        audit_log.add(tx, caller, "start")
        advance.take_lease(tx)

    game, _ = await change(server, await my_game(server, caller, game_id), start)
    return await resolve.catch_up(server, game, step=False)


async def cancel(server: Server, caller: Caller, game_id: str) -> Game:
    async with transaction(server, game_id) as tx:
        game = _hosted_lobby(caller, tx.game)
        game.set_phase(GameOver(0, (), "cancelled"))
        line = audit_log.add(tx, caller, "cancel")
        tx.mail("news", [s for s in tx.seated if s.player_id != caller.player_id], line=line)
        await advance.finish(tx)
    return game


async def _take(tx: Transaction, caller: Caller, vacant: list[Seat], name: str | None) -> None:
    fitting = [seat for seat in vacant if name is None or seat.name.casefold() == name.casefold()]
    if not fitting:
        raise Conflict(f"the vacant seats are {', '.join(seat.name for seat in vacant)}")
    # They would know another seat's secrets, and two of them could pass a full clock to and fro.
    if vacancies.has_left(tx.game, caller.account()):
        raise Forbidden("you have left this game; to come back takes the admin or the seats")
    if caller.hosts(tx.game) and host_time.used(tx.game, tx.now) > host_time.ALLOWANCE:
        raise Forbidden(
            f"you have paused or extended this game by more than {host_time.ALLOWANCE.days} days, "
            "so to play in it takes the admin or the seats"
        )
    await substitutes.hand_over(tx, fitting[0], caller.account())
    if tx.game.status != GameStatus.LOBBY:
        line = audit_log.add(tx, caller, "substitute")
        tx.mail("news", tx.seated, line=line)


async def _drop_absentees(tx: Transaction) -> None:
    game = tx.game
    game.seats = tx.seated
    await _renumber_log(tx, {seat.number: number for number, seat in enumerate(game.seats)})
    for number, seat in enumerate(game.seats):
        seat.number = number
    # These know seats by their old numbers too.
    await outbox.remove(await tx.connection(), game.id, "news")


async def _renumber_log(tx: Transaction, numbers: dict[int | None, int]) -> None:
    """Lines about a seat that is dropped go with it."""
    connection = await tx.connection()
    for line in await log.of_game(connection, tx.game.id):
        about = line.data.get("about")
        if {about, line.seat} - {None, *numbers}:
            await log.remove(connection, line.id)
        else:
            seat, data = numbers.get(line.seat), {**line.data, "about": numbers.get(about)}
            await log.change(connection, line.id, seat, data)


def _hosted_lobby(caller: Caller, game: Game) -> Game:
    if not (caller.admin or caller.hosts(visible(caller, game))):
        raise Forbidden("only the host or the admin may do that")
    if game.status != GameStatus.LOBBY:
        raise Conflict("the game has left the lobby")
    return game
