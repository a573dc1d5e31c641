"""The options, the orders, the state and the view."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from turnpost.engine import FileOrder, Model, OrderModel, Seat

MAX_SEATS = 40


class Options(Model):
    copy_to_all: bool = False
    """Mail every file to every seat, not only to the seat to move."""


class Next(OrderModel):
    """Sends the file to this seat, instead of the next in the list."""

    type: Literal["next"] = "next"
    seat: Seat


class Winners(OrderModel):
    """Proposes to end the game, or concedes it to the sender's only opponent."""

    type: Literal["winners"] = "winners"
    seats: list[Seat] = Field([], max_length=MAX_SEATS)
    """Empty if nobody won."""


Order = Annotated[FileOrder | Next | Winners, Field(discriminator="type")]


@dataclass
class State:
    to_move: int = 0
    turn: int = 1
    file: FileOrder | None = None
    sender: int | None = None
    fresh: bool = False
    """Nothing has happened since the file was sent."""
    out: list[int] = field(default_factory=list)
    winners: list[int] | None = None
    """None until the game is over."""


class FileView(Model):
    name: str
    size: int
    sender: Seat
    note: str


class View(Model):
    turn: int
    to_move: Seat | None
    """Null once the game is over."""
    next: Seat | None
    """Who gets the next file, unless the upload names another seat."""
    playing: list[Seat]
    file: FileView | None
