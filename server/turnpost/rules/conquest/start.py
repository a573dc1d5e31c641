"""From options to a first position: dealt, picked or laid out by the host."""

from collections.abc import Iterator, Mapping, Sequence

from turnpost.engine import Dice, Event, Outcome, Problem, Refusal, Submission, fold
from turnpost.rules.conquest import hands, move_order
from turnpost.rules.conquest.fields import NEUTRAL
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.log import Log
from turnpost.rules.conquest.options import Options, Placement
from turnpost.rules.conquest.orders import Order, Pick
from turnpost.rules.conquest.sight import Sight
from turnpost.rules.conquest.state import State


def settle(game: Game) -> Options:
    options = game.options
    if problems := list(_problems(game)):
        raise Refusal(*problems)
    settled: dict[str, object] = {"custom_start": bool(options.position or options.hands)}
    if options.position is None:
        settled["starts"] = min(options.starts, _room(game) // len(game.names))
    return options.model_copy(update=settled)


def set_up(game: Game, dice: Dice) -> Outcome[State]:
    options, size = game.options, game.atlas.size
    state = State(1, [NEUTRAL] * size, [options.neutral_armies] * size, hands.starting_pieces(game))
    if options.position is not None:
        for placement in options.position:
            territory = game.atlas.territories.number(placement.territory)
            state.owners[territory], state.armies[territory] = placement.owner, placement.armies
        return Outcome(state)
    pool = {one for group, count in _groups(game) for one in dice.shuffled(group)[:count]}
    # Wastelands take the place of possible starts only when there is no other land left.
    starts_last = sorted(dice.shuffled(range(size)), key=pool.__contains__)
    for territory in starts_last[: options.wastelands]:
        state.armies[territory] = options.wasteland_armies
        pool.discard(territory)
    state.pickable = sorted(pool)
    if options.distribution == "automatic":
        # In seat order, which gives away nothing of a secret move order.
        return Outcome(state, distribute(game, state, {}, game.playing(state), dice))
    state.turn = 0
    for territory in pool:
        state.armies[territory] = options.unpicked_armies
    return Outcome(state)


def distribute(
    game: Game,
    state: State,
    submissions: Mapping[int, Submission[Order]],
    order: list[int],
    dice: Dice,
) -> list[Event]:
    """Each seat in turn takes its best pick that is still free, or else any free one."""
    territories = game.atlas.territories
    sight = Sight(game, state, game.options.fog)
    log = Log(sight)
    spare = iter(dice.shuffled(state.pickable))
    wishes = {
        seat: (territories.number(one.territory) for one in given.orders if isinstance(one, Pick))
        for seat, given in submissions.items()
    }

    def take(seat: int, _round: int) -> bool:
        sources = (wishes.get(seat, ()), spare)
        territory = next(one for some in sources for one in some if state.owners[one] == NEUTRAL)
        state.owners[territory], state.armies[territory] = seat, game.options.start_armies
        data = {"territory": territories.ids[territory]}
        log.add("pick", seat, data, told=sight.of(territory).owner)
        return True

    move_order.weave(order, dict.fromkeys(order, range(game.options.starts)), take)
    state.pickable = []
    return log.events


def _groups(game: Game) -> Iterator[tuple[Sequence[int], int]]:
    """Sets of territories that share none, each with how many of them are pickable."""
    if game.options.pickable == "all":
        yield range(game.atlas.size), game.atlas.size
        return
    seen: set[int] = set()
    # Where bonuses overlap, a territory counts for the smallest.
    for region in sorted(game.atlas.regions, key=lambda region: len(region.territories)):
        group = [territory for territory in region.territories if territory not in seen]
        if region.value > 0 and group:
            seen.update(group)
            yield group, 1 if game.options.pickable == "warlords" else len(group) - 1


def _room(game: Game) -> int:
    pickable = sum(count for _, count in _groups(game))
    return max(0, min(pickable, game.atlas.size - game.options.wastelands))


def _problems(game: Game) -> Iterator[Problem]:
    options, seats = game.options, len(game.names)
    if "neutral" in map(fold, game.names):
        yield Problem("bad_seats", "no seat may be called `neutral`", field="seats")
    if options.position is not None:
        yield from _position_problems(game, options.position)
    elif options.custom_start and not options.hands:
        yield _bad("custom_start", "give a `position` or `hands` to make a custom start")
    elif (room := _room(game)) < seats:
        causes = f"pickable: {options.pickable}, wastelands: {options.wastelands}"
        yield _bad("map", f"it has {room} possible starts for {seats} seats ({causes})")


def _position_problems(game: Game, position: Sequence[Placement]) -> Iterator[Problem]:
    territories, placed, unknown = game.atlas.territories, set(), 0
    for index, placement in enumerate(position):
        found = territories.find(placement.territory)
        if isinstance(found, Problem):
            yield _bad(f"position.{index}.territory", found.message)
            # Looking for near names is slow, and so many mean that it is the wrong map.
            if (unknown := unknown + 1) == 20:
                return
        elif found in placed:
            yield _bad(f"position.{index}", f"{territories.label(found)} is listed twice")
        placed.add(found)
    owners = {placement.owner for placement in position}
    for seat, name in enumerate(game.names):
        if seat not in owners:
            yield _bad("position", f"{name} has no territory")


def _bad(field: str, message: str) -> Problem:
    return Problem("bad_options", f"options.{field}: {message}", field=field)
