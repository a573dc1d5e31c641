"""What a seat hands in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, Field, StringConstraints

from turnpost.engine.models import Note, OrderModel

Order = TypeVar("Order")

Source = Literal["player", "draft", "bot"]
"""`draft` is a list that its seat never committed, played because time ran out."""

MAX_ORDERS = 5000


@dataclass(frozen=True)
class Submission(Generic[Order]):
    orders: Sequence[Order]
    source: Source = "player"
    seconds: float | None = None
    """From the first `begin` to the last commit, behind a `Gate.TIMER`; otherwise None."""


@dataclass(frozen=True)
class ProposedEnd(Generic[Order]):
    """An end of the game that a list asks for, and that the other seats must agree to."""

    winners: Sequence[int]
    rest: Sequence[Order]
    """The list without the orders that ask for it. This is played, so it must pass `check`."""


def _printable(name: str) -> str:
    if any(character < " " or character == "\x7f" for character in name):
        raise ValueError("a file's name must not hold a line break or control character")
    return name


FileName = Annotated[
    str, StringConstraints(min_length=1, max_length=255), AfterValidator(_printable)
]


class FileOrder(OrderModel):
    """An uploaded file. Only the server writes this order, once it holds the bytes."""

    type: Literal["file"] = "file"
    digest: str
    """SHA-256, in hexadecimal."""
    name: FileName
    size: int
    note: Note = ""
    found: dict[str, Any] | None = Field(None, exclude_if=lambda found: found is None)
    """What `RuleSet.examine` found in it."""
