"""Checks that a game goes on, whatever its players do or fail to do."""

from collections import Counter

from turnpost.engine.inputs import End, Leave, Orders
from turnpost.engine.phase import Gate, Phase
from turnpost.testing import sight
from turnpost.testing.play import seats_in, spread, where
from turnpost.testing.table import Table

MAX_VISITS = 10


def check_phase(table: Table) -> None:
    phase, at = table.phase, where(table)
    seats = set(range(len(table.rules.seats)))
    if not isinstance(phase, Phase):
        assert set(phase.winners) <= seats, f"{at}: a winner is not a seat"
        return
    assert {*phase.actors, *phase.out, *phase.tell} <= seats, f"{at}: no such seat in {phase}"
    assert len(set(phase.actors)) == len(phase.actors), f"{at}: an actor is listed twice"
    assert not set(phase.actors) & set(phase.out), f"{at}: it waits for a seat that is out"
    assert seats_in(table), f"{at}: every seat is out, but the game isn't over"
    assert phase.gate is not Gate.TURN or len(phase.actors) == 1, f"{at}: Gate.TURN has one actor"


def check_game(game: Table) -> None:
    visits: Counter[str] = Counter()
    for entry in game.entries:
        table = game.branch(entry.number)
        check_phase(table)
        if isinstance(entry.input, Orders):
            visits[entry.state] += 1
        assert visits[entry.state] < MAX_VISITS, f"{where(table)}: stuck in the same state"


def check_silence(table: Table, steps: int) -> None:
    """Nobody sends anything. An admin can force a step even where a clock may not skip it."""
    table, seen = table.branch(table.last.number), {table.last.state}
    for _ in range(steps):
        if not isinstance(table.phase, Phase):
            return
        state = table.apply(Orders(())).state
        _look(table)
        assert state not in seen or not table.rules.can_skip(), f"{where(table)}: timeouts stick"
        seen.add(state)


def check_leaving(start: Table) -> None:
    """The seats leave one by one, from either end of the table, until the game is over."""
    for end in (0, -1):
        table = start.branch(start.last.number)
        while isinstance(table.phase, Phase):
            seat = seats_in(table)[end]
            phase = table.apply(Leave(seat)).phase
            assert phase.over or seat in phase.out, f"{where(table)}: a seat left, but isn't out"
            _look(table)


def check_ending(start: Table) -> None:
    if isinstance(start.phase, Phase):
        table = start.branch(start.last.number)
        table.apply(End("stopped"))
        _look(table)


def _look(table: Table) -> None:
    check_phase(table)
    sight.check_narration(table)
    for name in spread(table.rules.names, 2):
        table.rules.describe(table.view(name))
