"""The options, the orders, the state and the view."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from turnpost.engine import FileOrder, Model, Name, OrderModel, Seat
from turnpost.saves import Save, readers

MAX_SEATS = 40
AUTO, ANY = "auto", "any"

# States that were stored before a field came must still give the same digest.
_ONLY_IF_SET = Field(exclude_if=lambda value: value is None)


def games() -> list[str]:
    return [AUTO, ANY, *readers()]


def _as_a_host_sees_it(schema: dict[str, Any]) -> None:
    """`settle` gives a new game `auto`. Only one that was stored without the option is `any`."""
    schema.update(default=AUTO, enum=games())


class Options(Model):
    copy_to_all: bool = False
    """Mail every file to every seat, not only to the seat to move."""
    game: Name = Field(ANY, json_schema_extra=_as_a_host_sees_it)
    """Whose saves to check, and to send to the seat that they wait for. With auto, the first file
    decides. With any, every file goes to the next seat unread."""


class Next(OrderModel):
    """Sends the file to this seat, instead of the next in the list."""

    type: Literal["next"] = "next"
    seat: Seat


class Winners(OrderModel):
    """Proposes to end the game, or concedes it to the sender's only opponent."""

    type: Literal["winners"] = "winners"
    seats: list[Seat] = Field([], max_length=MAX_SEATS)
    """Empty if nobody won."""


class Anyway(OrderModel):
    """Sends a file that its reader would refuse. Every seat is told."""

    type: Literal["anyway"] = "anyway"
    send: bool = True


class Side(OrderModel):
    """Corrects which side of the saves the sender plays."""

    type: Literal["side"] = "side"
    name: Name


Order = Annotated[FileOrder | Next | Winners | Anyway | Side, Field(discriminator="type")]


class Saves(Model):
    """What the next file is checked against."""

    game: str
    """A reader's name, or `auto` before the first file."""
    last: Save | None = None
    seats: list[Seat | None] = Field([])
    """Who plays each side of `last`."""


@dataclass
class State:
    to_move: int = 0
    turn: int = 1
    """Counts the rounds. Once a save has been read, its own turn is shown instead."""
    file: FileOrder | None = None
    sender: int | None = None
    fresh: bool = False
    """Nothing has happened since the file was sent."""
    out: list[int] = field(default_factory=list)
    winners: list[int] | None = None
    """None until the game is over."""
    saves: Annotated[Saves | None, _ONLY_IF_SET] = None
    """None where files go round unread."""
    overruled_by: Annotated[int | None, _ONLY_IF_SET] = None
    """The seat that has just sent a file anyway or corrected its side. The others are mailed."""


class FileView(Model):
    name: str
    size: int
    sender: Seat
    note: str
    save: Save | None = None
    """Null for a file that no reader knows."""


class View(Model):
    turn: int
    to_move: Seat | None
    """Null once the game is over."""
    next: Seat | None
    """Who gets the next file, unless the upload names another seat or waits for its side."""
    playing: list[Seat]
    file: FileView | None
    saves: Annotated[Saves | None, _ONLY_IF_SET] = None
    """Left out where files go round unread."""

    @property
    def sides(self) -> list[str]:
        return self.saves.last.sides if self.saves and self.saves.last else []
