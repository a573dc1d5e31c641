"""The work that may go to the pool. It takes and gives plain data, and imports no database."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from turnpost.engine import Drawing, Refusal, SeatInfo, codec, journal
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Input, Orders, SetUp
from turnpost.engine.journal import Entry
from turnpost.engine.problems import problems_of
from turnpost.store.packing import pack


@dataclass(frozen=True)
class RulesData:
    """What a child process makes a game's rules from."""

    rule_set: type[Rules]
    options: str
    seats: tuple[SeatInfo, ...]
    material: str


def with_rules(data: RulesData, work: Callable[..., Any], *arguments: Any) -> Any:
    return work(_rules(data), *arguments)


def play(
    rules: Rules, seed: str, last: Entry | None, given: Input, back: Entry | None, bots: list[int]
) -> tuple[Entry, bytes]:
    """The next entry, slim, and the whole of it as it is stored.

    Drafts that can't be played are left out, and `bots` play for those seats if they have no list.
    """
    if last is None:
        entry = journal.start(rules, seed, given.ruling if isinstance(given, SetUp) else None)
    elif isinstance(given, Orders):
        lists = _lists(rules, seed, last, given, bots)
        lists, proposed = journal.set_proposals_aside(rules, last, lists)
        entry = replace(journal.advance(rules, seed, last, lists), proposed=proposed)
    else:
        entry = journal.advance(rules, seed, last, given, back)
    return slim(entry), pack(journal.ENTRY.dump_json(replace(entry, state="")).decode())


def slim(entry: Entry) -> Entry:
    """Without its events and lists, which are most of it. Who wants them reads the journal.

    The few events that are for the log stay.
    """
    given = Orders(()) if isinstance(entry.input, Orders) else entry.input
    return replace(entry, input=given, events=[event for event in entry.events if event.logged])


def is_playable(rules: Rules, state: Any, seat: int, draft: list[codec.Json]) -> bool:
    return not rules.check(rules.view(state, seat), codec.load_orders(rules, draft))


def draw(rules: Rules, state: str, seat: int) -> Drawing | None:
    return rules.draw(rules.view(codec.load_state(rules, state), seat))


def paint(rules: Rules, state: str, seat: int) -> bytes | None:
    from turnpost.mail import picture  # A child that only plays needn't load the painter.

    drawing = draw(rules, state, seat)
    return picture.paint(drawing) if drawing else None


def preview(rule_set: type[Rules], material: str) -> Drawing | None:
    source = rule_set.material_type
    assert source is not None
    return source.preview(source.public(_material(rule_set, material)))


def read_material(rule_set: type[Rules], data: bytes, name: str | None) -> str:
    source = rule_set.material_type
    assert source is not None
    material = source.read(data)
    if name:
        renamed = material.model_copy(update={"name": name}).model_dump_json()
        try:
            material = source.model.model_validate_json(renamed)
        except ValidationError as error:
            raise Refusal(*problems_of(error)) from None
    return str(material.model_dump_json())


def add_outlines(rule_set: type[Rules], material: str, data: bytes) -> str:
    source = rule_set.material_type
    assert source is not None
    return str(source.add_outlines(_material(rule_set, material), data).model_dump_json())


def _lists(rules: Rules, seed: str, last: Entry, given: Orders, bots: list[int]) -> Orders:
    lists = {one.seat: one for one in given.lists if one.source != "draft"}
    drafts = [one for one in given.lists if one.source == "draft"]
    if drafts or bots:
        state = codec.load_state(rules, last.state)
        lists |= {
            one.seat: one for one in drafts if is_playable(rules, state, one.seat, one.orders)
        }
        for seat in (seat for seat in bots if seat not in lists):
            lists[seat] = journal.bot_list(rules, seed, last, state, seat)
    return replace(given, lists=tuple(lists[seat] for seat in sorted(lists)))


@lru_cache(maxsize=2)
def _rules(data: RulesData) -> Rules:
    options = data.rule_set.options_type.model_validate_json(data.options)
    return data.rule_set(options, data.seats, _material(data.rule_set, data.material))


@lru_cache(maxsize=2)
def _material(rule_set: type[Rules], text: str) -> Any:
    return rule_set.material_type and rule_set.material_type.model.model_validate_json(text)
