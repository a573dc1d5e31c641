"""Before a game starts: joining, declining, starting without someone, cancelling."""

from sqlalchemy import delete, select, update

from turnpost.engine import GameOver, codec, making
from turnpost.service import game_log, quotas, seating, steps, waiting
from turnpost.service.access import Caller, my_seat, visible
from turnpost.service.errors import Conflict, Forbidden
from turnpost.service.locking import Locked, locked
from turnpost.service.server import Server
from turnpost.store import tables
from turnpost.store.games import Game, Seat, SeatStatus, Status


async def join(server: Server, caller: Caller, game_id: str, name: str | None = None) -> Game:
    """Accept an invitation or, without one, take a vacant seat: the one called `name`, or any."""
    async with locked(server, game_id) as held:
        game = held.game
        vacant = [seat for seat in game.seats if seat.vacant]
        if vacant and not (game.seat_of(caller.player_id) or caller.only_game):
            await _take(held, caller, vacant, name)
        await accept(held, my_seat(caller, visible(caller, game)))
    return game


async def accept(held: Locked, seat: Seat) -> None:
    game = held.game
    if seat.seated:
        return
    if game.status == Status.FINISHED:
        raise Conflict("the game is over")
    seat.status = SeatStatus.JOINED
    if game.status == Status.LOBBY:
        await start_if_full(held)
    else:
        await seating.welcome(held, seat)


async def start_if_full(held: Locked) -> None:
    if all(seat.seated for seat in held.game.seats):
        await steps.start(held)


async def decline(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as held:
        game = visible(caller, held.game)
        seat = my_seat(caller, game)
        if game.status == Status.FINISHED or (game.status != Status.LOBBY and seat.seated):
            raise Conflict("the game has started; surrender, or ask for a substitute")
        if seat.status != SeatStatus.DECLINED:
            seat.status = SeatStatus.DECLINED
            host = [other for other in held.seated if other.player_id == game.host_id]
            pair = f"{caller.player_id} {game.host_id}"
            if await quotas.allows(server, held.connection, quotas.DECLINES, pair):
                held.mail("declined", host, player=caller.player_id)
    return game


async def start_without_absentees(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as held:
        game = _hosted_lobby(caller, held.game)
        # Options know seats by number, so they go out by name and come back renumbered.
        before = await held.rules()
        written = before.options.model_dump(mode="json", context=before.names)
        await _drop_absentees(held)
        rule_set, seats = type(before), game.seat_infos
        making.check_seats(rule_set, seats)
        options = codec.read_options(rule_set, written, seats)
        rules = making.settled(rule_set, options, seats, before.material)
        waiting.check_clock(rules, waiting.clock_of(game))
        game.options = rules.options.model_dump_json()
        await game_log.add(held, caller, "start")
        await steps.start(held)
    return game


async def cancel(server: Server, caller: Caller, game_id: str) -> Game:
    async with locked(server, game_id) as held:
        game = _hosted_lobby(caller, held.game)
        game.stand(GameOver(0, (), "cancelled"))
        line = await game_log.add(held, caller, "cancel")
        held.mail("news", [s for s in held.seated if s.player_id != caller.player_id], line=line)
        await steps.finish(held)
    return game


async def _take(held: Locked, caller: Caller, vacant: list[Seat], name: str | None) -> None:
    fitting = [seat for seat in vacant if name is None or seat.name.casefold() == name.casefold()]
    if not fitting:
        raise Conflict(f"the vacant seats are {', '.join(seat.name for seat in vacant)}")
    former, under_way = fitting[0].player_id, held.game.status != Status.LOBBY
    # They would know another seat's secrets, and two of them could pass a full clock to and fro.
    handovers = await game_log.lines_of(held, "substitute", "replace")
    if caller.account() in {line.data.get("former") for line in handovers}:
        raise Forbidden("you have left this game; to come back takes the admin or the seats")
    await seating.hand_over(held, fitting[0], caller.account())
    if under_way:
        line = await game_log.add(held, caller, "substitute", former=former)
        held.mail("news", held.seated, line=line)


async def _drop_absentees(held: Locked) -> None:
    game, outbox = held.game, tables.outbox.c
    game.seats = held.seated
    await _renumber_log(held, {seat.number: number for number, seat in enumerate(game.seats)})
    for number, seat in enumerate(game.seats):
        seat.number = number
    # These know seats by their old numbers too.
    news = outbox.game_id == game.id, outbox.kind == "news"
    await held.connection.execute(delete(tables.outbox).where(*news))


async def _renumber_log(held: Locked, numbers: dict[int | None, int]) -> None:
    """Lines about a seat that is dropped go with it."""
    log, connection = tables.log.c, held.connection
    for line in await connection.execute(select(tables.log).where(log.game_id == held.game.id)):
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
    if game.status != Status.LOBBY:
        raise Conflict("the game has left the lobby")
    return game
