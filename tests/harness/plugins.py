"""Rule sets as plug-ins bring them, and installing and uninstalling those."""

import os
import time
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint
from pathlib import Path

from tests.engine import auction
from tests.harness.processes import until
from turnpost.engine import (
    FileOrder,
    GameOver,
    Material,
    Model,
    Outcome,
    Phase,
    Problem,
    Refusal,
    RuleSet,
    SeatFile,
    TextOrder,
    registry,
)


def install(monkeypatch, rule_set):
    point = EntryPoint(rule_set.name, f"{__name__}:{rule_set.__name__}", "turnpost.rules")
    monkeypatch.setitem(registry._entry_points(), rule_set.name, point)


def uninstall(monkeypatch, name):
    monkeypatch.delitem(registry._entry_points(), name)


class Barrier:
    """Holds `Slow`'s rules up, in whichever process they run."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def options(self, method="resolve"):
        return {"folder": str(self.folder), "method": method}

    @property
    def arrivals(self):
        """The id of the process, for each call that has reached it."""
        return [int(file.name.split("-")[1]) for file in self.folder.glob("call-*")]

    async def reached(self, times=1):
        await until(lambda: len(self.arrivals) >= times)

    def lift(self):
        (self.folder / "lifted").touch()


class SlowOptions(auction.Options):
    folder: str | None = None
    method: str = ""


class Slow(auction.Auction):
    """An auction in which one method waits at a `Barrier`. It doesn't claim to be quick."""

    name = title = summary = "slow"
    options_type = SlowOptions

    def _wait(self, method):
        if method == self.options.method:
            folder = Path(self.options.folder)
            (folder / f"call-{os.getpid()}-{time.time_ns()}").touch()
            while not (folder / "lifted").exists():
                time.sleep(0.02)

    def phase(self, state):
        phase = super().phase(state)
        plain = isinstance(phase, Phase) and not self.options.gated
        return Phase(phase.name, phase.turn, phase.actors, phase.out) if plain else phase

    def setup(self, dice):
        self._wait("setup")
        return super().setup(dice)

    def begin(self, state, seat, dice):
        self._wait("begin")
        return super().begin(state, seat, dice)

    def resolve(self, state, submissions, dice):
        self._wait("resolve")
        return super().resolve(state, submissions, dice)

    def leave(self, state, seat, dice):
        self._wait("leave")
        return super().leave(state, seat, dice)

    def end(self, state):
        self._wait("end")
        return super().end(state)


class Nothing(Model):
    pass


@dataclass
class Reports:
    turn: int = 1
    files: list[FileOrder] = field(default_factory=list)


class Umpire(RuleSet):
    """All seats send a file at once, and each gets a report of its own. The last seat does best."""

    name = title = summary = "umpire"
    passes_files, verbs, examples = True, (), ()
    options_type, state_type, view_type, order_type = Nothing, Reports, Nothing, FileOrder

    def setup(self, dice):
        return Outcome(Reports())

    def phase(self, state):
        seats = range(len(self.seats))
        if state.turn > 3:
            return GameOver(3, (seats[-1],), places=tuple(len(seats) - seat for seat in seats))
        return Phase("orders", state.turn, tuple(seats), takes_file=True)

    def resolve(self, state, submissions, dice):
        made = [
            SeatFile(seat, f"report-{state.turn}.txt", f"You sent {one.orders[0].name}".encode())
            for seat, one in submissions.items()
        ]
        return Outcome(Reports(state.turn + 1, [file.reference() for file in made]), files=made)

    def leave(self, state, seat, dice):
        return Outcome(state)

    def view(self, state, seat):
        return Nothing()

    def file(self, state, seat):
        return state.files[seat] if state.files else None

    def check(self, view, orders):
        return []

    def parse(self, view, line):
        return None

    def write(self, view, order):
        return f"# {order.name}"

    def describe(self, view):
        return "See your report."

    def narrate(self, report):
        return report.kind


class Diary(Umpire):
    """It takes each seat's text whole, and has no judge."""

    name = title = summary = "diary"
    parses_orders, passes_files, order_type = False, False, TextOrder

    def phase(self, state):
        return Phase("entries", state.turn, tuple(range(len(self.seats))))

    def resolve(self, state, submissions, dice):
        return Outcome(Reports(state.turn + 1))

    def write(self, view, order):
        return order.text


class Chart(Model):
    name: str
    seas: int = 7


class Charts(Material[Chart]):
    kind, model, built_in = "map", Chart, ("world",)

    def read(self, data):
        if not data.startswith(b"chart "):
            raise Refusal(Problem("not_a_chart", "this is no chart"))
        return Chart(name=data[6:].decode())

    def load(self, name):
        return Chart(name="The seven seas")


class ArmadaOptions(auction.Options):
    map: str = "world"


class Armada(auction.Auction):
    """It has maps of its own, and its name sorts before every built-in one's."""

    name = title = summary = "armada"
    options_type, material_type = ArmadaOptions, Charts()
