"""Where a game stands."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Gate(StrEnum):
    """What `begin` means in a step. An actor behind a gate sees nothing until it begins."""

    NONE = "none"
    TIMER = "timer"
    """Each actor's `begin` starts its own timer, and changes nothing else."""
    TURN = "turn"
    """The one actor's `begin` goes to `RuleSet.begin`, and a new step opens."""


@dataclass(frozen=True)
class Phase:
    name: str
    turn: int
    actors: tuple[int, ...]
    """The seats that the step waits for. With none, the server resolves it by itself."""
    out: tuple[int, ...] = ()
    """The seats that have lost or left."""
    gate: Gate = Gate.NONE
    tell: tuple[int, ...] = ()
    """Seats to mail as the step opens, even if they aren't to act or have just acted."""
    span: str | None = None
    """Steps in a row with the same span share one deadline. Without one, each has its own."""
    immediate: bool = False
    """A list executes as it arrives, even in a game with a fixed schedule."""
    takes_file: bool = False
    may_take_back: int | None = None
    """A seat that may still withdraw its last commit, which rewinds the game to that step."""
    move_order: tuple[int, ...] | None = None
    """Only where the rules make it public."""
    plays_as: tuple[str, ...] = ()
    """What each seat plays, such as a nation, or "" while that isn't known. Every seat sees it."""
    over: Literal[False] = False


@dataclass(frozen=True)
class GameOver:
    turn: int
    winners: tuple[int, ...]
    reason: str = "victory"
    out: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    """Each seat's place, from 1; ties share one. Without them, those who are out come last."""
    over: Literal[True] = True
