"""Creating a game."""

import secrets
from typing import Any, Self

from pydantic import Field, model_validator

from turnpost.engine import Model, Name, Problem, Refusal, SeatInfo, codec, registry, setup
from turnpost.engine.contract import Rules
from turnpost.service.common import Caller, Forbidden, NotFound, Server, quotas
from turnpost.service.common.clock import Clock
from turnpost.service.common.schemas import Email, Id
from turnpost.service.games import materials, open_step, presence, runner
from turnpost.service.games.transaction import transaction
from turnpost.service.hosting import invitations, vacancies
from turnpost.service.judging import installed
from turnpost.service.turns import advance, resolve
from turnpost.store import games, keys, library
from turnpost.store.database import Connection, ConstraintError
from turnpost.store.game import Game, Seat, SeatStatus


class NewSeat(Model):
    name: Name
    email: Email | None = None
    """Whom to invite. The creator's own address joins at once, like `me`."""
    player: Id | None = None
    """A member's id, from the directory."""
    bot: bool = False
    open: bool = False
    """Any member may take it."""
    me: bool = False
    """The creator's own seat, without spelling out the address."""
    team: Name | None = None

    @model_validator(mode="after")
    def _one_holder(self) -> Self:
        if bool(self.email) + bool(self.player) + self.bot + self.open + self.me != 1:
            raise ValueError("a seat has exactly one of email, player, bot, open and me")
        return self


class NewGame(Model):
    name: Name
    rules: Name
    seats: list[NewSeat] = Field(max_length=100)
    options: dict[str, Any] | None = None
    """`GET /rules` lists each rule set's. A `map` or `scenario` is a name or id in the library."""
    clock: Clock | None = None
    private_messages: bool = True
    """Whether seats may write to each other in private."""
    rated: bool = False
    """Its result counts for the players' ratings, unless a seat is a bot's."""
    public: bool = False
    """Every member may see who plays, and replay it once it is over."""
    ref: Name | None = None
    """Your own label. Sending it again gives the same game, so a retry is safe."""
    seated: bool = False
    """For the admin: known players are seated at once, and their first mail has the terms."""


async def create(
    server: Server, caller: Caller, new: NewGame, *, in_browser: bool = False
) -> tuple[Game, bool]:
    """The game, and whether it is new. A creator who is `in_browser` goes straight to its page."""
    creator = "admin" if caller.player_id is None else caller.account()
    ref_key = new.ref and f"{creator} {new.ref}"
    if earlier := await _with_ref(server, ref_key):
        return earlier, False
    if new.seated and not caller.admin:
        raise Forbidden("only the admin may seat players without asking them")
    rules, material = await rules_for(server, caller, new)
    open_step.check_clock(rules, new.clock)
    game = Game(
        id=keys.new_id(),
        name=new.name,
        rules=new.rules,
        options=rules.options.model_dump_json(),
        material_id=material.id if material else None,
        clock=new.clock.model_dump() if new.clock else None,
        seed=secrets.token_hex(32),
        host_id=caller.player_id,
        ref=new.ref,
        ref_key=ref_key,
        created_at=server.now(),
        private_messages=new.private_messages,
        rated=new.rated and not any(seat.bot for seat in new.seats),
        public=new.public,
    )
    try:
        game = await _store(server, caller, new, game, material, in_browser)
    except ConstraintError:
        if earlier := await _with_ref(server, ref_key):
            return earlier, False
        raise
    return await resolve.catch_up(server, game, step=False), True


async def rules_for(
    server: Server, caller: Caller, new: NewGame
) -> tuple[Rules, materials.Stored | None]:
    rule_set = registry.rule_set(new.rules)
    seats = [SeatInfo(seat.name, seat.team) for seat in new.seats]
    setup.check_seats(rule_set, seats)
    if any(seat.bot for seat in new.seats) and not rule_set.has_bot():
        raise Refusal(Problem("no_bot", f"{new.rules} has no bot", field="seats"))
    options = await runner.in_place(server, codec.read_options, rule_set, new.options or {}, seats)
    material = None
    if source := rule_set.material_type:
        try:
            name = setup.material_name(rule_set, options) or ""
            material = await materials.find(server, source.kind, name, new.rules)
        except NotFound as error:
            raise Refusal(
                Problem(f"unknown_{source.kind}", str(error), field=source.kind)
            ) from None
        await _refuse_a_look_at_secrets(server, caller, material)
        options = options.model_copy(update={source.kind: material.reference(name)})
    value = material and material.value
    rules = await runner.in_place(server, setup.settled, rule_set, options, seats, value)
    return await installed.settled(server, rules), material


async def _refuse_a_look_at_secrets(
    server: Server, caller: Caller, material: materials.Stored
) -> None:
    """In a game of their own, a player could sit in the seat that they face in another."""
    if caller.admin or not await library.is_guest_on(server.db, material.id, caller.account()):
        return
    if await runner.in_place(server, material.has_secrets):
        kind = material.source.kind
        message = (
            f"this {kind} has a hidden set-up, so you can't start a game on it while you are in "
            "one that somebody else hosts"
        )
        raise Refusal(Problem("hidden_set_up", message, field=kind))


async def _store(
    server: Server,
    caller: Caller,
    new: NewGame,
    game: Game,
    material: materials.Stored | None,
    in_browser: bool,
) -> Game:
    async with transaction(server, game) as tx:
        game, connection = tx.game, await tx.connection()
        if not caller.admin:
            await quotas.charge(server, connection, quotas.GAMES, caller.account())
        if material:
            await materials.keep(server, connection, material)
        game.seats = await _seats(server, connection, caller, new)
        own = game.seat_of(caller.player_id)
        if in_browser and own and presence.is_alone(game, own):
            own.seen_at = tx.now
        game.seconds_lost = await games.seconds_lost(connection)
        tx.mail("invitation", [s for s in game.seats if s.status == SeatStatus.INVITED])
        if any(seat.vacant for seat in game.seats):
            await vacancies.offer(tx, caller)
        advance.take_lease(tx)
    return game


async def _seats(
    server: Server, connection: Connection, caller: Caller, new: NewGame
) -> list[Seat]:
    seats = [
        Seat(
            n, s.name, s.team, None, SeatStatus.OPEN if s.open else SeatStatus.JOINED, s.bot, s.open
        )
        for n, s in enumerate(new.seats)
    ]
    guests = []
    for wanted, seat in zip(new.seats, seats, strict=True):
        if wanted.me:
            seat.player_id = caller.account()
        elif wanted.email or wanted.player:
            guest = await invitations.find(connection, caller, wanted.email, wanted.player)
            guests.append((guest, seat))
    # By address, so that two games with the same guests take their locks in the same order.
    for guest, seat in sorted(guests, key=lambda pair: (pair[0].email or "").lower()):
        seat.player_id = (await invitations.admit(server, connection, caller, guest)).id
        if seat.player_id != caller.player_id and not (new.seated and guest.player):
            seat.status = SeatStatus.INVITED
    held_by = [seat.player_id for seat in seats if seat.player_id]
    if len(set(held_by)) < len(held_by):
        raise Refusal(Problem("bad_seats", "a player may hold only one seat", field="seats"))
    return seats


async def _with_ref(server: Server, ref_key: str | None) -> Game | None:
    return None if ref_key is None else await games.with_ref(server.db, ref_key)
