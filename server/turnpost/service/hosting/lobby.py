"""Before a game starts: joining, declining, starting without someone, cancelling."""

from sqlalchemy import delete, select, update

from turnpost.engine import GameOver, codec, setup
from turnpost.service.common import quotas
from turnpost.service.common.access import Caller, my_seat, visible
from turnpost.service.common.errors import Conflict, Forbidden
from turnpost.service.common.server import Server
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, locked
from turnpost.service.hosting import substitutes
from turnpost.service.turns import advance
from turnpost.store import tables
from turnpost.store.games import Game, GameStatus, Seat, SeatStatus


async def join(server: Server, caller: Caller, game_id: str, name: str | None = None) -> Game:
    """Accept an invitation or, without one, take a vacant seat: the one called `name`, or any."""
    async with locked(server, game_id) as tx:
        game = tx.game
        vacant = [seat for seat in game.seats if seat.vacant]
        if vacant and not (game.seat_of(caller.player_id) or caller.only_game):
            await _take(tx, caller, vacant, name)
        await accept(tx, my_seat(caller, visible(caller, game)))
    return game


async def accept(tx: Transaction, seat: Seat) -> None:
    game = tx.game
    if seat.seated:
        return
    if game.status == GameStatus.FINISHED:
        raise Conflict("the game is over")
    seat.status = SeatStatus.JOINED
    if game.status == GameStatus.LOBBY:
        await start_if_full(tx)
    else:
        await substitutes.welcome(tx, seat)


async def start_if_full(tx: Transaction) -> None:
    if all(seat.seated for seat in tx.game.seats):
        await advance.start(tx)


async def decline(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = my_seat(caller, game)
        if game.status == GameStatus.FINISHED or (game.status != GameStatus.LOBBY and seat.seated):
            raise Conflict("the game has started; surrender, or ask for a substitute")
        if seat.status != SeatStatus.DECLINED:
            seat.status = SeatStatus.DECLINED
            host = [other for other in tx.seated if other.player_id == game.host_id]
            pair = f"{caller.player_id} {game.host_id}"
            if await quotas.allows(server, tx.connection, quotas.DECLINES, pair):
                tx.mail("declined", host, player=caller.player_id)
    return game


async def start_without_absentees(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as tx:
        game = _hosted_lobby(caller, tx.game)
        # Options know seats by number, so they go out by name and come back renumbered.
        before = await tx.rules()
        written = before.options.model_dump(mode="json", context=before.names)
        await _drop_absentees(tx)
        rule_set, seats = type(before), game.seat_infos
        setup.check_seats(rule_set, seats)
        options = codec.read_options(rule_set, written, seats)
        rules = setup.settled(rule_set, options, seats, before.material)
        open_step.check_clock(rules, open_step.clock_of(game))
        game.options = rules.options.model_dump_json()
        await audit_log.add(tx, caller, "start")
        await advance.start(tx)
    return game


async def cancel(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as tx:
        game = _hosted_lobby(caller, tx.game)
        game.set_phase(GameOver(0, (), "cancelled"))
        line = await audit_log.add(tx, caller, "cancel")
        tx.mail("news", [s for s in tx.seated if s.player_id != caller.player_id], line=line)
        await advance.finish(tx)
    return game


async def _take(tx: Transaction, caller: Caller, vacant: list[Seat], name: str | None) -> None:
    fitting = [seat for seat in vacant if name is None or seat.name.casefold() == name.casefold()]
    if not fitting:
        raise Conflict(f"the vacant seats are {', '.join(seat.name for seat in vacant)}")
    former, under_way = fitting[0].player_id, tx.game.status != GameStatus.LOBBY
    # They would know another seat's secrets, and two of them could pass a full clock to and fro.
    handovers = await audit_log.lines_of(tx, "substitute", "replace")
    if caller.account() in {line.data.get("former") for line in handovers}:
        raise Forbidden("you have left this game; to come back takes the admin or the seats")
    await substitutes.hand_over(tx, fitting[0], caller.account())
    if under_way:
        line = await audit_log.add(tx, caller, "substitute", former=former)
        tx.mail("news", tx.seated, line=line)


async def _drop_absentees(tx: Transaction) -> None:
    game, outbox = tx.game, tables.outbox.c
    game.seats = tx.seated
    await _renumber_log(tx, {seat.number: number for number, seat in enumerate(game.seats)})
    for number, seat in enumerate(game.seats):
        seat.number = number
    # These know seats by their old numbers too.
    news = outbox.game_id == game.id, outbox.kind == "news"
    await tx.connection.execute(delete(tables.outbox).where(*news))


async def _renumber_log(tx: Transaction, numbers: dict[int | None, int]) -> None:
    """Lines about a seat that is dropped go with it."""
    log, connection = tables.log.c, tx.connection
    for line in await connection.execute(select(tables.log).where(log.game_id == tx.game.id)):
        about, this = line.data.get("about"), log.id == line.id
        if {about, line.seat} - {None, *numbers}:
            await connection.execute(delete(tables.log).where(this))
        else:
            moved = {
                "seat": numbers.get(line.seat),
                "data": {**line.data, "about": numbers.get(about)},
            }
            await connection.execute(update(tables.log).where(this).values(moved))


def _hosted_lobby(caller: Caller, game: Game) -> Game:
    if not (caller.admin or caller.hosts(visible(caller, game))):
        raise Forbidden("only the host or the admin may do that")
    if game.status != GameStatus.LOBBY:
        raise Conflict("the game has left the lobby")
    return game
