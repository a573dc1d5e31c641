"""Orders to show as help."""

from collections.abc import Iterable, Iterator

from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.orders import TARGETS, Deploy, Discard, Mode, Move, Order, Pick, Play
from turnpost.rules.conquest.view import Land, View

Route = tuple[Land, Land]


def to_try(game: Game, view: View) -> Iterator[Iterable[Order]]:
    if view.phase == "picks":
        yield (Pick(territory=start) for start in view.pickable)
        return
    lands = view.territories
    mine = [number for number, land in enumerate(lands) if land.owner == view.seat]
    routes = [(lands[number], lands[n]) for number in mine for n in game.atlas.exits[number]]
    team = game.teams[game.team_of[view.seat]]
    inward = [route for route in routes if route[1].owner in team]
    outward = [route for route in routes if route[1].owner not in team]
    homes = [home for home, _ in outward] or [lands[number] for number in mine]
    yield (Deploy(territory=home.id, armies=view.income) for home in homes if view.income)
    yield (_move(route, max(1, view.income), "either") for route in outward or inward)
    yield (_move(route, 50, "attack", percent=True) for route in outward[::-1])
    yield (_move(route, 1, "transfer") for route in inward)
    yield (play for route in (outward or inward)[:1] for play in _plays(game, view, route))
    yield (Discard(card=card) for card in view.cards)


def _move(route: Route, armies: int, mode: Mode, percent: bool = False) -> Move:
    ends = {"from": route[0].id, "to": route[1].id}
    return Move.model_validate({**ends, "armies": armies, "mode": mode, "percent": percent})


def _plays(game: Game, view: View, route: Route) -> Iterator[Play]:
    home, beside = route
    others = [seat for seat in range(len(game.names)) if seat not in (view.seat, *view.out)]
    other = next((seat for seat in others if seat not in view.teammates), view.seat)
    own = [land.id for land in view.territories if land.owner == view.seat and land is not home]
    for card in view.cards:
        targets = {
            "territory": beside.id if card in ("bomb", "reconnaissance") else home.id,
            "from": next(iter(own), None),
            "to": home.id,
            "armies": 1,
            "seat": other,
            "seats": (view.seat, other),
            "bonus": next(iter(game.atlas.bonuses.ids), None),
        }
        taken = {name: targets[name] for name in TARGETS[card]}
        if None not in taken.values():
            yield Play.model_validate({"card": card, **taken})
