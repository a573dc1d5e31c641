"""Playing a record again, and stopping at the first entry that doesn't come out as recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import ValidationError

from turnpost.engine import chain, codec, journal, registry
from turnpost.engine.contract import Rules
from turnpost.engine.inputs import Begin, End, Input, Leave, OrderList, Orders, Rewind, SetUp
from turnpost.engine.journal import Entry
from turnpost.engine.phase import Gate, Phase
from turnpost.engine.problems import Problem, Refusal, problems_of
from turnpost.engine.record import Record
from turnpost.engine.seats import SeatInfo


class Difference(Exception):
    """The first thing that doesn't agree."""

    def __init__(self, step: int, cause: str) -> None:
        super().__init__(f"Step {step} differs: {cause}.")
        self.step = step


@dataclass(frozen=True)
class Replayed:
    number: int
    acted: tuple[int, ...]
    entry: Entry | None
    """None where it was played under another version of the rules."""


def rules_of(record: Record, seats: Sequence[SeatInfo]) -> Rules:
    rule_set = registry.rule_set(record.rules)
    source = rule_set.material_type
    try:
        material = source and source.model.model_validate(record.material)
        return rule_set(rule_set.options_type.model_validate(record.options), seats, material)
    except ValidationError as error:
        message = f"{record.rules} can't read this record's set-up: {problems_of(error)[0]}"
        raise Refusal(Problem("not_a_record", message)) from None


def replay(record: Record) -> Iterator[Replayed]:
    """Each entry in turn, once it has been checked. Raises `Difference`."""
    versions = _replayable(registry.rule_set(record.rules))
    playable = any(result.version in versions for result in record.results)
    game = _Game(record, rules_of(record, record.seats)) if playable else None
    acted = (0,) * len(record.seats)
    for number, (given, result) in enumerate(zip(record.orders, record.results, strict=True)):
        if record.dates[number].step != result.step:
            raise Difference(result.step, "its input is filed under another step")
        acted = journal.acted_after(acted, result.step, given)
        entry = game.play(number) if game and result.version in versions else None
        if record.link(number) != result.chain:
            raise Difference(result.step, "its link in the chain doesn't follow from the last")
        if game:
            game.keep(number, entry or _restart(record, number, acted))
        yield Replayed(number, acted, entry)
    if not any(event.kind == "game_over" for event in record.results[-1].events):
        raise Difference(record.results[-1].step, "the record stops before the game is over")


def _replayable(rules: Rules | type[Rules]) -> set[int]:
    return {rules.version, *rules.also_replays}


def _restart(record: Record, number: int, acted: tuple[int, ...]) -> Entry | None:
    """An entry that can't be replayed, if the record gives its state to go on from."""
    result = record.results[number]
    if result.restart is None:
        return None
    if chain.state_digest(result.restart.state) != result.state_digest:
        raise Difference(result.step, "its state is not the one that the chain vouches for")
    return Entry(
        number=number,
        step=result.step,
        opens=result.opens,
        input=record.orders[number],
        events=result.events,
        state=result.restart.state,
        phase=result.restart.phase,
        acted=acted,
        version=result.version,
        chain=result.chain,
    )


class _Game:
    def __init__(self, record: Record, rules: Rules) -> None:
        self.record, self.rules = record, rules
        self.wanted = {given.to_step for given in record.orders if isinstance(given, Rewind)}
        self.openings: dict[int, Entry] = {}
        """Of the steps that a rewind goes back to."""
        self.step: list[Entry | None] = []
        """The entry that opened the current step, and those that left it open."""

    def keep(self, number: int, entry: Entry | None) -> None:
        opens = self.record.results[number].opens
        self.step = [*self.step, entry] if opens is None else [entry]
        if entry and opens is not None and opens in self.wanted:
            self.openings[opens] = entry

    def play(self, number: int) -> Entry:
        result = self.record.results[number]
        step, given = result.step, self.record.orders[number]
        try:
            if number == 0:
                ruling = given.ruling if isinstance(given, SetUp) else None
                entry = journal.start(self.rules, self.record.seed, ruling)
            else:
                entry = self._advance(given)
        except Exception as error:
            # A rule set may raise anything on an input that no honest server would give it.
            raise Difference(step, f"it can't be replayed: {error}") from error
        # The link covers the version, which may be an earlier one. `replay` checks the link next.
        entry = replace(entry, version=result.version, chain=result.chain)
        replayed, recorded = journal.sealed(entry), self.record.sealed(number)
        for part in replayed:
            if codec.canonical(replayed[part]) != codec.canonical(recorded[part]):
                raise Difference(step, f"the replay doesn't give the recorded `{part}`")
        return entry

    def _advance(self, given: Input) -> Entry:
        last = self.step[-1]
        if last is None:
            raise ValueError("the record has no state to go on from")
        if not isinstance(last.phase, Phase):
            raise ValueError("the game was over")
        if not self._allowed(given, last.phase):
            raise ValueError(f"the step was not open to this `{given.kind}`")
        for one in given.lists if isinstance(given, Orders) else ():
            self._check_list(one)
        back = self.openings[given.to_step] if isinstance(given, Rewind) else None
        return journal.advance(self.rules, self.record.seed, last, given, back)

    def _allowed(self, given: Input, phase: Phase) -> bool:
        seats = range(len(self.rules.seats))
        match given:
            case Orders(lists):
                senders = [one.seat for one in lists]
                return len(set(senders) & set(phase.actors)) == len(senders)
            case Begin(seat):
                return phase.gate is Gate.TURN and seat in phase.actors
            case Leave(seat):
                return seat in seats
            case Rewind(to_step):
                return to_step in self.openings
            case End(_, winners):
                return all(seat in seats for seat in winners)
        return False

    def _check_list(self, one: OrderList) -> None:
        """A list may date from any moment of its step, so it need only be right at one."""
        faults = []
        for entry in self.step:
            if entry is None or entry.version not in _replayable(self.rules):
                return
            faults.append(self._fault(one, entry))
            if faults[-1] is None:
                return
        raise ValueError(f"the orders of {self.rules.names[one.seat]} {faults[0]}")

    def _fault(self, one: OrderList, entry: Entry) -> str | None:
        rules, state = self.rules, codec.load_state(self.rules, entry.state)
        if one.source == "bot":
            own = journal.bot_list(rules, self.record.seed, entry, state, one.seat)
            return None if own.orders == one.orders else "are not what the bot plays"
        view, orders = rules.view(state, one.seat), codec.load_orders(rules, one.orders)
        for problem in rules.check(view, orders):
            if not (problem.incomplete and one.source == "draft"):
                return f"break the rules ({problem})"
        return None
