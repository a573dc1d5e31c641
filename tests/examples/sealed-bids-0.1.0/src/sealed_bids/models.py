from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from turnpost.engine import Count, Model, OrderModel, Seat


class Options(Model):
    coins: Count = 20
    """What each seat has to spend in the whole game."""
    lots: int = Field(5, ge=1, le=50)
    """How many lots are sold, one a turn."""


class Bid(OrderModel):
    type: Literal["bid"] = "bid"
    coins: Count


@dataclass
class State:
    turn: int
    lots: list[int]
    coins: list[int]
    points: list[int]
    out: list[int]


class View(Model):
    lot: int | None
    coins: int
    points: list[tuple[Seat, int]]
