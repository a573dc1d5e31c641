"""What a save reader provides, and what it finds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from turnpost.engine import Count, Model, Name, fold
from turnpost.engine.words import listed

MAX_SIDES = 64


class Save(Model):
    """What a save says of its game. Every seat is shown all of it."""

    game: Name
    """The name of its reader."""
    turn: Count
    to_move: list[Count]
    """Places in `sides`. Real saves may mark none, or several."""
    sides: list[Name] = Field(min_length=1, max_length=MAX_SIDES)
    """The same in every save of one game. A name that comes again gets a number."""

    @field_validator("sides")
    @classmethod
    def _told_apart(cls, sides: list[str]) -> list[str]:
        named: dict[str, str] = {}
        for side in sides:
            tries = (side, *(f"{side[:90]} {number}" for number in range(2, len(sides) + 1)))
            name = next(one for one in tries if fold(one) not in named)
            named[fold(name)] = name
        return list(named.values())

    @model_validator(mode="after")
    def _marks_its_own_sides(self) -> Self:
        if self.to_move != [side for side in range(len(self.sides)) if side in self.to_move]:
            raise ValueError("to_move must list places in sides, in order and once each")
        return self

    @property
    def waits_for(self) -> int | None:
        """The side to move, if exactly one is marked."""
        return self.to_move[0] if len(self.to_move) == 1 else None

    @property
    def awaited(self) -> str:
        """The sides to move, in words."""
        return listed([self.sides[side] for side in self.to_move]) or "no side"


class CutShort(Model):
    """A save of that game whose end is missing."""

    game: Name


Reading = Save | CutShort


@dataclass(frozen=True)
class HotSeat:
    """Where a game keeps its hot-seat saves. Paths have `/` between their parts."""

    windows: Sequence[str] = ()
    """Under the Documents folder, which is also where Steam's Proton has them."""
    macos: Sequence[str] = ()
    """Under `~/Library/Application Support`."""
    linux: Sequence[str] = ()
    """Under `~/.local/share`."""
    steam_id: int | None = None


class SaveReader(ABC):
    """Knows the saves of one game. Instances are shared between threads."""

    name: ClassVar[str]
    """That of its entry point, and the value of a relay's option `game`."""
    title: ClassVar[str]
    extension: ClassVar[str]
    """With its dot."""
    hot_seat: ClassVar[HotSeat] = HotSeat()

    @abstractmethod
    def read(self, file: IO[bytes]) -> Save:
        """Raises `Unreadable` unless it is a save of this game, and `EOFError` if it is cut short.

        The file is at its start, and can seek. Its bytes are a stranger's, so bound every loop.
        """
