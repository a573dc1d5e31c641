"""Who can see what. A set of seats is a bit mask here, as it is worked out for every event."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from turnpost.rules.conquest.fields import NEUTRAL
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.options import Fog
from turnpost.rules.conquest.state import SPYING, Effect, State

Shown = Literal["nothing", "owner", "armies"]

FOGS: Mapping[Fog, tuple[Shown, Shown]] = {
    # Next to my land, and elsewhere. Whoever sees the armies sees the owner too.
    "none": ("armies", "armies"),
    "light": ("armies", "owner"),
    "normal": ("armies", "nothing"),
    "dense": ("owner", "owner"),
    "heavy": ("owner", "nothing"),
    "complete": ("nothing", "nothing"),
}


@dataclass(slots=True)
class Watchers:
    """The seats that see a territory's owner, and those that see its armies too."""

    owner: int
    armies: int


@lru_cache(maxsize=4096)
def seats_in(mask: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(mask.bit_length()) if mask >> seat & 1)


class Sight:
    """Follows the state as it changes."""

    def __init__(self, game: Game, state: State, fog: Fog) -> None:
        self._atlas, self._owners = game.atlas, state.owners
        self._near, self.far = FOGS[fog]
        self.everyone = (1 << len(game.names)) - 1
        self.team = {NEUTRAL: 0}
        """For each owner, the seats that share its vision."""
        for team in game.teams:
            self.team.update(dict.fromkeys(team, sum(1 << seat for seat in team)))
        self._watching_owner = dict(self.team)
        self._watching_land: dict[int, int] = {}
        for effect in state.in_force(*SPYING):
            self.add(effect)

    def add(self, effect: Effect) -> None:
        team, (target,) = self.team[effect.seat], effect.targets
        land: Iterable[int] = ()
        if effect.card == "spy":
            self._watching_owner[target] |= team
        elif effect.card == "reconnaissance":
            land = (target, *self._atlas.exits[target])
        else:
            land = self._atlas.regions[target].territories
        for territory in land:
            self._watching_land[territory] = self._watching_land.get(territory, 0) | team

    def of(self, territory: int) -> Watchers:
        if self.far == "armies":
            return Watchers(self.everyone, self.everyone)
        owners, team = self._owners, self.team
        armies = self._watching_owner[owners[territory]] | self._watching_land.get(territory, 0)
        near = 0
        if self._near != "nothing":
            for neighbour in self._atlas.entrances[territory]:
                near |= team[owners[neighbour]]
        if self._near == "armies":
            armies |= near
        return Watchers(self.everyone if self.far == "owner" else armies | near, armies)

    def seen_by(self, seat: int) -> tuple[set[int], set[int]]:
        """The land whose owner a seat sees, and that whose armies it sees, besides `far`."""
        me, exits = 1 << seat, self._atlas.exits
        watched = {owner for owner, seats in self._watching_owner.items() if seats & me}
        held = [land for land, owner in enumerate(self._owners) if owner in watched]
        armies = {*held, *(land for land, seats in self._watching_land.items() if seats & me)}
        if self._near == "nothing":
            return armies, armies
        owners = armies.union(*[exits[n] for n in held if self.team[self._owners[n]] & me])
        return owners, owners if self._near == "armies" else armies

    def insiders(self, *seats: int) -> int:
        """Who learns in full of what these seats do or suffer: their teams, or with no fog all."""
        told = self.everyone if self.far == "armies" else 0
        for seat in seats:
            told |= self.team[seat]
        return told
