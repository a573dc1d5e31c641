"""Checks that the same inputs give the same game, however and wherever they are played."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from turnpost.engine import chain, codec, journal, order_parsing
from turnpost.engine.contract import Rules
from turnpost.engine.dice import Dice
from turnpost.engine.events import Outcome
from turnpost.engine.inputs import OrderList, Orders
from turnpost.engine.judged import TextOrder
from turnpost.engine.orders import FileOrder, Submission
from turnpost.engine.record import read_record
from turnpost.engine.reports import JOURNAL_KINDS
from turnpost.engine.verify import read_save, verify
from turnpost.testing.play import registered, spread, where
from turnpost.testing.table import Table

Files = tuple[bytes, list[bytes]]
"""A record and some of its saves."""


def files_of(game: Table, most: int) -> Files:
    steps = spread([entry.opens for entry in game.entries if entry.opens], most)
    saves = [game.save(name, step) for step in steps for name in spread(game.rules.names, 2)]
    return json.dumps(game.record()).encode(), [json.dumps(save).encode() for save in saves]


def check_records(rule_set: type[Rules], games: Sequence[Files]) -> None:
    with registered(rule_set):
        for record, saves in games:
            verify(read_record(record), map(read_save, saves))


def check_hash_seeds(rule_set: type[Rules], games: Sequence[Files]) -> None:
    program = (
        f"import pickle, sys; from {__name__} import check_records;"
        "check_records(*pickle.load(sys.stdin.buffer))"
    )
    for hash_seed in ("1", "2"):
        child = subprocess.run(
            [sys.executable, "-c", program],
            input=pickle.dumps((rule_set, games)),
            env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
        )
        assert not child.returncode, f"under PYTHONHASHSEED={hash_seed}:\n{child.stderr.decode()}"


def check_other_names(game: Table) -> None:
    rules = game.rules
    # These names also sort the other way round.
    ranks = sorted(rules.names, reverse=True)
    seats = [replace(seat, name=f"Seat {ranks.index(seat.name):03}") for seat in rules.seats]
    table = game.branch(0)
    table.rules = type(rules)(rules.options, seats, rules.material)
    table.entries = [journal.start(table.rules, game.seed)]
    for entry in game.entries:
        again = table.apply(entry.input) if entry.number else table.last
        assert again.chain == entry.chain, f"{where(table)}: the game depends on the seats' names"


def check_json(table: Table, outcome: Outcome[Any]) -> None:
    rules, at = table.rules, where(table)
    stored = codec.load_state(rules, codec.dump_state(rules, outcome.state))
    assert stored == outcome.state, f"{at}: the state changes on its way through JSON"
    for part in _parts(codec.adapter(type(rules), "state").dump_python(stored)):
        assert not isinstance(part, float | set | frozenset), f"{at}: a float or set in the state"
    events = chain.EVENTS.validate_json(chain.EVENTS.dump_json(outcome.events))
    for before, after in zip(outcome.events, events, strict=True):
        assert before.kind not in JOURNAL_KINDS, f"{at}: {before.kind!r} is the engine's own event"
        for seat in (None, *range(len(rules.seats))):
            same = before.seen_by(seat, rules.names) == after.seen_by(seat, rules.names)
            assert same, f"{at}: {before} changes on its way through JSON"


def check_arrival_order(table: Table, given: Orders) -> None:
    same = _played(table, given.lists) == _played(table, given.lists[::-1])
    assert same, f"{where(table)}: the result depends on which list arrived first"


def check_text(table: Table, given: Orders) -> None:
    """Orders may come back from text spelled otherwise, as long as they play the same."""
    reread = [_through_text(table, one) for one in given.lists]
    same = _played(table, given.lists) == _played(table, reread)
    assert same, f"{where(table)}: orders mean something else once written and parsed"


def resolved(table: Table, lists: Sequence[OrderList]) -> Outcome[Any]:
    """Straight from the rule set, before the journal has sorted or stored anything."""
    submissions = {
        one.seat: Submission(codec.load_orders(table.rules, one.orders), one.source, one.seconds)
        for one in lists
    }
    return table.rules.resolve(table.state, submissions, Dice(table.seed))


def _played(table: Table, lists: Sequence[OrderList]) -> tuple[str, bytes]:
    outcome = resolved(table, lists)
    return codec.dump_state(table.rules, outcome.state), chain.EVENTS.dump_json(outcome.events)


def _through_text(table: Table, one: OrderList) -> OrderList:
    rules = table.rules
    view, orders = rules.view(table.state, one.seat), codec.load_orders(rules, one.orders)
    for index, order in enumerate(orders):
        if not isinstance(order, FileOrder | TextOrder):
            line = rules.write(view, order)
            orders[index] = read = order_parsing.parse_line(rules, view, order_parsing.tidy(line))
            parses = order_parsing.is_order(read)
            assert parses, f"{where(table)}: `write` gave {line!r}, which parses as {read}"
    return replace(one, orders=codec.dump_orders(rules, orders))


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)
