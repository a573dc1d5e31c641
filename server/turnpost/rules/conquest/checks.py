"""Whether a list can be played, judged from the view alone."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from turnpost.engine import Problem
from turnpost.engine.order_parsing import MAX_PROBLEMS
from turnpost.engine.words import count_of
from turnpost.rules.conquest.atlas import Directory
from turnpost.rules.conquest.fields import CardName, card_title
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.orders import Deploy, Discard, Move, Order, Pick, Play
from turnpost.rules.conquest.view import View
from turnpost.rules.conquest.words import armies


def check(game: Game, view: View, orders: Sequence[Order]) -> list[Problem]:
    checker = _Checker(game, view)
    for checker.index, order in enumerate(orders):
        checker.check(order)
        if len(checker.problems) >= MAX_PROBLEMS:
            return checker.problems
    if view.phase == "orders":
        checker.problems += _deploy_problems(view, orders)
        # A team's limit is left to the last seat that commits; see `clashes`.
        if not view.teammates:
            checker.problems += _limit_problems(view, _cards_in(orders).total())
    return checker.problems


def clashes(
    game: Game, view: View, orders: Sequence[Order], teammates: Mapping[int, Sequence[Order]]
) -> list[Problem]:
    reserved = {seat: _cards_in(teammates.get(seat, ())) for seat in view.teammates}
    used: Counter[CardName] = sum(reserved.values(), Counter())
    problems = []
    for index, order in enumerate(orders):
        if not isinstance(order, Play | Discard):
            continue
        used[order.card] += 1
        holders = [game.names[seat] for seat, cards in reserved.items() if cards[order.card]]
        if holders and used[order.card] > view.cards.get(order.card, 0):
            message = f"the {card_title(order.card)} card is reserved by {' and '.join(holders)}"
            problems.append(Problem("card_reserved", message, index))
    if view.teammates and all(seat in teammates for seat in view.teammates):
        problems += _limit_problems(view, used.total())
    return problems


def _cards_in(orders: Iterable[Order]) -> Counter[CardName]:
    return Counter(order.card for order in orders if isinstance(order, Play | Discard))


def _limit_problems(view: View, cards_used: int) -> list[Problem]:
    if (left := view.excess_cards - cards_used) <= 0:
        return []
    message = f"the hand is over its limit: play or discard {count_of(left, 'more card')}"
    return [Problem("over_hand_limit", message, incomplete=True)]


def _deploy_problems(view: View, orders: Sequence[Order]) -> list[Problem]:
    played = sum(isinstance(order, Play) and order.card == "reinforcement" for order in orders)
    income = view.income + played * view.reinforcement
    deployed = sum(order.armies for order in orders if isinstance(order, Deploy))
    sums = f"the list deploys {deployed} of {income}"
    if deployed < income:
        message = f"{armies(income - deployed)} left to deploy: {sums}"
        return [Problem("armies_left", message, incomplete=True)]
    if deployed > income:
        return [Problem("armies_over", f"{armies(deployed - income)} over your income: {sums}")]
    return []


class _Checker:
    def __init__(self, game: Game, view: View) -> None:
        self.game, self.view = game, view
        self.label = game.atlas.territories.label
        self.index = 0
        self.problems: list[Problem] = []
        self.unpicked = set(view.pickable)
        self.routes: set[tuple[int, int]] = set()
        self.attacked: set[int] = set()
        self.cards: Counter[CardName] = Counter()

    def check(self, order: Order) -> None:
        picking = self.view.phase == "picks"
        if isinstance(order, Pick) != picking:
            now = "only picks are taken now" if picking else "starts aren't being picked now"
            self._refuse("wrong_phase", now)
            return
        match order:
            case Pick():
                self._pick(order)
            case Deploy():
                self._mine(self._find(order.territory))
            case Move():
                self._move(order)
            case Discard():
                self._spend(order.card)
            case Play():
                self._spend(order.card)
                self._reinforcement(order)
                self._seat_targets(order)
                self._land_targets(order)

    def _pick(self, order: Pick) -> None:
        if (territory := self._find(order.territory)) is None:
            return
        territory_id = self.view.territories[territory].id
        if territory_id in self.unpicked:
            self.unpicked.remove(territory_id)
        elif territory_id in self.view.pickable:
            self._refuse("picked_twice", f"{self.label(territory)} is picked twice")
        else:
            self._refuse("not_pickable", f"{self.label(territory)} can't be picked")

    def _move(self, order: Move) -> None:
        source, target = self._find(order.source), self._find(order.to)
        if order.percent and order.armies > 100:
            self._refuse("bad_percent", f"{order.armies}% is more than all of the armies")
        if not (self.game.options.multi_attack and source in self.attacked):
            self._mine(source)
        if source is None or target is None:
            return
        exits = self.game.atlas.exits[source]
        if target not in exits:
            self._refuse(
                "not_a_neighbour",
                f"{self.label(source)} doesn't lead to {self.label(target)};"
                f" it leads to {', '.join(map(self.label, exits[:12])) or 'nowhere'}",
            )
        elif (source, target) in self.routes:
            route = f"from {self.label(source)} to {self.label(target)}"
            self._refuse("moved_twice", f"there is already a move {route}")
        self.routes.add((source, target))
        if order.mode != "transfer":
            self.attacked.add(target)

    def _spend(self, card: CardName) -> None:
        self.cards[card] += 1
        if self.cards[card] > (held := self.view.cards.get(card, 0)):
            have = f"only {held}" if held else "no"
            self._refuse(
                "no_such_card", f"you have {have} {card_title(card)} card{'s' * (held > 1)}"
            )

    def _reinforcement(self, order: Play) -> None:
        adds = self.view.reinforcement
        if order.card == "reinforcement" and order.armies not in {None, adds}:
            self._refuse("bad_target", f"a reinforcement card adds {armies(adds)} in this game")

    def _seat_targets(self, order: Play) -> None:
        for seat in order.seats or (order.seat,):
            if seat is not None and seat in self.view.out:
                self._refuse("seat_out", f"{self.game.names[seat]} is out of the game")
        if order.seats and order.seats[0] == order.seats[1]:
            self._refuse("bad_target", "diplomacy takes two different seats")
        if order.seat == self.view.seat:
            self._refuse("bad_target", f"the {card_title(order.card)} card is for another seat")

    def _land_targets(self, order: Play) -> None:
        self._find(order.bonus, self.game.atlas.bonuses)
        territory = self._find(order.territory)
        if order.card == "airlift":
            self._airlift(self._find(order.source), self._find(order.to))
        elif order.card == "bomb" and territory is not None:
            self._bomb(territory)
        elif order.card == "blockade" and territory in self.attacked:
            return
        elif order.card != "reconnaissance":
            self._mine(territory)

    def _airlift(self, source: int | None, target: int | None) -> None:
        for end in (source, target):
            if end is not None and not self._is_ours(end):
                self._refuse("not_yours", f"{self.label(end)} is not yours or your team's")
        if source is not None and source == target:
            self._refuse("bad_target", "an airlift takes two different territories")

    def _bomb(self, territory: int) -> None:
        owners = (self.view.territories[n].owner for n in self.game.atlas.entrances[territory])
        if self._is_ours(territory):
            self._refuse("bad_target", f"{self.label(territory)} is yours or your team's")
        elif self.view.seat not in owners:
            self._refuse("not_a_neighbour", f"{self.label(territory)} is not next to your land")

    def _is_ours(self, territory: int) -> bool:
        return self.game.allied(self.view.seat, self.view.territories[territory].owner)

    def _mine(self, territory: int | None) -> None:
        if territory is not None and self.view.territories[territory].owner != self.view.seat:
            self._refuse("not_yours", f"{self.label(territory)} is not yours")

    def _find(self, ref: int | str | None, among: Directory | None = None) -> int | None:
        found = None if ref is None else (among or self.game.atlas.territories).find(ref)
        if isinstance(found, Problem):
            self._refuse(found.code, found.message)
            return None
        return found

    def _refuse(self, code: str, message: str) -> None:
        self.problems.append(Problem(code, message, self.index))
