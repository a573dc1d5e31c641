"""Damaged orders, saves and records of every rule set are refused, or else can be used."""

import json
from contextlib import suppress
from copy import deepcopy
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bad_input.games import OPTIONS
from turnpost.engine import Gate, Refusal, codec, order_parsing, registry
from turnpost.engine.inputs import End
from turnpost.engine.record import read_record
from turnpost.engine.saves import open_save
from turnpost.engine.verify import Difference, read_save, verify
from turnpost.testing.table import Table

ODD = [None, True, -1, 0, 1, 99, 2**70, 1.5, "", "x", "\0", "²", "9" * 5000, [], [0], {}, [{}]]
WORDS = st.sampled_from(["0", "-1", "²", "٣", "9" * 400, "1e9", "%", "#", ",", "->", '"', "to"])
DAMAGE = st.lists(st.tuples(st.integers(0, 10**6), st.sampled_from(ODD)), min_size=1, max_size=2)

every_rule_set = pytest.mark.parametrize("name", OPTIONS)


def opened(table):
    if table.phase.gate is Gate.TURN:
        table.begin(actor(table))
    return table


def actor(table):
    return table.rules.names[table.phase.actors[0]]


@cache
def tables(name):
    """The first steps of a game, which bots play where there are any."""
    found = [opened(Table(registry.rule_set(name), ("Ann", "Bob"), OPTIONS[name]))]
    while found[0].rules.has_bot() and len(found) < 4:
        found.append(found[-1].branch(found[-1].last.number))
        found[-1].play_bots()
        opened(found[-1])
    return found


@cache
def good_orders(name):
    """The rule set's examples and what its bot plays, as text and as JSON."""
    lines, items = list(tables(name)[0].rules.examples), []
    for table, later in zip(tables(name), tables(name)[1:], strict=False):
        for played in later.entries[table.last.number + 1].input.lists:
            view = table.view(table.rules.names[played.seat])
            orders = codec.load_orders(table.rules, played.orders)
            lines += [table.rules.write(view, order) for order in orders]
            items += codec.show_orders(table.rules, orders)
    first = tables(name)[0]
    read = order_parsing.read_lines(first.rules, first.view(actor(first)), lines)
    return lines, items + codec.show_orders(first.rules, read.orders)


def damaged(value, damage):
    """Each blow walks down from the top, so that small parts are hit as often as large ones."""
    value = deepcopy(value)
    for route, odd in damage:
        holder = value
        while True:
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            route, choice = divmod(route, len(keys))
            inner = holder[keys[choice]]
            if not (route and inner and isinstance(inner, dict | list)):
                break
            holder = inner
        holder[keys[choice]] = deepcopy(odd)
    return value


def refused_or_played(table, read):
    rules, view = table.rules, table.view(actor(table))
    if not order_parsing.problems_with(rules, view, read, draft=False):
        assert all(rules.write(view, order) for order in read.orders)
        if not rules.passes_files:
            table.branch(table.last.number).play({actor(table): read.orders})


@every_rule_set
@given(data=st.data())
def test_any_text_is_refused_or_played(name, data):
    table, lines = data.draw(st.sampled_from(tables(name))), []
    for line in data.draw(st.lists(st.sampled_from(good_orders(name)[0]), max_size=4)):
        words = line.split()
        at = data.draw(st.integers(0, len(words)))
        words[at : at + 1] = data.draw(st.lists(WORDS | st.text(max_size=5), max_size=2))
        lines.append(" ".join(words))
    view = table.view(actor(table))
    refused_or_played(table, order_parsing.read_text(table.rules, view, "\n".join(lines)))


@every_rule_set
@given(data=st.data(), damage=DAMAGE)
def test_any_json_is_refused_or_played(name, data, damage):
    table = data.draw(st.sampled_from(tables(name)))
    items = data.draw(st.lists(st.sampled_from(good_orders(name)[1]), min_size=1, max_size=3))
    refused_or_played(table, order_parsing.read_json(table.rules, damaged(items, damage)))


@cache
def papers(name):
    table = tables(name)[-1].branch(tables(name)[-1].last.number)
    save = table.save(actor(table))
    table.apply(End("admin"))
    return save, table.record()


@every_rule_set
@settings(max_examples=25)
@given(damage=DAMAGE)
def test_a_damaged_save_is_refused_or_opens(name, damage):
    save, record = papers(name)
    file = json.dumps(damaged(save, damage)).encode()
    with suppress(Refusal):
        assert open_save(file).rules.name == name
    with suppress(Refusal, Difference):
        verdict = verify(read_record(json.dumps(record).encode()), [read_save(file)])
        assert verdict.vouched == save["step"] - 1


@every_rule_set
@settings(max_examples=25)
@given(damage=DAMAGE)
def test_a_damaged_record_is_refused_or_differs_or_verifies(name, damage):
    _, record = papers(name)
    intact = tables(name)[-1].last.open_step
    with suppress(Refusal, Difference):
        file = json.dumps(damaged(record, damage)).encode()
        assert verify(read_record(file)).last_step == intact


def test_a_save_whose_seat_has_no_name_is_refused():
    save, _ = papers("battle")
    with pytest.raises(Refusal, match="not a save"):
        open_save(json.dumps(save | {"seats": [{"name": None, "team": None}]}).encode())
