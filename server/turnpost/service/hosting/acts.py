"""The ways to step into a game, and what each does. `permissions` decides who may."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from turnpost.engine import Model, Name, NameIndex, Problem, Refusal
from turnpost.engine import inputs as played
from turnpost.service.common import Caller, Conflict
from turnpost.service.common.clock import Clock, Duration, span
from turnpost.service.common.schemas import Email, Step
from turnpost.service.games import open_step, positions
from turnpost.service.games.transaction import Transaction
from turnpost.service.hosting import invitations, lobby, substitutes
from turnpost.store import entries
from turnpost.store.games import Game, GameStatus, Seat


class BaseAct(Model):
    hosts_may: ClassVar[bool] = False
    """The host needs nobody's consent."""
    wording: ClassVar[str]
    """As a proposal, after "to". `{about}` is the seat that it is about."""

    def about(self, game: Game) -> Seat | None:
        return None

    def check(self, game: Game) -> None:
        """Raise if this isn't the moment."""
        open_step.require_under_way(game)

    def changes_nothing(self, game: Game) -> bool:
        return False

    async def perform(self, tx: Transaction, by: Caller) -> played.Input | None:
        """Gives the input that the rules are to play, if the act is one."""
        raise NotImplementedError


class SeatAct(BaseAct):
    seat: Name = Field(examples=["Red"])

    def about(self, game: Game) -> Seat:
        return game.seats[_number(game, self.seat)]

    def check(self, game: Game) -> None:
        super().check(game)
        if self.about(game).out:
            raise Conflict(f"{self.seat} is out of the game")


class Pause(BaseAct):
    """Stop the clock. The game takes orders, but resolves nothing. The host may too."""

    act: Literal["pause"] = "pause"
    hosts_may = True
    wording = "pause the game"

    def changes_nothing(self, game: Game) -> bool:
        return game.status == GameStatus.PAUSED

    async def perform(self, tx: Transaction, by: Caller) -> None:
        tx.game.status, tx.game.paused_at = GameStatus.PAUSED, tx.now


class Resume(BaseAct):
    """Go on with the time that was left. The host may too."""

    act: Literal["resume"] = "resume"
    hosts_may = True
    wording = "resume the game"

    def changes_nothing(self, game: Game) -> bool:
        return game.status == GameStatus.PLAYING

    async def perform(self, tx: Transaction, by: Caller) -> None:
        positions.rule_set_of(tx.game)
        open_step.resume(tx.game, tx.now)


class Extend(BaseAct):
    """Move a step's deadline. The host may too."""

    act: Literal["extend"] = "extend"
    step: Step
    by: Duration
    hosts_may = True
    wording = "extend step {step} by {by}"

    def check(self, game: Game) -> None:
        open_step.require_open(game, self.step)
        if game.deadline is None:
            raise Conflict("this step has no deadline")

    async def perform(self, tx: Transaction, by: Caller) -> None:
        game, now = tx.game, tx.game.paused_at or tx.now
        assert game.deadline is not None and game.phase is not None
        if game.deadline - now > span("P366D"):
            raise Conflict("the deadline is more than a year away already")
        # Time that has already gone by is no extension.
        open_step.set_deadline(game, max(game.deadline, now) + span(self.by), now)
        for seat in game.seats:
            if seat.overdue and not game.is_leaving(seat):
                seat.waiting = seat.number in game.phase.actors and not seat.bot
                seat.overdue, seat.misses = False, max(0, seat.misses - 1)


class SetClock(BaseAct):
    """Change the clock, or with null remove it."""

    act: Literal["clock"] = "clock"
    clock: Clock | None = Field(examples=[{"limit": "P3D", "on_timeout": "skip"}])
    """The open step starts afresh on it."""
    wording = "change the clock: {clock}"

    def check(self, game: Game) -> None:
        if game.status != GameStatus.LOBBY:
            super().check(game)

    async def perform(self, tx: Transaction, by: Caller) -> None:
        game = tx.game
        open_step.check_clock(await positions.rules_of(tx.server, tx.game), self.clock)
        game.clock = self.clock.model_dump() if self.clock else None
        if game.phase:
            for seat in game.seats:
                substitutes.give_full_clock(tx, seat)
            open_step.start_clock(game, tx.now)
            open_step.close_if_ready(game)


class Force(BaseAct):
    """Resolve a step without the missing seats, or try again one whose rules failed."""

    act: Literal["force"] = "force"
    step: Step
    wording = "resolve step {step} without the missing seats"

    def check(self, game: Game) -> None:
        if not (game.failures and game.step == self.step):
            open_step.require_open(game, self.step)
        if game.status == GameStatus.PAUSED:
            raise Conflict("the game is paused; resume it first")

    async def perform(self, tx: Transaction, by: Caller) -> None:
        if tx.game.closed or (tx.game.failures and tx.game.next_input):
            return
        if not (await positions.rules_of(tx.server, tx.game)).can_skip():
            raise Conflict("this game can't go on past a skipped seat; replace or boot it")
        open_step.close(tx.game)


class Rewind(BaseAct):
    """Reopen an earlier position as a new step, with fresh dice."""

    act: Literal["rewind"] = "rewind"
    to_step: Step
    wording = "rewind the game to step {to_step}"

    def check(self, game: Game) -> None:
        super().check(game)
        if not 1 <= self.to_step <= game.step:
            raise Conflict(f"this game has had no step {self.to_step}")

    async def perform(self, tx: Transaction, by: Caller) -> played.Rewind:
        if await entries.opening(tx.db, tx.game.id, self.to_step) is None:
            raise Conflict(f"this game has had no step {self.to_step}")  # A restore skipped it.
        return played.Rewind(self.to_step)


class Replace(SeatAct):
    """Give a seat to another player, and shut the old one out. The host may in the lobby."""

    act: Literal["replace"] = "replace"
    email: Email
    wording = "give {about}'s seat to another player"

    def check(self, game: Game) -> None:
        self.about(game)
        if game.status != GameStatus.LOBBY:
            super().check(game)

    async def perform(self, tx: Transaction, by: Caller) -> None:
        game, seat = tx.game, self.about(tx.game)
        arranging = game.status == GameStatus.LOBBY and by.hosts(game)
        guest, _ = await invitations.guest(
            tx.server, await tx.connection(), invitations.inviter(by, game, seat), self.email
        )
        await substitutes.hand_over(tx, seat, guest.id)
        if arranging:
            game.host_id = by.player_id  # even after giving their own seat away
        if by.admin and game.phase:
            await lobby.accept(tx, seat)
        else:
            tx.mail("invitation", [seat])


class ToBot(SeatAct):
    """Hand a seat to a bot."""

    act: Literal["bot"] = "bot"
    wording = "hand {about}'s seat to a bot"

    def changes_nothing(self, game: Game) -> bool:
        return self.about(game).bot

    async def perform(self, tx: Transaction, by: Caller) -> None:
        if not positions.rule_set_of(tx.game).has_bot():
            raise Refusal(Problem("no_bot", f"{tx.game.rules} has no bot"))
        seat = self.about(tx.game)
        seat.bot, seat.waiting, seat.overdue = True, False, False
        open_step.close_if_ready(tx.game)


class ToHuman(SeatAct):
    """Take a seat back from the bot. Its own player may too."""

    act: Literal["human"] = "human"
    wording = "hand {about}'s seat back to its player"

    def changes_nothing(self, game: Game) -> bool:
        return not self.about(game).bot

    async def perform(self, tx: Transaction, by: Caller) -> None:
        seat = self.about(tx.game)
        if seat.player_id is None:
            raise Conflict(f"{seat.name} has no player; use replace to give it one")
        await substitutes.take_from_bot(tx, seat)
        if seat.seated:
            await substitutes.welcome(tx, seat)


class Boot(SeatAct):
    """Put a seat out of the game."""

    act: Literal["boot"] = "boot"
    wording = "boot {about}"

    async def perform(self, tx: Transaction, by: Caller) -> played.Leave:
        return played.Leave(self.about(tx.game).number, "boot")


class End(BaseAct):
    """End the game now."""

    act: Literal["end"] = "end"
    winners: list[Name] = Field(default=[], max_length=100)
    wording = "end the game"

    def check(self, game: Game) -> None:
        super().check(game)
        self.winning(game)

    def winning(self, game: Game) -> tuple[int, ...]:
        return tuple(sorted({_number(game, name) for name in self.winners}))

    async def perform(self, tx: Transaction, by: Caller) -> played.End:
        return played.End("admin" if by.admin else "vote", self.winning(tx.game))


Act = Annotated[
    Pause | Resume | Extend | SetClock | Force | Rewind | Replace | ToBot | ToHuman | Boot | End,
    Field(discriminator="act"),
]


def _number(game: Game, name: str) -> int:
    found = NameIndex("seat", ((seat.name, seat.number) for seat in game.seats)).find(name)
    if isinstance(found, Problem):
        raise Refusal(found)
    return found
