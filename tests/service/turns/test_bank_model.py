"""Random play against a plain model of chess clocks, which ticks an hour at a time."""

import random
from datetime import timedelta

import pytest

from tests.harness.club import TRIO
from tests.harness.post import on_one_database
from tests.service.turns.test_banks import banks, hours_left, take_back
from turnpost.service.common import outages

RARE = "pause", "outage", "vacation", "extend", "rewind"
START, INCREMENT, CAP = 30, 10, 45
BANK = {"start": f"PT{START}H", "increment": f"PT{INCREMENT}H", "cap": f"PT{CAP}H"}


class Model:
    def __init__(self, steps_a_turn, skips):
        self.steps_a_turn, self.skips, self.step, self.paused = steps_a_turn, skips, 1, False
        self.bank, self.away = dict.fromkeys(TRIO, START), dict.fromkeys(TRIO, 0)
        self.open_span()

    def open_span(self):
        self.used, self.grace = dict.fromkeys(TRIO, 0), dict.fromkeys(TRIO, 0)
        self.waiting, self.skipped = set(TRIO), set()

    def left(self, name):
        return self.bank[name] + self.grace[name] - self.used[name]

    def tick(self):
        for name in TRIO:
            self.used[name] += name in self.waiting and not (self.paused or self.away[name])
            self.away[name] = max(0, self.away[name] - 1)

    def go_on(self):
        late = {name for name in self.waiting if self.skips and self.left(name) <= 0}
        if not self.paused:
            self.waiting, self.skipped = self.waiting - late, self.skipped | late
        while not (self.waiting or self.paused):
            self.step += 1
            self.waiting = set(TRIO) - self.skipped
            if (self.step - 1) % self.steps_a_turn == 0:
                for name in TRIO:
                    kept = max(0, self.bank[name] - self.used[name])
                    self.bank[name] = min(CAP, kept + INCREMENT)
                self.open_span()


async def act(club, game, model, dice):
    name = dice.choice(TRIO)
    player, has_time = club.players[name], model.left(name) > 0
    match dice.choice(["commit"] * 7 + ["wait"] * 6 + ["take back"] * 3 + list(RARE)):
        case "commit" if name in model.waiting:
            await player.send(game, model.step, [])
            model.waiting.remove(name)
        case "take back" if name not in model.waiting | model.skipped and has_time:
            await take_back(player, game, model.step)
            model.waiting.add(name)
        case "wait":
            # No further than the next timeout, so that the worker is on time for it.
            soonest = min((model.left(n) for n in model.waiting if model.skips), default=99)
            hours = min(dice.randint(1, 20), soonest)
            await club.pass_time(hours=hours)
            for _ in range(hours):
                model.tick()
        case "pause":
            await club.admin.post(f"{game}/{'resume' if model.paused else 'pause'}")
            model.paused = not model.paused
        case "outage":
            hours = dice.randint(1, 50)
            club.now += timedelta(hours=hours)
            model.away = {name: max(0, left - hours) for name, left in model.away.items()}
            await outages.heartbeat(club.server)
        case "vacation" if has_time and not model.away[name]:
            await player.post("/me/vacation", {"days": 1})
            model.away[name] = 24
        case "extend" if not model.skips and min(map(model.left, TRIO)) > 24:
            await club.admin.post(f"{game}/extend", {"step": model.step, "by": "PT7H"})
            model.grace = {name: hours + 7 for name, hours in model.grace.items()}
        case "rewind" if model.steps_a_turn == 1 and not model.paused:
            await club.admin.post(f"/admin{game}/rewind", {"to_step": model.step})
            model.step += 1
            model.open_span()


@on_one_database
@pytest.mark.parametrize("seed", range(4))
async def test_banks_and_deadlines_are_those_of_the_model(club, toy, seed):
    dice, model = random.Random(seed), Model(steps_a_turn=1 + seed % 2, skips=seed % 4 > 1)
    clock = {"bank": BANK, "on_timeout": "skip" if model.skips else "wait"}
    game = await toy(TRIO, clock, turns=1000, steps_a_turn=model.steps_a_turn)
    for _ in range(90):
        await act(club, game, model, dice)
        await club.work()
        model.go_on()
        assert await club.step(game) == model.step
        assert await banks(club, game) == [model.bank[name] for name in TRIO]
        for name, left in zip(TRIO, await hours_left(club, game), strict=True):
            if name not in model.waiting or model.paused:
                assert left is None
            elif model.left(name) > 0:
                assert left == model.left(name) + model.away[name]
            else:
                assert left <= 0
    assert model.step > 2
