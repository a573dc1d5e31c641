"""What scripted events do. An effect whose unit is gone does nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from turnpost.engine import fold
from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.regimes import ground, sight, units
from turnpost.rules.regimes.formulas import clamp
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.scenario import script
from turnpost.rules.regimes.scenario.forces import MAX_HQS, MAX_UNITS
from turnpost.rules.regimes.scenario.values import MAX_TITLE
from turnpost.rules.regimes.state import Unit
from turnpost.rules.regimes.steps.victory import decide


@dataclass(frozen=True)
class Cause:
    """The regime that an event runs for, and what its card chose."""

    game: Game
    regime: int
    at: Hex | None = None
    unit: str | None = None

    def apply(self, effect: script.Effect) -> None:
        _EFFECTS[effect.type](self, self.whose(getattr(effect, "regime", None)), effect)

    def whose(self, name: str | None) -> int:
        return self.regime if name is None else self.game.atlas.names.index(name)

    def where(self, at: Hex | None) -> Hex:
        chosen = at or self.at
        assert chosen is not None, "the scenario's reader lets no effect go without a hex"
        return chosen

    def which(self, regime: int, name: str | None) -> Unit | None:
        return self.game.state.regimes[regime].units.get(name or self.unit or "")


def _message(cause: Cause, regime: int, effect: script.Message) -> None:
    if effect.everyone:
        cause.game.announce("message", None, {"text": effect.text})
    else:
        cause.game.tell("message", regime, {"text": effect.text})


def _variable(cause: Cause, regime: int, effect: script.SetVariable) -> None:
    variables = cause.game.state.variables
    start = variables[effect.variable] if effect.set is None else effect.set
    variables[effect.variable] = start + effect.add


def _points(cause: Cause, regime: int, effect: script.AddPoints) -> None:
    holder = cause.game.state.regimes[regime]
    change = max(effect.add, -holder.points)
    holder.points += change
    cause.game.tell("points", regime, {"change": change, "points": holder.points})


def _raise(cause: Cause, regime: int, effect: script.RaiseUnit) -> None:
    game, atlas = cause.game, cause.game.atlas
    army, barred = game.state.regimes[regime].units, game.barred(regime)
    hqs = [unit.name for unit in army.values() if unit.is_hq]
    near = sorted(atlas.around(cause.where(effect.at), 2), key=lambda pair: pair[1])
    free = [at for at, _ in near if at in atlas.land and at not in barred]
    if not free or len(army) >= MAX_UNITS or (effect.is_hq and len(hqs) >= MAX_HQS):
        game.tell("no_room", regime, {"unit": effect.name})
        return
    first_hq = None if effect.is_hq else next(iter(hqs), None)
    name, at = _new_name(effect.name, army), free[0]
    army[name] = units.muster(atlas, effect, name, at, effect.hq if effect.hq in hqs else first_hq)
    data = {"unit": name, "at": hex_name(at), "troops": effect.troops, "supply": effect.supply}
    game.tell("raised", regime, data)
    if game.owner(at) is None or game.at_war(regime, game.owner(at)):
        ground.hand_over(game, regime, [at], "event")


def _new_name(name: str, army: dict[str, Unit]) -> str:
    used = set(map(fold, army))
    if fold(name) not in used:
        return name
    numbered = (f"{name[: MAX_TITLE - 4].rstrip()} {number}" for number in count(2))
    return next(one for one in numbered if fold(one) not in used)


def _disband(cause: Cause, regime: int, effect: script.Disband) -> None:
    if unit := cause.which(regime, effect.unit):
        units.remove(cause.game, regime, unit, "disbanded")


def _bolster(cause: Cause, regime: int, effect: script.Bolster) -> None:
    if unit := cause.which(regime, effect.unit):
        for kind, number in effect.troops.items():
            units.adjust(unit.troops, kind, number)
        unit.supply += effect.supply
        unit.readiness = clamp(unit.readiness + effect.readiness)
        unit.morale = clamp(unit.morale + effect.morale)
        unit.experience = clamp(unit.experience + effect.experience)
        unit.entrenchment = clamp(unit.entrenchment + effect.entrenchment, 1000)
        changes = effect.model_dump(exclude={"type", "regime", "unit"})
        cause.game.tell("bolstered", regime, {"unit": unit.name, **changes})


def _strike(cause: Cause, regime: int, effect: script.Strike) -> None:
    """The striker learns nothing of what it hit, or a strike would be a way to scout."""
    game, at = cause.game, cause.where(effect.at)
    game.tell("strike", regime, {"at": hex_name(at)})
    for victim, unit in game.enemies_at(regime, at):
        lost = units.casualties(game, unit, 10 * effect.percent)
        unit.readiness = clamp(unit.readiness - effect.percent)
        game.tell("struck", victim, {"unit": unit.name, "at": hex_name(at), "lost": lost})
        game.remember(victim, "strike", regime, at)
        if not unit.troops:
            units.remove(game, victim, unit, "destroyed")
    owner = game.owner(at)
    if owner is not None and at in game.state.works and game.at_war(regime, owner):
        works = game.state.works[at]
        works.damage = clamp(works.damage + effect.percent)
        game.tell("damaged", owner, {"location": works.name, "damage": works.damage})


def _scout(cause: Cause, regime: int, effect: script.Scout) -> None:
    game, at = cause.game, cause.where(effect.at)
    area = game.atlas.grid.within(at, effect.radius)
    sight.reveal(game, regime, dict.fromkeys(area, sight.PLAIN_SIGHT))
    game.tell("scouted", regime, {"at": hex_name(at), "radius": effect.radius})


def _owner(cause: Cause, regime: int, effect: script.SetOwner) -> None:
    game, barred = cause.game, cause.game.barred(regime)
    hexes = [
        at
        for at in game.atlas.grid.within(cause.where(effect.at), effect.radius)
        if at in game.atlas.land and at not in barred and game.owner(at) != regime
    ]
    ground.hand_over(game, regime, hexes, "event")


def _relation(cause: Cause, regime: int, effect: script.SetRelation) -> None:
    regimes, other = cause.game.state.regimes, cause.whose(effect.other)
    if other != regime and regimes[regime].stances[other] != effect.stance:
        regimes[regime].stances[other] = regimes[other].stances[regime] = effect.stance
        cause.game.announce("relation", regime, {"other": effect.other, "stance": effect.stance})


def _sleep(cause: Cause, regime: int, effect: script.SetSleep) -> None:
    sleeper, asleep = cause.game.state.regimes[regime], effect.type == "sleep"
    if sleeper.asleep != asleep:
        sleeper.asleep = asleep
        cause.game.announce(effect.type, regime, {})


def _card(cause: Cause, regime: int, effect: script.GiveCard) -> None:
    gifts = cause.game.state.regimes[regime].gifts
    if effect.card not in gifts:
        gifts.append(effect.card)


def _victory(cause: Cause, regime: int, effect: script.Victory) -> None:
    decide(cause.game, [regime], "scripted victory")


_EFFECTS: dict[str, Callable[[Cause, int, Any], None]] = {
    "message": _message,
    "variable": _variable,
    "points": _points,
    "raise": _raise,
    "disband": _disband,
    "bolster": _bolster,
    "strike": _strike,
    "scout": _scout,
    "owner": _owner,
    "relation": _relation,
    "sleep": _sleep,
    "wake": _sleep,
    "card": _card,
    "victory": _victory,
}
