"""Production, HQ capacity, reinforcement and supply."""

from collections import Counter
from dataclasses import dataclass, field

from turnpost.rules.hexes.geometry import Hex
from turnpost.rules.regimes import formulas
from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.routes import Network
from turnpost.rules.regimes.scenario.values import POLITICAL, SUPPLY, WAYS
from turnpost.rules.regimes.sight import points_of, spread
from turnpost.rules.regimes.state import Unit, Works
from turnpost.rules.regimes.units import adjust, enlist, send_troops, superiors

POINTS_FOR = {SUPPLY: 1, POLITICAL: 100}
"""Production points for one."""


def anti_supply(game: Game) -> None:
    active = game.state.active
    raiders = (unit for other, unit in game.all_units() if game.at_war(active, other))
    sources = points_of(game.atlas, raiders, "anti_supply")
    game.state.anti_supply = spread(game.atlas, sources, (100, 100, 50))


@dataclass(frozen=True)
class Haul:
    """What a route does to its load, in percent."""

    arrives: int
    raided: int


def haul(game: Game, network: Network, hq: Unit, at: Hex) -> Haul:
    routes, rules = network.routes(hq.at), game.atlas.rules
    if at not in routes:
        return Haul(0, 0)
    points = sum(game.state.anti_supply.get(passed, 0) for passed in routes.path(at)[1:])
    arrives = formulas.delivered_percent(rules, routes.costs[at])
    return Haul(arrives, formulas.anti_supply_percent(rules, points))


def production(game: Game, number: int) -> None:
    regime, network = game.state.regimes[number], Network.of(game, number)
    made: Counter[str] = Counter()
    waiting: Counter[str] = Counter()
    raided = 0
    for works in game.works_of(number):
        made.update(_make(game, number, works))
        regime.points += works.waiting.pop(POLITICAL, 0)
        if hq := _customer(regime.units, network, works):
            raided += _deliver(works, hq, haul(game, network, hq, works.at))
        waiting.update(works.waiting)
    if made or waiting or raided:
        data = {"made": dict(made), "waiting": dict(waiting), "raided": raided}
        game.tell("production", number, data)


def _make(game: Game, number: int, works: Works) -> dict[str, int]:
    atlas, made = game.atlas, {}
    output = atlas.locations[works.at].output * (100 - works.damage) // 100
    if atlas.owner(game.state.original, works.at) not in (number, None):
        output = output * atlas.rules.occupied_output // 100
    for product, share in works.produces.items():
        if product in POINTS_FOR or product in game.state.regimes[number].models:
            price = POINTS_FOR.get(product) or atlas.troop_types[product].cost
            points = works.progress.pop(product, 0) + output * share // 100
            adjust(works.progress, product, points % price)
            adjust(works.waiting, product, points // price)
            made[product] = points // price
    return {product: count for product, count in made.items() if count}


def _customer(units: dict[str, Unit], network: Network, works: Works) -> Unit | None:
    if works.hq is not None:
        return units[works.hq]
    near = [hq for hq in units.values() if hq.is_hq and works.at in network.routes(hq.at)]
    return min(near, key=lambda hq: network.routes(hq.at).costs[works.at], default=None)


def _deliver(works: Works, hq: Unit, route: Haul) -> int:
    """Gives the supply that was raided on the way."""
    raided = 0
    for product, count in list(works.waiting.items()):
        sent = formulas.share_up(count, route.arrives)
        adjust(works.waiting, product, -sent)
        if product == SUPPLY:
            raided = sent * route.raided // 100
            hq.supply += sent - raided
        else:
            enlist(hq, product, sent, readiness=100, experience=0)
    return raided


def hq_capacity(game: Game, number: int) -> None:
    kinds = game.atlas.troop_types
    for hq in game.state.regimes[number].units.values():
        if hq.is_hq:
            hq.capacity = {
                way: sum(kinds[kind].carries.get(way, 0) * n for kind, n in hq.troops.items())
                for way in WAYS
            }


def auto_reinforce(game: Game, number: int) -> None:
    """The weakest units first, each from the nearest HQ up its chain with troops to spare."""
    units, network = game.state.regimes[number].units, Network.of(game, number)
    sent: dict[str, dict[str, int]] = {}

    def strength(unit: Unit) -> int:
        return 100 * unit.size // max(1, sum(unit.establishment.values()))

    for unit in sorted(units.values(), key=strength):
        for hq in superiors(units, unit):
            for kind, full in unit.establishment.items():
                count = min(full - unit.troops.get(kind, 0), spare(hq, kind))
                if hq.at != unit.at:
                    weight = game.atlas.troop_types[kind].weight
                    count = min(count, hq.capacity.get("land", 0) // weight)
                if count > 0 and unit.at in network.routes(hq.at, "land"):
                    send_troops(game.atlas, hq, unit, kind, count, "land")
                    adjust(sent.setdefault(unit.name, {}), kind, count)
    if sent:
        game.tell("reinforced", number, {"units": sent})


def spare(hq: Unit, kind: str) -> int:
    """What an HQ holds beyond its own establishment."""
    return min(hq.troops.get(kind, 0) - hq.establishment.get(kind, 0), hq.size - 1)


def supply(game: Game, number: int) -> None:
    units = game.state.regimes[number].units
    flow = _Flow(game, units, Network.of(game, number))
    tops = [unit for unit in units.values() if unit.hq is None]
    for top in tops:
        flow.ask(top)
        flow.share_out(top)
    used = sum(_consume(game, unit) for unit in units.values())
    short = {unit.name: unit.supplied for unit in units.values() if unit.supplied < 100}
    if units:
        data = {"used": used, "raided": flow.raided, "short": short}
        game.tell("supply", number, data, routine=not (short or flow.raided))


def _appetite(game: Game, unit: Unit) -> int:
    """More than its need is of use only to a unit that its need wouldn't make ready."""
    tired = unit.readiness + game.atlas.rules.readiness_supplied < 100
    need = game.atlas.total(unit.troops, "upkeep")
    return formulas.share_up(need, formulas.PLENTY) if tired else need


def _consume(game: Game, unit: Unit) -> int:
    need = game.atlas.total(unit.troops, "upkeep")
    used = min(unit.supply, _appetite(game, unit))
    unit.supply -= used
    unit.supplied = min(formulas.PLENTY, 100 * used // need) if need else formulas.PLENTY
    return used


@dataclass
class _Flow:
    """Requests go up a chain of HQs, and supply comes down it."""

    game: Game
    units: dict[str, Unit]
    network: Network
    requests: dict[str, list[tuple[Unit, int, Haul]]] = field(default_factory=dict)
    """For each HQ: who asks, for how much that the route can carry, and the route."""
    raided: int = 0

    def ask(self, unit: Unit) -> int:
        """What the unit lacks, for itself and for everything under it."""
        requests = self.requests[unit.name] = []
        for under in self.units.values() if unit.is_hq else ():
            if under.hq == unit.name:
                route = haul(self.game, self.network, unit, under.at)
                requests.append((under, formulas.share_up(self.ask(under), route.arrives), route))
        return max(0, self._wanted(unit) - unit.supply)

    def share_out(self, hq: Unit) -> None:
        """When there isn't enough, everyone gets the same share of what they asked for."""
        wanted = self._wanted(hq)
        stock = min(hq.supply, wanted)
        for under, asked, route in self.requests[hq.name]:
            sent = asked * stock // wanted if asked else 0
            raided = sent * route.raided // 100
            hq.supply -= sent
            under.supply += sent - raided
            self.raided += raided
            self.share_out(under)

    def _wanted(self, unit: Unit) -> int:
        atlas = self.game.atlas
        reserve = atlas.total(unit.troops, "upkeep") * atlas.rules.supply_reserve // 100
        passed_on = sum(asked for _, asked, _ in self.requests[unit.name])
        return _appetite(self.game, unit) + reserve + passed_on
