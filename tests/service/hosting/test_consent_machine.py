"""Random acts, votes, deadlines and absences on a real server, watched by a referee.

The referee keeps its own notes and shares no code with the rules of consent. It holds that:

- no one player can undo play, stop the clock without limit, or decide the result against an
  opponent who is still around;
- the players who are present can always get the game moving again.
"""

import random
from datetime import timedelta

import pytest
from sqlalchemy import select

from tests.harness.post import on_one_database
from turnpost.store import tables

DAY = timedelta(days=1)
ACTIONS = 45
BANK = {"bank": {"start": "P2D", "increment": "P1D", "cap": "P3D"}}
TABLES = [
    ("toy", 2, None),
    ("toy", 2, "wait"),
    ("toy", 2, "skip"),
    ("toy", 3, None),
    ("toy", 3, "wait"),
    ("toy", 4, "skip"),
    ("relay", 2, "wait"),
    ("relay", 3, None),
    ("relay", 4, "wait"),
    ("toy", 3, "skip", BANK),
    ("relay", 3, "wait", BANK),
]
"""The rules, the seats, what the clock does to a late seat, and its time if not one day."""


class Machine:
    def __init__(self, club, path, dice):
        self.club, self.path, self.dice = club, path, dice
        self.holders = dict(club.players)
        self.vanished, self.story = set(), []
        self.acts, self.agreed = {}, {}
        """By each open proposal's id."""
        self.quiet = dict.fromkeys(self.holders, 0 * DAY)
        """Time since each seat played, without pauses and vacations. Its silence is no longer."""
        self.away_until = dict.fromkeys(self.holders, club.now)
        self.step_age = self.host_took = 0 * DAY
        self.host_has_paused = False

    async def look(self):
        self.game = await self.club.admin.get(self.path)
        self.seats = {seat["name"]: seat for seat in self.game["seats"]}
        self.people = [n for n, one in self.seats.items() if one["status"] in {"joined", "invited"}]
        joined = [name for name in self.people if self.seats[name]["status"] == "joined"]
        self.present = [name for name in joined if name not in self.vanished]
        self.live = [
            n for n, one in self.seats.items() if one["status"] == "declined"
        ] + self.people
        return self.game["status"] != "finished"

    async def call(self, name, method, route, **request):
        """Gives the answer, or None for a refusal."""
        holder = self.holders[name]
        answer = await self.club.http.request(
            method,
            f"/api/v1{route if route.startswith('/me') else self.path + route}",
            headers={"Authorization": f"Bearer {holder.token}"},
            **request,
        )
        self.story.append((name, route, request.get("json"), answer.status_code))
        assert answer.status_code < 500, answer.text
        return answer.json() if answer.is_success else None

    # What can happen

    async def play(self, name):
        step = self.game["step"]
        if self.seats[name]["bot"]:
            done = await self.call(name, "POST", "/human", json={"seat": name})
        elif self.game["rules"] == "toy":
            done = await self.call(name, "PUT", f"/steps/{step}/orders", json={"orders": []})
        else:
            claim = {"winners": name} if self.dice.random() < 0.3 else {}
            named, file = {"filename": "a.sav", **claim}, self.dice.randbytes(8)
            done = await self.call(name, "PUT", f"/steps/{step}/save", params=named, content=file)
        if done:
            self.quiet[name] = 0 * DAY

    async def propose(self, name, act=None):
        act = act or await self.any_act(name)
        if made := await self.call(name, "POST", "/proposals", json=act):
            self.acts[made["id"]] = act
            self.agreed.setdefault(made["id"], set()).add(name)
        return made

    async def any_act(self, name):
        step, other = self.game["step"], self.dice.choice([n for n in self.live if n != name])
        act = self.dice.choice(
            [
                {"act": "resume" if self.game["status"] == "paused" else "pause"},
                {"act": "extend", "step": step, "by": "P9D"},
                {"act": "clock", "clock": self.game["clock"]},
                {"act": "rewind", "to_turn": self.dice.randint(1, self.game["turn"])},
                {"act": "end", "winners": [name]},
                {"act": "force", "step": step},
                {"act": "bot", "seat": other},
                {"act": "boot", "seat": other},
                {
                    "act": "replace",
                    "seat": other,
                },
            ]
        )
        if act["act"] == "replace":
            act["email"] = (await self.club.player(f"New{len(self.story)}")).email
        return act

    async def answer(self, name):
        if self.acts:
            proposal = self.dice.choice(list(self.acts))
            agrees = self.acts[proposal]["act"] != "end" and self.dice.random() < 0.8
            route = f"/proposals/{proposal}/{'agree' if agrees else 'reject'}"
            if await self.call(name, "POST", route) and agrees:
                self.agreed[proposal].add(name)

    async def use_the_hosts_power(self, _):
        if "Ann" not in self.present:
            return
        if self.dice.random() < 0.5:
            longer = {"step": self.game["step"], "by": "P3D"}
            if await self.call("Ann", "POST", "/extend", json=longer):
                self.host_took += 3 * DAY
                assert self.host_took <= 7 * DAY
        elif self.game["status"] == "playing":
            self.host_has_paused = bool(await self.call("Ann", "POST", "/pause"))
        else:
            await self.call("Ann", "POST", "/resume")

    async def go_on_vacation(self, name):
        if await self.call(name, "POST", "/me/vacation", json={"days": 7}):
            self.away_until[name] = self.club.now + 7 * DAY

    async def vanish(self, name):
        if len(self.present) > 1:
            self.vanished.add(name)

    async def surrender(self, name):
        if len(self.present) > 2:
            await self.call(name, "POST", "/surrender")

    async def hear_from_a_newcomer(self, _):
        for name in self.people:
            if self.seats[name]["status"] == "invited":
                await self.call(name, "POST", self.dice.choice(["/join", "/decline"]))

    async def wait(self, _, time=None):
        time = time or self.dice.choice([0.5, 1, 1, 2, 7]) * DAY
        self.story.append(("wait", time))
        if self.game["status"] == "playing":
            self.step_age += time
            for name, until in self.away_until.items():
                self.quiet[name] += time - min(time, max(0 * DAY, until - self.club.now))
        self.host_took += time * self.host_has_paused
        await self.club.pass_time(seconds=time.total_seconds())

    # The referee

    async def do(self, action, *arguments):
        """Says whether the game goes on."""
        await action(*arguments)
        await self.club.work()
        has_carried = await self.judge_proposals()
        before, people = self.game, self.people
        goes_on = await self.look()
        if self.game["step"] != before["step"]:
            self.step_age = 0 * DAY
        self.host_has_paused &= self.game["status"] == "paused"
        assert not (self.host_has_paused and self.host_took >= 7 * DAY), "an endless pause"
        assert goes_on or has_carried or len(people) == 1, "the game ended by one player's word"
        return goes_on

    async def judge_proposals(self):
        has_carried = False
        for row in await self.club.server.db.rows(select(tables.proposals)):
            if row.id not in self.agreed:  # It came with a file.
                self.acts[row.id], self.agreed[row.id] = row.act, set(row.act["winners"])
            act = self.acts.pop(row.id, None) if row.state != "open" else None
            if act and row.state == "carried":
                await self.judge(act, self.agreed[row.id])
                has_carried = True
        return has_carried

    async def judge(self, act, agreed):
        """The game is as it was before the act."""
        kind, unasked = act["act"], set(self.people) - agreed
        time_to_move = DAY if self.game["clock"] else 14 * DAY
        if kind in {"rewind", "end", "clock", "pause", "extend"}:
            for seat in (await self.club.admin.get(self.path))["seats"]:
                name, was = seat["name"], self.seats[seat["name"]]["status"]
                # Another proposal may have put it out a moment earlier.
                has_a_say = seat["status"] == "joined" and was in {"joined", "surrendered"}
                assert name in agreed or not has_a_say, f"{kind} without {name}"
        if kind == "force":
            for name in unasked & set(self.game["waiting_for"]):
                waited = self.step_age if self.game["clock"] else self.quiet[name]
                assert waited >= time_to_move, f"{name} was skipped in good time"
        if (name := act.get("seat")) in unasked:
            is_late = self.quiet[name] >= time_to_move or self.seats[name]["status"] == "invited"
            assert is_late, f"{kind} against {name}, who is around"
            if kind != "bot" and len(agreed) == 1:
                assert self.quiet[name] >= 14 * DAY, f"{kind} against {name} by one player"
        if kind == "pause":
            self.host_has_paused = False
        if kind == "replace":
            self.holders[name] = self.club.players[act["email"].partition("@")[0].title()]
            self.quiet[name], self.away_until[name] = 0 * DAY, self.club.now
            self.vanished.discard(name)
            for backers in self.agreed.values():
                backers.discard(name)

    async def get_moving(self):
        """Those who are present play, and together propose whatever stands in their way."""
        step = self.game["step"]
        for _ in range(6):
            wishes = [{"act": "resume"}] * (self.game["status"] == "paused")
            missing = set(self.game["waiting_for"]) - set(self.present)
            wishes += [{"act": "boot", "seat": name} for name in sorted(missing)]
            todo = [(self.play, name) for name in self.present]
            todo += [(self.propose, name, act) for act in wishes for name in self.present]
            for action in [*todo, (self.wait, None, 15 * DAY)]:
                if not await self.do(*action) or self.game["step"] > step:
                    return
        raise AssertionError(f"{self.present} can't get the game moving")

    async def run(self):
        weights = {
            self.play: 6,
            self.propose: 9,
            self.answer: 6,
            self.wait: 7,
            self.use_the_hosts_power: 3,
            self.hear_from_a_newcomer: 2,
            self.vanish: 1,
            self.go_on_vacation: 1,
            self.surrender: 0.5,
        }
        await self.look()
        for action in self.dice.choices(list(weights), list(weights.values()), k=ACTIONS):
            if not self.present or not await self.do(action, self.dice.choice(self.present)):
                return
        if self.present:
            self.vanished = set(self.people) - {self.dice.choice(self.present)}
            await self.look()
            await self.get_moving()


@on_one_database
@pytest.mark.parametrize("seed", range(2 * len(TABLES)))
async def test_no_player_can_stall_or_steal_a_game(club, toy, seed):
    rules, seats, on_timeout, *time = TABLES[seed % len(TABLES)]
    clock = on_timeout and {"on_timeout": on_timeout, **(time[0] if time else {"limit": "P1D"})}
    options = {"turns": 1000} if rules == "toy" else {}
    names = ["Ann", "Bob", "Cat", "Dan"][:seats]
    path = await club.game(names, rules, clock=clock, options=options)
    machine = Machine(club, path, random.Random(seed))
    try:
        await machine.run()
    except AssertionError as error:
        error.add_note("\n".join(map(str, machine.story)))
        raise
