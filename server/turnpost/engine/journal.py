"""Advancing a game: each input adds one entry to its journal, and one link to its chain."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from turnpost.engine import chain, codec
from turnpost.engine.contract import Rules, RuleSet
from turnpost.engine.dice import Dice
from turnpost.engine.events import Event, Outcome, SeatFile, seat_ref
from turnpost.engine.inputs import Begin, End, Input, Leave, OrderList, Orders, Rewind, SetUp
from turnpost.engine.judged import JudgedRules
from turnpost.engine.orders import Submission
from turnpost.engine.phase import GameOver, Phase
from turnpost.engine.rulings import Ruling

PhaseOrResult = Annotated[Phase | GameOver, Field(discriminator="over")]


@dataclass(frozen=True)
class Entry:
    number: int
    """From 0, the set-up."""
    step: int
    """The step during which the input came; 0 for the set-up."""
    opens: int | None
    """The step that it opened. None if `step` stayed open, as when one seat of several leaves."""
    input: Input
    events: list[Event]
    state: str
    """As JSON."""
    phase: PhaseOrResult
    acted: tuple[int, ...]
    """For each seat, the last step in which it played a list; 0 for none."""
    version: int
    chain: str
    files: Annotated[Sequence[SeatFile], Field(exclude=True)] = ()
    """The server stores these apart."""
    proposed: Annotated[Sequence[tuple[int, Sequence[int]]], Field(exclude=True)] = ()
    """Each seat whose list proposed an end, with its winners. The server puts them to the vote."""

    @property
    def open_step(self) -> int:
        return self.opens or self.step


ENTRY = TypeAdapter(Entry)


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def as_stored(value: BaseModel | None) -> codec.Json | None:
    """Without the fields that a later release has added, which the chain never covered."""
    return None if value is None else value.model_dump(mode="json", exclude_unset=True)


def sealed(entry: Entry) -> codec.Json:
    digest = chain.state_digest(entry.state)
    return chain.sealed(entry.step, entry.opens, entry.version, entry.input, entry.events, digest)


def start(rules: Rules, seed: str, ruling: Ruling | None = None) -> Entry:
    outcome = _follow(rules, None, ruling) or rules.setup(Dice(seed, "0/0"))
    phase = rules.phase(outcome.state)
    entry = Entry(
        number=0,
        step=0,
        opens=1,
        input=SetUp(ruling=ruling),
        events=outcome.events + _closing(phase),
        state=codec.dump_state(rules, outcome.state),
        phase=phase,
        acted=(0,) * len(rules.seats),
        version=rules.version,
        chain="",
        files=outcome.files,
    )
    teams = [seat.team for seat in rules.seats]
    first = chain.first_link(rules.name, as_stored(rules.options), teams, as_stored(rules.material))
    return replace(entry, chain=chain.next_link(seed, first, sealed(entry)))


def advance(rules: Rules, seed: str, last: Entry, given: Input, back: Entry | None = None) -> Entry:
    """The entry after `last`. A rewind needs `back`, the entry that opened the step to go to."""
    if isinstance(last.phase, GameOver):
        raise ValueError("the game is over")
    step, number = last.open_step, last.number + 1
    base = back or last
    assert isinstance(base.phase, Phase)
    state = codec.load_state(rules, base.state)
    outcome = _apply(rules, state, base.phase, given, Dice(seed, f"{step}/{number}"))
    phase: PhaseOrResult
    if isinstance(given, End):
        phase = GameOver(last.phase.turn, given.winners, given.reason, last.phase.out)
    else:
        phase = rules.phase(outcome.state)
    next_step = step + 1 + (given.skip if isinstance(given, Rewind) else 0)
    entry = Entry(
        number=number,
        step=step,
        opens=None if _stays_open(given, last.phase, phase) else next_step,
        input=given,
        events=outcome.events + _closing(phase),
        state=codec.dump_state(rules, outcome.state),
        phase=phase,
        acted=acted_after(last.acted, step, given),
        version=rules.version,
        chain="",
        files=outcome.files,
    )
    return replace(entry, chain=chain.next_link(seed, last.chain, sealed(entry)))


def acted_after(acted: tuple[int, ...], step: int, given: Input) -> tuple[int, ...]:
    """`Entry.acted`, once that input has come in that step."""
    played = {one.seat for one in given.lists} if isinstance(given, Orders) else set()
    return tuple(step if seat in played else was for seat, was in enumerate(acted))


def set_proposals_aside(
    rules: Rules, last: Entry, given: Orders
) -> tuple[Orders, list[tuple[int, Sequence[int]]]]:
    """The lists as they are played, and what `Entry.proposed` is to hold."""
    if type(rules).proposed_end is RuleSet.proposed_end:
        return given, []
    state, lists, proposed = codec.load_state(rules, last.state), [], []
    for one in given.lists:
        end = rules.proposed_end(state, one.seat, codec.load_orders(rules, one.orders))
        lists.append(replace(one, orders=codec.dump_orders(rules, end.rest)) if end else one)
        proposed += [(one.seat, end.winners)] if end else []
    return replace(given, lists=tuple(lists)), proposed


def bot_list(rules: Rules, seed: str, last: Entry, state: Any, seat: int) -> OrderList:
    """A bot's orders. It has dice of its own, so that its choices shift nobody's rolls."""
    dice = Dice(seed, f"{last.open_step}/bot/{seat}")
    orders = rules.bot(rules.view(state, seat), dice)
    return OrderList(seat, codec.dump_orders(rules, orders), "bot")


def _apply(rules: Rules, state: Any, phase: Phase, given: Input, dice: Dice) -> Outcome[Any]:
    match given:
        case Orders(lists):
            submissions = _submissions(rules, lists)
            absent = [Event("timeout", seat) for seat in phase.actors if seat not in submissions]
            ruled = _follow(rules, state, given.ruling)
            return _after(absent, ruled or rules.resolve(state, submissions, dice))
        case Begin(seat):
            return rules.begin(state, seat, dice)
        case Leave(seat, reason):
            return _after([Event(reason, seat)], rules.leave(state, seat, dice))
        case Rewind(to_step):
            wording = {"turn": phase.turn, "taken_back_by": given.taken_back_by}
            return Outcome(state, [Event("rewind", data={"to_step": to_step}, wording=wording)])
        case End():
            return rules.end(state)
        case SetUp():
            raise ValueError("a game is set up only once")


def _follow(rules: Rules, state: Any, ruling: Ruling | None) -> Outcome[Any] | None:
    if ruling is None:
        return None
    if not isinstance(rules, JudgedRules):
        raise ValueError("this game has no judge")
    return rules.follow(state, ruling)


def _submissions(rules: Rules, lists: Sequence[OrderList]) -> Mapping[int, Submission[Any]]:
    return {
        one.seat: Submission(codec.load_orders(rules, one.orders), one.source, one.seconds)
        for one in sorted(lists, key=lambda one: one.seat)
    }


def _after(events: list[Event], outcome: Outcome[Any]) -> Outcome[Any]:
    return replace(outcome, events=events + outcome.events)


def _closing(phase: PhaseOrResult) -> list[Event]:
    if not isinstance(phase, GameOver):
        return []
    winners = [seat_ref(seat) for seat in phase.winners]
    return [Event("game_over", data={"winners": winners, "reason": phase.reason})]


def _stays_open(given: Input, before: Phase, after: PhaseOrResult) -> bool:
    if not isinstance(given, Leave) or isinstance(after, GameOver):
        return False
    remaining = tuple(seat for seat in before.actors if seat != given.seat)
    same_phase = (before.name, before.turn, before.gate) == (after.name, after.turn, after.gate)
    return same_phase and bool(remaining) and after.actors == remaining
