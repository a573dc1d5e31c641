"""The ways to step into a game, and what each does. `consent` decides who may."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from turnpost.engine import Model, Name, Problem, Refusal
from turnpost.engine import inputs as played
from turnpost.service.common import Caller, Conflict, Server
from turnpost.service.common.access import seat_named, seats_named
from turnpost.service.common.clock import Clock, Duration, span
from turnpost.service.common.schemas import Email, Id, Step
from turnpost.service.games import banks, competing, open_step, positions, turn_names
from turnpost.service.games.transaction import Transaction
from turnpost.service.hosting import host_time, invitations, lobby, substitutes
from turnpost.service.turns import attendance
from turnpost.store import players, reliability
from turnpost.store.game import Game, GameStatus, Seat

# A pause takes the place of one by anybody further to the left.
_PAUSERS = ("seat", "host", "seats", "admin")


@dataclass(frozen=True)
class Doer:
    caller: Caller
    """For an act by consent, its proposer."""
    role: str
    """As in the log: `admin`, `seats` by consent, `seat` for a host who plays, or else `host`."""


class BaseAct(Model):
    def about(self, game: Game) -> Seat | None:
        return None

    async def check(self, tx: Transaction, by: Caller) -> None:
        """Raise for all that would make `perform` fail, so that nobody is asked in vain."""
        open_step.require_under_way(tx.game)

    def changes_nothing(self, game: Game, role: str) -> bool:
        return False

    async def facts(self, server: Server, game: Game) -> dict[str, Any]:
        """For the log, which keeps them for good, so with no name or address."""
        about = self.about(game)
        return {"about": about and about.number, **self.model_dump(include={"step", "by", "clock"})}

    async def perform(self, tx: Transaction, by: Doer) -> played.Input | None:
        """Gives the input that the rules are to play, if the act is one."""
        raise NotImplementedError


class SeatAct(BaseAct):
    seat: Name = Field(examples=["Red"])

    def about(self, game: Game) -> Seat:
        return seat_named(game, self.seat)

    async def check(self, tx: Transaction, by: Caller) -> None:
        await super().check(tx, by)
        if self.about(tx.game).out:
            raise Conflict(f"{self.seat} is out of the game")


class Pause(BaseAct):
    """Stop the clock. The game takes orders, but resolves nothing. The host may too."""

    act: Literal["pause"] = "pause"

    def changes_nothing(self, game: Game, role: str) -> bool:
        return game.status == GameStatus.PAUSED and (
            game.paused_by not in _PAUSERS[: _PAUSERS.index(role)]
        )

    async def perform(self, tx: Transaction, by: Doer) -> None:
        game = tx.game
        game.status, game.paused_at = GameStatus.PAUSED, game.paused_at or tx.now
        if host_time.is_counted(game):
            host_time.charge(game, tx.now - game.paused_at)
        game.paused_by = by.role
        if host_time.is_running(game):
            game.review_at = tx.now


class Resume(BaseAct):
    """Go on with the time that was left. The host may too."""

    act: Literal["resume"] = "resume"

    async def check(self, tx: Transaction, by: Caller) -> None:
        await super().check(tx, by)
        positions.rule_set_of(tx.game)

    def changes_nothing(self, game: Game, role: str) -> bool:
        return game.status == GameStatus.PLAYING

    async def perform(self, tx: Transaction, by: Doer) -> None:
        host_time.resume(tx)


class Extend(BaseAct):
    """Move a step's deadline. The host may too."""

    act: Literal["extend"] = "extend"
    step: Step
    by: Duration

    async def check(self, tx: Transaction, by: Caller) -> None:
        game = tx.game
        open_step.require_open(game, self.step)
        if game.deadline is None:
            raise Conflict("this game has no deadlines")
        if game.deadline - (game.paused_at or tx.now) > span("P366D"):
            raise Conflict("the deadline is more than a year away already")

    async def perform(self, tx: Transaction, by: Doer) -> None:
        game, now = tx.game, tx.game.paused_at or tx.now
        assert game.deadline is not None and game.phase is not None
        if by.role in {"seat", "host"}:
            host_time.charge(game, span(self.by))
        # Time that has already gone by is no extension.
        open_step.set_deadline(game, max(game.deadline, now) + span(self.by), now)
        staying = [seat for seat in game.seats if not (seat.out or game.is_leaving(seat))]
        await reliability.forgive(await tx.connection(), game, staying)
        banks.extend(game, span(self.by), now)
        for seat in game.seats:
            if seat.overdue and not game.is_leaving(seat):
                seat.waiting = seat.number in game.phase.actors and not seat.bot
                seat.overdue, seat.misses = False, max(0, seat.misses - 1)


class SetClock(BaseAct):
    """Change the clock, or with null remove it."""

    act: Literal["clock"] = "clock"
    clock: Clock | None = Field(examples=[{"limit": "P3D", "on_timeout": "skip"}])
    """The open step starts afresh on it."""

    async def check(self, tx: Transaction, by: Caller) -> None:
        if tx.game.status != GameStatus.LOBBY:
            await super().check(tx, by)
        if tx.game.competition_id:
            open_step.require_boot(self.clock)
        open_step.check_clock(await positions.rules_of(tx.server, tx.game), self.clock)

    async def perform(self, tx: Transaction, by: Doer) -> None:
        game = tx.game
        game.clock = self.clock.model_dump() if self.clock else None
        if game.phase:
            for seat in game.seats:
                seat.bank = None
                substitutes.give_full_clock(tx, seat)
            open_step.start_clock(game, tx.now, game.seats)
            open_step.close_if_ready(game)


class Force(BaseAct):
    """Resolve a step without the missing seats, or try again one whose rules failed."""

    act: Literal["force"] = "force"
    step: Step

    async def check(self, tx: Transaction, by: Caller) -> None:
        game = tx.game
        if not (game.failures and game.step == self.step):
            open_step.require_open(game, self.step)
        if game.status == GameStatus.PAUSED:
            raise Conflict("the game is paused; resume it first")
        if not (_is_retry(game) or (await positions.rules_of(tx.server, game)).can_skip()):
            raise Conflict("this game can't go on past a skipped seat; replace or boot it")

    async def perform(self, tx: Transaction, by: Doer) -> None:
        if not _is_retry(tx.game):
            for seat in tx.game.seats:
                if seat.waiting:
                    await attendance.go_on_without(tx.server, tx.game, seat, tx.now)
            open_step.close(tx.game)


class Rewind(BaseAct):
    """Reopen an earlier position as a new, higher step, with fresh dice.

    Earlier reports and saves stay. Everyone is mailed, and orders for an earlier step get 409.
    """

    model_config = ConfigDict(json_schema_extra={"examples": [{"to_turn": 1}]})

    act: Literal["rewind"] = "rewind"
    to_turn: Step | None = None
    """To the start of that turn."""
    move_of: Name | None = None
    """With `to_turn`: only as far as that seat's first move in it."""
    to_step: Step | None = None
    """Instead of `to_turn`: to where that step opened."""

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if (self.to_turn is None) == (self.to_step is None) or (self.move_of and self.to_step):
            raise ValueError("name the turn to go back to, or else give to_step alone")
        return self

    async def by_step(self, server: Server, game: Game) -> "Rewind":
        """The other methods need this form. Finding it may take long, so hold no lock."""
        if self.to_turn is None:
            return self
        seat = seat_named(game, self.move_of) if self.move_of else None
        return Rewind(to_step=await turn_names.first_step(server, game, self.to_turn, seat))

    async def check(self, tx: Transaction, by: Caller) -> None:
        await super().check(tx, by)
        await self._opening(tx.server, tx.game)

    async def facts(self, server: Server, game: Game) -> dict[str, Any]:
        out, then = list(game.phase.out if game.phase else ()), await self._opening(server, game)
        returning = [number for number in out if number not in then.out]
        return {"to_step": self.to_step, "out": out, "returning": returning}

    async def perform(self, tx: Transaction, by: Doer) -> played.Rewind:
        assert self.to_step is not None
        return played.Rewind(self.to_step)

    async def _opening(self, server: Server, game: Game) -> turn_names.Opening:
        found = await turn_names.opening(server, game, self.to_step or 0)
        if found is None:
            raise Conflict("this game has had no such move to go back to")
        return found


class Replace(SeatAct):
    """Give a seat to another player, and shut the old one out. The host may in the lobby.

    The new player is invited first, unless the admin seats them in a game that is under way.
    """

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"seat": "Red", "email": "ann@club.example"}]}
    )

    act: Literal["replace"] = "replace"
    email: Email | None = None
    player: Id | None = None
    """Instead of `email`: a member's id, from the directory."""

    @model_validator(mode="after")
    def _one_newcomer(self) -> Self:
        if (self.email is None) == (self.player is None):
            raise ValueError("give the new player's email, or else a member's id as player")
        return self

    async def check(self, tx: Transaction, by: Caller) -> None:
        game, seat = tx.game, self.about(tx.game)
        if game.status != GameStatus.LOBBY:
            await super().check(tx, by)
        inviter = invitations.inviter(by, game, seat)
        connection = await tx.connection()
        known = (await invitations.find(connection, inviter, self.email, self.player)).player
        substitutes.check_hand_over(game, seat, known.id if known else None)

    async def facts(self, server: Server, game: Game) -> dict[str, Any]:
        facts = await super().facts(server, game)
        if self.email is None:
            return {**facts, "newcomer": self.player, "by_id": True}
        async with server.db.read() as connection:
            known = await players.by_email(connection, self.email)
        return {**facts, "newcomer": known and known.id}

    async def perform(self, tx: Transaction, by: Doer) -> None:
        game, seat, caller = tx.game, self.about(tx.game), by.caller
        arranging = game.status == GameStatus.LOBBY and caller.hosts(game)
        connection, inviter = await tx.connection(), invitations.inviter(caller, game, seat)
        guest = await invitations.find(connection, inviter, self.email, self.player)
        newcomer = await invitations.admit(tx.server, connection, inviter, guest)
        await substitutes.hand_over(tx, seat, newcomer.id)
        if arranging:
            game.host_id = caller.player_id  # even after giving their own seat away
        if caller.admin and game.phase:
            await lobby.accept(tx, seat)
        else:
            tx.mail("invitation", [seat])


class ToBot(SeatAct):
    """Hand a seat to a bot."""

    act: Literal["bot"] = "bot"

    async def check(self, tx: Transaction, by: Caller) -> None:
        await super().check(tx, by)
        competing.refuse_substitutes(tx.game)
        if not positions.rule_set_of(tx.game).has_bot():
            raise Refusal(Problem("no_bot", f"{tx.game.rules} has no bot"))

    def changes_nothing(self, game: Game, role: str) -> bool:
        return self.about(game).bot

    async def perform(self, tx: Transaction, by: Doer) -> None:
        seat = self.about(tx.game)
        # It counts as a miss, so that a player who has vanished can still be replaced.
        if await attendance.is_late(tx.server, tx.game, seat, tx.now):
            seat.misses = max(1, seat.misses)
        seat.bot, seat.waiting, seat.overdue = True, False, False
        open_step.close_if_ready(tx.game)


class ToHuman(SeatAct):
    """Take a seat back from the bot. Its own player may too."""

    act: Literal["human"] = "human"

    async def check(self, tx: Transaction, by: Caller) -> None:
        await super().check(tx, by)
        if (seat := self.about(tx.game)).bot and seat.player_id is None:
            raise Conflict(f"{seat.name} has no player; use replace to give it one")

    def changes_nothing(self, game: Game, role: str) -> bool:
        return not self.about(game).bot

    async def perform(self, tx: Transaction, by: Doer) -> None:
        seat = self.about(tx.game)
        seat.forget_absence()
        await substitutes.take_from_bot(tx, seat)
        if seat.seated:
            await substitutes.welcome(tx, seat)


class Boot(SeatAct):
    """Put a seat out of the game."""

    act: Literal["boot"] = "boot"

    async def perform(self, tx: Transaction, by: Doer) -> played.Leave:
        return played.Leave(self.about(tx.game).number, "boot")


class End(BaseAct):
    """End the game now."""

    act: Literal["end"] = "end"
    winners: list[Name] = Field(default=[], max_length=100)

    async def check(self, tx: Transaction, by: Caller) -> None:
        await super().check(tx, by)
        self._winning(tx.game)

    async def facts(self, server: Server, game: Game) -> dict[str, Any]:
        return {"winners": self._winning(game)}

    async def perform(self, tx: Transaction, by: Doer) -> played.End:
        return played.End("admin" if by.caller.admin else "vote", tuple(self._winning(tx.game)))

    def _winning(self, game: Game) -> list[int]:
        return [seat.number for seat in seats_named(game, self.winners)]


Act = Annotated[
    Pause | Resume | Extend | SetClock | Force | Rewind | Replace | ToBot | ToHuman | Boot | End,
    Field(discriminator="act"),
]


def _is_retry(game: Game) -> bool:
    return game.closed or bool(game.failures and game.next_input)
