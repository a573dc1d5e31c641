"""What a rule set provides if a judge works out its steps. The server runs the judge."""

import hashlib
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from turnpost.engine.contract import RuleSet, State, View
from turnpost.engine.dice import Dice
from turnpost.engine.events import Outcome
from turnpost.engine.models import Model, OrderModel
from turnpost.engine.orders import FileOrder, Submission
from turnpost.engine.problems import Problem
from turnpost.engine.rulings import Ruling

MAX_SEATS = 40
MAX_TEXT = 1_000_000
"""Characters in one seat's orders."""


class JudgeOptions(Model):
    judge: str = Field("", max_length=64)
    """The program that works out the turns. It may be left out where only one is installed."""
    settings: dict[str, Any] = Field(default_factory=dict, max_length=100)
    """Those that the judge offers. Any that you leave out keep their defaults."""


class TextOrder(OrderModel):
    """All of a seat's orders, as they were typed."""

    type: Literal["text"] = "text"
    text: str
    sent_back: bool = Field(False, json_schema_extra={"readOnly": True})
    """The admin sent it back, so it is kept only for its author to mend."""

    def as_file(self) -> FileOrder:
        """The journal has it in this form, since a record goes to every seat."""
        data = self.text.encode()
        return FileOrder(digest=hashlib.sha256(data).hexdigest(), name="orders.txt", size=len(data))


JudgeOrder = Annotated[TextOrder | FileOrder, Field(discriminator="type")]


class JudgedRules(RuleSet[JudgeOptions, State, View, JudgeOrder]):
    """A seat's list is one text or one file, which only the judge understands."""

    parses_orders, passes_files = False, True
    verbs = examples = ()
    options_type, order_type = JudgeOptions, JudgeOrder

    @abstractmethod
    def follow(self, state: State | None, ruling: Ruling) -> Outcome[State]:
        """In place of `setup`, which has no state, and of `resolve`."""

    @abstractmethod
    def ruling(self, state: State) -> Ruling:
        """The one that led to this state."""

    def variant(self, state: State | None) -> tuple[str, str]:
        title = self.ruling(state).title if state else ""
        return self.options.judge, title or self.options.judge

    def setup(self, dice: Dice) -> Outcome[State]:
        """With no server, as in a test, a game goes on as if its judge did nothing."""
        return self.follow(None, Ruling())

    def resolve(
        self, state: State, submissions: Mapping[int, Submission[JudgeOrder]], dice: Dice
    ) -> Outcome[State]:
        return self.follow(state, Ruling())

    def check(self, view: View, orders: Sequence[JudgeOrder]) -> list[Problem]:
        if len(orders) > 1:
            return [Problem("several_orders", "send all your orders as one text or one file", 1)]
        return [Problem("bad_orders", fault) for order in orders if (fault := _fault(order))]

    def parse(self, view: View, line: str) -> None:
        return None

    def write(self, view: View, order: JudgeOrder) -> str:
        return order.text if isinstance(order, TextOrder) else order.name


def _fault(order: TextOrder | FileOrder) -> str | None:
    if isinstance(order, FileOrder):
        return "no note goes with these orders; send a message instead" if order.note else None
    if order.sent_back:
        return "the admin sent these orders back"
    if len(order.text) > MAX_TEXT:
        return f"orders may have at most {MAX_TEXT:,} characters"
    if "\0" in order.text:
        return "this game takes its orders as text, and this is not text"
    return None if order.text.strip() else "the orders are empty"
