"""What a rule set provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from turnpost.engine.colours import seat_colours
from turnpost.engine.dice import Dice
from turnpost.engine.drawing import Drawing
from turnpost.engine.events import Outcome, Report
from turnpost.engine.material import Material
from turnpost.engine.orders import FileOrder, ProposedEnd, Submission
from turnpost.engine.phase import GameOver, Phase
from turnpost.engine.problems import Problem
from turnpost.engine.seats import SeatInfo

Options = TypeVar("Options", bound=BaseModel)
State = TypeVar("State")
View = TypeVar("View")
Order = TypeVar("Order")


class RuleSet(ABC, Generic[Options, State, View, Order]):
    """The rules of one game. An instance holds what never changes; a state holds what moves.

    Every method is pure: no clock, no I/O, no chance but `dice`. Instances are shared between
    threads. A method that returns an `Outcome` gets a state of its own and may change it in
    place; no other method may. Seats' names stay out of states and events.

    The methods that take a view also run offline, on an instance made from a save file. They may
    use only the view, `public_options` and the material's `public` part, so their answers can't
    give away what the fog hides.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    version: ClassVar[int] = 1
    """Goes up when the same inputs would give other states, events, views or bots' lists."""
    also_replays: ClassVar[Sequence[int]] = ()
    """Earlier versions whose steps all play the same in this one, which only allows more lists."""
    seat_range: ClassVar[tuple[int, int]] = (2, 40)
    quick_below: ClassVar[int] = 0
    """A step takes milliseconds if its state, lists and map have fewer characters of JSON than
    this. The server then plays it in its own process, where no time limit can stop it."""
    has_teams: ClassVar[bool] = False
    parses_orders: ClassVar[bool] = True
    """If not, a seat's list is one `TextOrder` as it was typed, or one file with no note."""
    passes_files: ClassVar[bool] = False
    """Its saves are files that it makes (see `SeatFile`), or that each actor uploads in a step
    that `takes_file`. Without `shares_files`, uploads are secret until the game is over."""
    shares_files: ClassVar[bool] = False
    """One file goes round, so all seats may list the uploads, and a repeated one is refused.
    Even after the game, a seat gets only its own uploads and those that `file` gave it."""
    material_type: ClassVar[Material[Any] | None] = None
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named sets of options."""
    verbs: ClassVar[Sequence[str]]
    """The words, in lower case, that orders as text start with."""
    everyday_verbs: ClassVar[Sequence[str]] = ()
    """More of them, so common in chat that a line is an order only if `parse` says so. A mistyped
    one passes for chat, so list only verbs that are safe to overlook."""
    idioms: ClassVar[Sequence[str]] = ()
    """Everyday phrases that hold one of `verbs` and mean no order, such as "next week"."""
    examples: ClassVar[Sequence[str]]
    """One line of text for each kind of order, shown as help where there is no view."""
    pass_means: ClassVar[str | None] = None
    """The order, as text, that the word `pass` stands for. Without one it is an empty list."""
    board_folders: ClassVar[Sequence[Path]] = ()
    """The folder with its `board.js`, then any with modules that it shares with other boards."""
    help_folder: ClassVar[Path | None] = None
    """The folder with its `rules.md`, and any other pages and pictures, which the site serves.
    They link to each other by file name, and to Turnpost's pages by address, as `/help/clocks`.
    Without it, the rules page shows `summary` and `examples`."""
    page_texts: ClassVar[Mapping[str, str]] = {}
    """Its own sentences for the pages and mails. Each key is optional:

    - `timer` says what the time of a `Gate.TIMER` decides, in the Begin dialog and the mail.
    - `move_order` stands under the list that is made from `Phase.move_order`.
    - `no_file` is shown, with `passes_files`, to a seat that has no file and isn't to act.
    - `take_back` is shown, with `passes_files`, to the seat in `Phase.may_take_back`.
    - `map_file` says in the API reference what files its maps are read from.
    """
    endings: ClassVar[Mapping[str, str]] = {}
    """A sentence for each `GameOver.reason`, to say why the game ended."""
    rankings: ClassVar[Mapping[str, Callable[[Mapping[str, Any], Phase], Sequence[int]]]] = {}
    """Public columns of the players' table, by heading. Given the options as JSON, each lists the
    seats from first to last, or none to hide its column. It runs for every page, so be quick."""

    # Anything that pydantic can turn into JSON and back. States hold no floats and no sets.
    options_type: ClassVar[type[BaseModel]]
    state_type: ClassVar[Any]
    view_type: ClassVar[Any]
    order_type: ClassVar[Any]
    """The API reference takes its examples from the first rule set whose schema has `examples`."""

    def __init__(self, options: Options, seats: Sequence[SeatInfo], material: Any = None) -> None:
        self.options = options
        self.seats = tuple(seats)
        self.names = [seat.name for seat in seats]
        self.material = material

    # Making a game

    def settle(self) -> Options:
        """The options with every default worked out. Raises `Refusal` if they can't be played."""
        return self.options

    def public_options(self) -> Options:
        """The options without whatever the host planted."""
        return self.options

    def can_skip(self) -> bool:
        """Whether the game can go on when a seat's step is skipped."""
        return True

    def turn_limit(self, state: State | None) -> int | None:
        """The last turn that can be played, which every seat is told. No state yet in a lobby."""
        return None

    def variant(self, state: State | None) -> tuple[str, str] | None:
        """The name and title of the game that is played, if this rule set hosts several.

        Each has ratings of its own. There is no state before the set-up.
        """
        return None

    # From state to state

    @abstractmethod
    def setup(self, dice: Dice) -> Outcome[State]: ...

    @abstractmethod
    def phase(self, state: State) -> Phase | GameOver: ...

    @abstractmethod
    def resolve(
        self, state: State, submissions: Mapping[int, Submission[Order]], dice: Dice
    ) -> Outcome[State]:
        """Play a step. A seat that ran out of time is absent, behind a gate too.

        Each list passed `check`, but perhaps before another seat left.
        """

    def proposed_end(
        self, state: State, seat: int, orders: Sequence[Order]
    ) -> ProposedEnd[Order] | None:
        """Asked of each list before `resolve`, where only the players know who has won.

        If the list claims an end, the server proposes that end in the seat's name.
        """
        return None

    def begin(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        """The actor passes a `Gate.TURN`."""
        raise NotImplementedError

    @abstractmethod
    def leave(self, state: State, seat: int, dice: Dice) -> Outcome[State]:
        """A seat surrenders or is booted, whether or not it is to act.

        The step stays open, with its commits, if the phase is the same but for that seat.
        """

    def end(self, state: State) -> Outcome[State]:
        """The game is ended from outside, by a vote or the admin. The place to lift the fog."""
        return Outcome(state)

    @abstractmethod
    def view(self, state: State, seat: int) -> View:
        """What `seat` may know: built up from nothing, never filtered down."""

    def file(self, state: State, seat: int) -> FileOrder | None:
        """With `passes_files`: the file that is this seat's save here, if it may have one."""
        return None

    # From a view

    def examine(self, view: View, file: IO[bytes]) -> dict[str, Any] | None:
        """What the rules need to know of an upload, as a little JSON. The file can seek.

        It becomes `FileOrder.found` before `check`, and is journalled, so a replay needs no file.
        """
        return None

    def may_repeat_file(self, view: View, orders: Sequence[Order]) -> bool:
        """Whether this checked list may carry a file that an earlier step had."""
        return not self.shares_files

    @abstractmethod
    def check(self, view: View, orders: Sequence[Order]) -> Sequence[Problem]:
        """Every problem with a list, each with its `index`."""

    def clashes(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Sequence[Order]]
    ) -> Sequence[Problem]:
        """Problems that arise only from what teammates have already committed."""
        return ()

    def forecast(
        self, view: View, orders: Sequence[Order], teammates: Mapping[int, Submission[Order]]
    ) -> BaseModel | None:
        """What the list would do, such as the odds of a fight, for a board to show.

        The list may be empty, or have any problem that `check` would name. `teammates` has their
        lists so far, each with the `source` "draft" until it is committed. A board may ask at every
        click, so be quick.
        """
        return None

    @abstractmethod
    def parse(self, view: View, line: str) -> Order | Problem | None:
        """One line as an order, or None for chat.

        The line starts with one of `verbs` or `everyday_verbs`, in any case, and has single
        spaces and `->` for any arrow.
        """

    def order_names(self, view: View) -> Iterable[str]:
        """The names that orders use, such as those of places and units.

        They show that a line which isn't an order was meant as one, and so must refuse its list.
        Without them, that takes a number, or words after a verb that `parse` reads as an order.
        """
        return ()

    def example_orders(self, view: View) -> Iterable[Iterable[Order]] | None:
        """For each example to show this seat, a few orders to try. The first legal one is shown.

        None shows `examples` to every seat.
        """
        return None

    @abstractmethod
    def write(self, view: View, order: Order) -> str:
        """The line that `parse` reads as this order."""

    @abstractmethod
    def describe(self, view: View) -> str:
        """The position as text, full enough to play from."""

    @abstractmethod
    def narrate(self, report: Report) -> str:
        """One sentence for an event, including those that earlier versions stored."""

    def draw(self, view: View) -> Drawing | None:
        return None

    def colours(self, view: View) -> Mapping[str, str]:
        """What its board and its picture paint each owner, by name. Use it in `draw` too.

        By default the owners are the seats, and one that is named after a colour has that colour.
        """
        return dict(zip(self.names, seat_colours(self.names), strict=True))

    def bot(self, view: View, dice: Dice) -> Sequence[Order]:
        """A list that passes `check`. Leave it out if the game can't be played by a machine."""
        raise NotImplementedError

    @classmethod
    def has_bot(cls) -> bool:
        return cls.bot is not RuleSet.bot

    def teammates(self, seat: int) -> tuple[int, ...]:
        """The other seats of this seat's team."""
        team = self.seats[seat].team
        return tuple(
            number
            for number, other in enumerate(self.seats)
            if team is not None and other.team == team and number != seat
        )


Rules = RuleSet[Any, Any, Any, Any]
