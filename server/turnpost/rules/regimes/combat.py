"""Battles. All of this is a house rule."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from turnpost.rules.hexes.geometry import Hex, distance, hex_name
from turnpost.rules.regimes import sight, units
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.formulas import clamp
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.state import TroopModel, Unit

WORST_ROUND = 300
"""The most that a side loses in a round, in thousandths, before luck."""
LUCK = range(75, 126)
"""Each side's losses in a round are scaled by one of these percentages."""


def strength(atlas: Atlas, models: Mapping[str, TroopModel], unit: Unit, quality: str) -> int:
    """`attack` or `defence`, halved at no readiness and doubled at full experience."""
    raw = sum(
        int(getattr(models.get(kind) or atlas.troop_types[kind], quality)) * count
        for kind, count in unit.troops.items()
    )
    return raw * (100 + unit.readiness) * (100 + unit.experience) // 20_000


def sheltered(atlas: Atlas, defence: int, at: Hex, entrenchment: int) -> int:
    return defence * (100 + atlas.terrain[at].defence + entrenchment) // 100


def uncrowded_percent(atlas: Atlas, weight: int, earlier: int) -> int:
    """What is left of an attack's strength when too much has attacked one hex this turn."""
    fresh = clamp(atlas.rules.battle_stack - earlier, weight)
    return 50 + 50 * fresh // weight


def most_rounds(atlas: Atlas, attackers: list[Unit]) -> int:
    paid_for = min(unit.ap for unit in attackers) // atlas.rules.round_ap
    return min(atlas.rules.battle_rounds, paid_for)


def loss_per_mille(atlas: Atlas, own: int, opposed: int) -> int:
    return min(WORST_ROUND, 10 * atlas.rules.round_losses * opposed // max(1, own))


@dataclass
class Side:
    members: list[tuple[int, Unit]]
    lost: dict[tuple[int, str], Counter[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.began = self.size
        self.morale = sum(unit.morale * unit.size for _, unit in self.members) // self.began

    @property
    def size(self) -> int:
        return sum(unit.size for _, unit in self.members)

    @property
    def lost_percent(self) -> int:
        return 100 * (self.began - self.size) // self.began

    @property
    def broken(self) -> bool:
        """A side gives up once it has lost half its morale, as a percentage of its troops."""
        return self.size < self.began and 2 * self.lost_percent >= self.morale

    def suffer(self, game: Game, per_mille: int) -> None:
        per_mille = per_mille * game.dice.choice(LUCK) // 100
        for regime, unit in self.members:
            dead = units.casualties(game, unit, per_mille)
            self.lost.setdefault((regime, unit.name), Counter()).update(dead)
            unit.readiness = clamp(unit.readiness - game.atlas.rules.round_readiness)
            unit.experience = clamp(unit.experience + 1)

    def losses_of(self, regime: int) -> dict[str, dict[str, int]]:
        return {name: dict(dead) for (whose, name), dead in self.lost.items() if whose == regime}


def attack(game: Game, at: Hex, attacking: list[Unit]) -> None:
    active = game.state.active
    attackers = Side([(active, unit) for unit in attacking])
    defenders = Side(game.enemies_at(active, at))
    rounds = _fight(game, at, attackers, defenders)
    _scar(game, at, rounds)
    for unit in attacking:
        unit.ap -= rounds * game.atlas.rules.round_ap
        unit.entrenchment //= 2
    for side in (attackers, defenders):
        for _, unit in side.members:
            unit.morale = clamp(unit.morale - side.lost_percent // 2)
    beaten = not defenders.size or (defenders.broken and not attackers.broken)
    _report(game, at, attackers, defenders, rounds, beaten)
    for regime, unit in attackers.members + defenders.members:
        if not unit.troops:
            units.remove(game, regime, unit, "destroyed")
    for regime, unit in defenders.members:
        if beaten and unit.troops:
            _retreat(game, regime, unit, attacking)
    sight.reveal(game, active, {at: sight.PLAIN_SIGHT})


def _fight(game: Game, at: Hex, attackers: Side, defenders: Side) -> int:
    """Gives the number of rounds fought."""
    atlas, regimes, stacked = game.atlas, game.state.regimes, game.active.stacked
    weight = sum(atlas.total(unit.troops, "weight") for _, unit in attackers.members)
    uncrowded = uncrowded_percent(atlas, weight, stacked.get(at, 0))
    stacked[at] = stacked.get(at, 0) + weight
    most, rounds = most_rounds(atlas, [unit for _, unit in attackers.members]), 0
    while rounds < most and not (attackers.broken or defenders.broken):
        blow = sum(strength(atlas, game.active.models, u, "attack") for _, u in attackers.members)
        blow = blow * uncrowded // 100
        guard = sum(
            sheltered(atlas, strength(atlas, regimes[r].models, u, "defence"), at, u.entrenchment)
            for r, u in defenders.members
        )
        attackers.suffer(game, loss_per_mille(atlas, blow, guard))
        defenders.suffer(game, loss_per_mille(atlas, guard, blow))
        rounds += 1
    return rounds


def _scar(game: Game, at: Hex, rounds: int) -> None:
    rules, delays = game.atlas.rules, game.active.delays
    if rounds > rules.quick_battle:
        delays[at] = delays.get(at, 0) + (rounds - rules.quick_battle) * rules.battle_delay
    if works := game.state.works.get(at):
        works.damage = clamp(works.damage + rounds * rules.round_damage)


def _report(
    game: Game, at: Hex, attackers: Side, defenders: Side, rounds: int, beaten: bool
) -> None:
    active, atlas = game.state.active, game.atlas
    defending = list(dict.fromkeys(regime for regime, _ in defenders.members))
    gist = {"at": hex_name(at), "won": beaten}
    onlookers = [
        other
        for other in game.everyone
        if other not in (active, *defending)
        and sight.sight_of(game, other)(at) >= atlas.rules.recon_seen
    ]

    def account(regime: int, own: Side, other: Side) -> dict[str, object]:
        killed = other.began - other.size
        return {**gist, "rounds": rounds, "lost": own.losses_of(regime), "killed": killed}

    glimpses = dict.fromkeys(onlookers, gist)
    game.tell("attacked", active, account(active, attackers, defenders), glimpses)
    for regime in defending:
        data = account(regime, defenders, attackers)
        game.tell("defended", regime, data | {"won": not beaten, "attacker": atlas.names[active]})
    for witness in defending + onlookers:
        game.remember(witness, "attacked", active, at)


def _retreat(game: Game, regime: int, unit: Unit, attacking: list[Unit]) -> None:
    """To the friendly hex farthest from the attackers. With none, the unit surrenders."""
    barred = game.barred(regime)
    ways = [
        at
        for at in game.atlas.grid.adjacent[unit.at]
        if game.allied(regime, game.owner(at)) and at not in barred
    ]
    if not ways:
        units.remove(game, regime, unit, "surrounded")
        return
    unit.at = max(ways, key=lambda at: sum(distance(at, other.at) for other in attacking))
    unit.entrenchment = 0
    game.tell("retreated", regime, {"unit": unit.name, "to": hex_name(unit.at)})
