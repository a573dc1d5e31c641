"""What moves. Territories and bonuses are numbered by their place in the map, not by id."""

from dataclasses import dataclass, field

from turnpost.rules.conquest.fields import CardName

SPYING: tuple[CardName, ...] = ("spy", "reconnaissance", "surveillance")


@dataclass(slots=True)
class Effect:
    """A played card that lasts."""

    card: CardName
    seat: int
    targets: list[int]
    """Seats, or the territory or bonus that is watched."""
    last_turn: int


@dataclass(slots=True)
class State:
    turn: int
    """0 while seats pick."""
    owners: list[int]
    armies: list[int]
    pieces: list[dict[CardName, int]]
    """For each team; whole cards are counted here too."""
    pickable: list[int] = field(default_factory=list)
    cycle: list[int] = field(default_factory=list)
    """The open step's move order, once a cycle has begun."""
    effects: list[Effect] = field(default_factory=list)
    out: list[int] = field(default_factory=list)
    over: bool = False

    def in_force(self, *cards: CardName) -> list[Effect]:
        return [one for one in self.effects if one.card in cards and one.last_turn >= self.turn]
