"""The rule set. The server keeps the bytes; these rules only say where they go."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any, ClassVar

from turnpost import saves
from turnpost.engine import (
    Dice,
    FileOrder,
    GameOver,
    Outcome,
    Phase,
    Problem,
    ProposedEnd,
    Refusal,
    Report,
    RuleSet,
    Submission,
)
from turnpost.engine.words import listed
from turnpost.rules.relay import checks, describing, models, narrating, sides
from turnpost.rules.relay.models import (
    ANY,
    AUTO,
    Anyway,
    FileView,
    Next,
    Options,
    Order,
    Saves,
    Side,
    State,
    View,
    Winners,
)
from turnpost.rules.relay.moving import Round, winners_in
from turnpost.rules.relay.notation import IDIOMS, Notation


class Relay(RuleSet[Options, State, View, Order]):
    name = "relay"
    version, also_replays = 2, (1,)
    quick_below = 100_000
    title = "Relay"
    summary = "Pass the save file of any game round the table, one seat after another."
    seat_range = (2, models.MAX_SEATS)
    passes_files = shares_files = True
    verbs = ("next", "winners")
    everyday_verbs = ("send", "anyway", "side")
    idioms = IDIOMS
    examples = ("next NAME", "winners NAME, NAME", "winners none")
    help_folder = Path(__file__).with_name("help")
    page_texts: ClassVar[Mapping[str, str]] = {
        "no_file": "The file comes to you when it is your move.",
        "take_back": "Your file is passed on. "
        "You may take it back until the next seat has sent theirs.",
    }
    endings: ClassVar[Mapping[str, str]] = {
        "victory": "The winners were named with the last file.",
        "draw": "The last file came with the word that nobody won.",
    }
    options_type, state_type, view_type, order_type = Options, State, View, Order

    def settle(self) -> Options:
        game = self.options.game if "game" in self.options.model_fields_set else AUTO
        if game not in models.games():
            message = f"game must be one of {', '.join(models.games())}"
            raise Refusal(Problem("unknown_game", message, field="game"))
        return self.options.model_copy(update={"game": game})

    def can_skip(self) -> bool:
        """With two seats, a skip would only hand the sender its own file back."""
        return len(self.seats) > 2

    def variant(self, state: State | None) -> tuple[str, str] | None:
        game = state.saves.game if state and state.saves else self.options.game
        return None if game in (ANY, AUTO) else (game, saves.title_of(game))

    def setup(self, dice: Dice) -> Outcome[State]:
        game = self.options.game
        return Outcome(State(saves=None if game == ANY else Saves(game=game)))

    def phase(self, state: State) -> Phase | GameOver:
        out = tuple(state.out)
        if state.winners is not None:
            reason = "victory" if state.winners else "draw"
            return GameOver(_turn(state), tuple(state.winners), reason, out)
        played = [listed(sides.sides_of(state.saves, seat)) for seat in range(len(self.seats))]
        return Phase(
            "move",
            _turn(state),
            (state.to_move,),
            out,
            tell=self._to_tell(state),
            immediate=True,
            takes_file=True,
            may_take_back=state.sender if state.fresh else None,
            plays_as=tuple(played) if any(played) else (),
        )

    def proposed_end(
        self, state: State, seat: int, orders: Sequence[Order]
    ) -> ProposedEnd[Order] | None:
        """To name one's only opponent is to concede, which needs nobody's consent."""
        winners = winners_in(orders)
        opponents = [other for other in self._round(state).playing if other != seat]
        if winners is None or (winners == opponents and len(opponents) == 1):
            return None
        return ProposedEnd(winners, [order for order in orders if not isinstance(order, Winners)])

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        sent = submissions.get(state.to_move)
        return Outcome(state, self._round(state).play(sent.orders if sent else ()))

    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        state.out.append(seat)
        state.fresh, state.overruled_by = False, None
        if len(playing := self._round(state).playing) == 1:
            state.winners = playing
        elif seat == state.to_move:
            return Outcome(state, self._round(state).pass_on())
        return Outcome(state)

    def end(self, state: State) -> Outcome[State]:
        state.winners = []
        return Outcome(state)

    def view(self, state: State, seat: int) -> View:
        shown = None
        if (file := state.file) and state.sender is not None:
            shown = FileView(
                name=file.name,
                size=file.size,
                sender=state.sender,
                note=file.note,
                save=sides.save_of(file),
            )
        over = state.winners is not None
        return View(
            turn=_turn(state),
            to_move=None if over else state.to_move,
            next=None if over else self._round(state).first_playing(state.to_move + 1),
            playing=self._round(state).playing,
            file=shown,
            saves=state.saves,
        )

    def file(self, state: State, seat: int) -> FileOrder | None:
        open_to_all = self.options.copy_to_all or state.winners is not None
        return state.file if open_to_all or seat in (state.to_move, state.sender) else None

    def examine(self, view: View, file: IO[bytes]) -> dict[str, Any] | None:
        reading = saves.read(file) if view.saves else None
        return reading.model_dump() if reading else None

    def may_repeat_file(self, view: View, orders: Sequence[Order]) -> bool:
        """Every seat is told of such a file, which is often an earlier save of this very game."""
        return checks.overrules_the_reader(view, orders)

    def check(self, view: View, orders: Sequence[Order]) -> list[Problem]:
        return checks.check(view, orders, self.names)

    def parse(self, view: View, line: str) -> Order | Problem | None:
        found = self._notation.parse(line, view.sides)
        # Not in `check`, since older games that did this must still replay.
        kept = view.file is not None and view.file.sender == view.to_move
        if kept and found == Next(seat=view.to_move or 0):
            return Problem("kept_twice", "you sent the last file too, so name another seat")
        return found

    def order_names(self, view: View) -> Iterable[str]:
        return self.names

    def example_orders(self, view: View) -> Iterable[Iterable[Order]]:
        others = [seat for seat in view.playing if seat != view.to_move]
        yield (Next(seat=seat) for seat in others)
        yield (Winners(seats=[seat]) for seat in others)
        yield [Winners(seats=[])]

    def write(self, view: View, order: Order) -> str:
        match order:
            case Next():
                return f"next {self.names[order.seat]}"
            case Winners():
                return self._notation.winners([self.names[seat] for seat in order.seats])
            case Anyway():
                return "send anyway" if order.send else "anyway false"
            case Side():
                return f"side {order.name}"
        # A file can't be typed, so its line is a comment.
        return f"# {order.name}"

    def describe(self, view: View) -> str:
        return describing.describe(view, self.names)

    def narrate(self, report: Report) -> str:
        return narrating.narrate(report)

    @cached_property
    def _notation(self) -> Notation:
        return Notation(self.names)

    def _round(self, state: State) -> Round:
        return Round(state, self.options, len(self.seats))

    def _to_tell(self, state: State) -> tuple[int, ...]:
        playing = self._round(state).playing
        if state.fresh and self.options.copy_to_all:
            return tuple(playing)
        return tuple(seat for seat in playing if state.overruled_by not in (None, seat))


def _turn(state: State) -> int:
    return state.saves.last.turn if state.saves and state.saves.last else state.turn
