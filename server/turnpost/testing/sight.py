"""Checks of what a seat is shown, and of what it can do with that alone."""

import json
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from turnpost.engine import codec, examples, order_parsing, saves
from turnpost.engine.contract import Rules
from turnpost.engine.dice import Dice
from turnpost.engine.orders import FileOrder
from turnpost.engine.phase import Gate, Phase
from turnpost.testing.play import registered, spread, where
from turnpost.testing.table import Table

MAX_LINES = 8


def check_narration(table: Table) -> None:
    for name in (None, *table.rules.names):
        for event in table.report(name):
            text = event["text"]
            assert text and isinstance(text, str), f"{where(table)}: no words for {event}"


def check_arguments_unchanged(table: Table, name: str, orders: list[Any]) -> None:
    rules, seat, state, view = table.rules, table.seat(name), table.state, table.view(name)
    calls: dict[str, Callable[[], Any]] = {
        "phase": lambda: rules.phase(state),
        "view": lambda: rules.view(state, seat),
        "check": lambda: rules.check(view, orders),
        "forecast": lambda: rules.forecast(view, orders, {}),
        "describe": lambda: rules.describe(view),
        "draw": lambda: rules.draw(view),
        "order_names": lambda: list(rules.order_names(view)),
        "example_orders": lambda: examples.for_view(rules, view),
        "bot": lambda: _bot(table, rules, name, view),
    }

    def arguments() -> Any:
        return codec.dump_state(rules, state), codec.show_view(rules, view), deepcopy(orders)

    before = arguments()
    for method, call in calls.items():
        call()
        assert arguments() == before, f"{where(table)}: `{method}` changed its arguments"


def check_offline(table: Table, name: str, lists: Sequence[list[Any]]) -> None:
    """`lists` should include other seats' orders, since those probe the fog."""
    with registered(type(table.rules)):
        opened = saves.open_save(json.dumps(table.save(name)).encode())
    server = table.rules, table.view(name)
    lines = [*table.rules.examples, *table.rules.verbs]
    for order in spread(lists[0], MAX_LINES):
        if not isinstance(order, FileOrder):
            line = table.rules.write(server[1], order)
            lines += [line, line.rpartition(" ")[0], f"{line} 0"]
    questions: dict[str, Callable[[Rules, Any], Any]] = {
        "view": codec.show_view,
        "describe": lambda rules, view: rules.describe(view),
        "draw": lambda rules, view: rules.draw(view),
        "check": lambda rules, view: [list(rules.check(view, one)) for one in [*lists, []]],
        "forecast": lambda rules, view: [
            codec.show_forecast(rules, rules.forecast(view, one, {})) for one in [*lists, []]
        ],
        "parse": lambda rules, view: [
            order_parsing.parse_line(rules, view, order_parsing.tidy(line)) for line in lines
        ],
        "order_names": lambda rules, view: sorted(rules.order_names(view)),
        "example_orders": examples.for_view,
        "bot": lambda rules, view: _bot(table, rules, name, view),
    }
    for method, ask in questions.items():
        same = ask(*server) == ask(opened.rules, opened.view)
        assert same, f"{where(table)}: `{method}` answers otherwise from {name}'s save"


def check_secret(one: Table, other: Table, outsider: str) -> None:
    """Two games that differ only in a secret must look exactly alike to the outsider."""
    assert one.last.chain != other.last.chain, "`plant` made the same game of both secrets"
    assert len(one.entries) == len(other.entries), "the secret changed the number of steps"
    for number in range(len(one.entries)):
        table = one.branch(number)
        first, second = _shown(table, outsider), _shown(other.branch(number), outsider)
        for route in first:
            same = first[route] == second[route]
            assert same, f"{where(table)}: the secret reaches {outsider} through the {route}"


def check_nothing_hidden(game: Table) -> None:
    rules, source = game.rules, game.rules.material_type
    hides = (
        any(event.audience is not None for entry in game.entries for event in entry.events)
        or rules.public_options().model_dump() != rules.options.model_dump()
        or (source and source.public(rules.material).model_dump() != rules.material.model_dump())
    )
    assert not hides, "this rule set hides things, so its conformance test must `plant` a secret"


def _shown(table: Table, name: str) -> dict[str, Any]:
    rules, view = table.rules, table.view(name)
    return {
        "options": codec.show_options(rules),
        "material": codec.public_material(rules),
        "phase": table.phase,
        "view": table.shown(name),
        "report": table.report(name),
        "description": rules.describe(view),
        "drawing": rules.draw(view),
        "check": list(rules.check(view, [])),
        "forecast": codec.show_forecast(rules, rules.forecast(view, [], {})),
        "file": rules.file(table.state, table.seat(name)),
        # Without the seed, a link of the chain says nothing.
        "save": table.save(name) | {"chain": None},
    }


def _bot(table: Table, rules: Rules, name: str, view: Any) -> list[codec.Json] | None:
    phase = table.phase
    acts = (
        isinstance(phase, Phase)
        and phase.gate is not Gate.TURN
        and table.seat(name) in phase.actors
    )
    if not (acts and rules.has_bot()):
        return None
    return codec.dump_orders(rules, rules.bot(view, Dice(table.seed)))
