"""One turn's deploys and moves: hold the bonuses, take what pays best, bring up the rest."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from turnpost.rules.conquest.bot.survey import Survey
from turnpost.rules.conquest.fields import MAX_ARMIES, NEUTRAL
from turnpost.rules.conquest.maps.links import moves_from
from turnpost.rules.conquest.orders import Deploy, Move, Order

MAX_MOVES = 2000


class Campaign:
    def __init__(self, survey: Survey, income: int) -> None:
        self.survey, self.atlas = survey, survey.atlas
        self.purse = income
        self.deploys: Counter[int] = Counter()
        self.moves: dict[tuple[int, int], int] = {}
        self.spare = {n: max(0, survey.armies[n] - survey.options.guard) for n in survey.mine}
        """Armies with no task yet."""
        self.threats = {n: threat for n in survey.mine if (threat := survey.threat(n))}
        self.targets = sorted(
            {n for own in survey.mine for n in self.atlas.exits[own] if survey.can_attack(n)}
        )
        self.best_prize = max(
            (survey.worth[n] for n in self.targets if not survey.hostile[n]), default=0
        )
        self.expected = max(survey.options.base_income, income // 2) // 3
        """A guess at what an enemy will deploy on any one territory."""

    def plan(self) -> list[Order]:
        survey = self.survey
        # A game that has run too long for its map is deadlocked: gamble, more and more often.
        overdue = max(0, survey.view.turn - 25 - self.atlas.size // 2)
        if survey.dice.chance(Fraction(min(overdue, 80), 160)):
            self._gamble()
            return self._orders()
        tasks: list[tuple[float, Callable[[int], None], int]]
        tasks = [(self._urgency(n), self._defend, n) for n in self.threats]
        tasks += [(self._appeal(n), self._take, n) for n in self.targets]
        for _, task, territory in sorted(tasks, key=lambda task: task[0], reverse=True):
            task(territory)
        self._deploy(max(survey.mine, key=self._as_spearhead), self.purse)
        self._press_on()
        return self._orders()

    def _garrison(self, territory: int) -> int:
        """The armies that would hold a territory against what stands beside it."""
        attackers = self.threats[territory] + self.expected
        return attackers * self.survey.options.attack_kill_rate // 100 + 1

    def _force(self, target: int) -> int:
        survey = self.survey
        return survey.force_to_take(survey.armies[target] + self.expected * survey.hostile[target])

    def _urgency(self, territory: int) -> float:
        return 0.25 * self.survey.worth[territory] / self._garrison(territory)

    def _appeal(self, target: int) -> float:
        return (self.survey.worth[target] + 1.5 * self.survey.hostile[target]) / self._force(target)

    def _as_spearhead(self, territory: int) -> tuple[bool, bool, int]:
        exits = [n for n in self.atlas.exits[territory] if not self.survey.friendly[n]]
        at_war = any(self.survey.hostile[n] for n in exits)
        return at_war, bool(exits), self.survey.armies[territory] + self.deploys[territory]

    def _defend(self, territory: int) -> None:
        wanted = self._garrison(territory) - self.survey.options.guard
        if self.survey.worth[territory] >= 1 and self._raise(territory, wanted):
            self.spare[territory] -= wanted

    def _take(self, target: int) -> None:
        survey, force = self.survey, self._force(target)
        sources = [n for n in self.atlas.entrances[target] if n in self.spare]
        if not survey.hostile[target]:
            # One bonus finished pays sooner than three begun.
            if survey.worth[target] < 0.7 * self.best_prize:
                return
            # Armies that face an enemy have better things to do than fight neutrals.
            calm = [n for n in sources if n not in self.threats]
            sources = calm or (sources if survey.worth[target] >= 1 else [])
        if sources and self._raise(source := max(sources, key=self.spare.__getitem__), force):
            self._send(source, target, force)

    def _raise(self, territory: int, armies: int) -> bool:
        """Deploy what it takes to have so many spare there, if the purse allows."""
        short = max(0, armies - self.spare[territory])
        if short > self.purse:
            return False
        self._deploy(territory, short)
        return True

    def _deploy(self, territory: int, armies: int) -> None:
        self.purse -= armies
        self.deploys[territory] += armies
        self.spare[territory] += armies

    def _send(self, source: int, target: int, armies: int) -> None:
        self.spare[source] -= armies
        self.moves[source, target] = self.moves.get((source, target), 0) + armies

    def _press_on(self) -> None:
        """Armies without a task join an attack, or march towards the enemy."""
        survey = self.survey
        foreign = [n for n, friendly in enumerate(survey.friendly) if not friendly]
        enemies = [n for n in foreign if survey.hostile[n]]
        unknown = [n for n in foreign if survey.owners[n] is None]
        # Links may be one-way, so the search goes backwards from the goals.
        to_enemy = moves_from(self.atlas.entrances, enemies or unknown)
        to_border = moves_from(self.atlas.entrances, foreign)
        for source in survey.mine:
            if not self.spare[source]:
                continue
            distances = to_enemy if source in to_enemy else to_border
            nearer = [
                n
                for n in self.atlas.exits[source]
                if n in distances and distances[n] < distances[source]
            ]
            steps = [n for n in nearer if self._may_enter(source, n)]
            if steps:
                step = max(steps, key=lambda n: ((source, n) in self.moves, self._appeal(n)))
                self._send(source, step, self.spare[source])

    def _may_enter(self, source: int, target: int) -> bool:
        survey = self.survey
        if survey.friendly[target] or (source, target) in self.moves:
            return True
        return survey.can_attack(target) and self.spare[source] >= self._force(target)

    def _gamble(self) -> None:
        """Put everything on the largest stack, and throw it at the largest enemy in its reach.

        With none in reach it stands still, which ends a chase that goes round in circles.
        """
        survey = self.survey
        source = max(survey.mine, key=survey.armies.__getitem__)
        self._deploy(source, self.purse)
        exits = self.atlas.exits[source]
        targets = [n for n in exits if survey.can_attack(n) and survey.owners[n] != NEUTRAL]
        if targets and self.spare[source]:
            self._send(source, max(targets, key=self._force), self.spare[source])

    def _orders(self) -> list[Order]:
        survey, ids = self.survey, self.survey.ids

        def timing(move: tuple[tuple[int, int], int]) -> tuple[int, int]:
            # Relief for a border first, then blows at the enemy, and neutrals last.
            (_, target), armies = move
            rank = 0 if target in self.threats else 1 if survey.hostile[target] else 2
            return rank, -armies

        orders: list[Order] = [
            Deploy(territory=ids[territory], armies=armies)
            for territory, armies in self.deploys.most_common()
            if armies
        ]
        for (source, target), armies in sorted(self.moves.items(), key=timing)[:MAX_MOVES]:
            move = {"from": ids[source], "to": ids[target], "armies": min(armies, MAX_ARMIES)}
            if survey.friendly[target] and survey.options.attack_teammates:
                orders.append(Move.model_validate({**move, "mode": "transfer"}))
            else:
                orders.append(Move.model_validate(move))
        return orders
