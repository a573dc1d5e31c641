"""Playing scripted games, in the same way against Turnpost and the peer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from bench.rig import load
from bench.rig.load import Run
from bench.rig.script import Script

IN_FLIGHT = 32


@dataclass
class Match:
    id: str
    tokens: Sequence[str]
    script: Script
    played: int = 0
    """Whole turns."""


class Side(ABC):
    port: int

    @abstractmethod
    def orders_path(self, match: Match, turn: int, seat: int) -> str: ...

    @abstractmethod
    async def verify(self, matches: Sequence[Match]) -> None:
        """Raise `Failed` unless every commit is stored, and the armies are the script's."""

    async def lag(self, matches: Sequence[Match]) -> float:
        """Wait for steps that resolve after their last answer, and say how many seconds it took."""
        return 0

    def commit(self, match: Match, turn: int, seat: int) -> bytes:
        path, body = self.orders_path(match, turn, seat), match.script.body(turn, seat)
        return load.request("PUT", path, match.tokens[seat], body)

    async def play(
        self,
        matches: Sequence[Match],
        turns: int = 1,
        in_flight: int = IN_FLIGHT,
        seats: slice = slice(None),
    ) -> Run:
        """A game keeps to one lane, so its commits arrive in sequence."""
        lanes = [
            [
                self.commit(match, match.played + ahead, seat)
                for ahead in range(1, turns + 1)
                for match in matches[lane::in_flight]
                for seat in range(match.script.seats)[seats]
            ]
            for lane in range(min(in_flight, len(matches)))
        ]
        run = await load.drive(self.port, lanes)
        run.seconds += await self.lag(matches)
        if seats.stop is None:
            for match in matches:
                match.played += turns
        return run
