"""A finished game's record: its seed, its inputs and what came of each."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

from pydantic import AliasPath, BaseModel, Field, ValidationError, model_validator

from turnpost.engine import chain, journal
from turnpost.engine.codec import Json
from turnpost.engine.contract import Rules
from turnpost.engine.events import Event
from turnpost.engine.inputs import Input, Orders, Rewind, SetUp
from turnpost.engine.journal import Entry, PhaseOrResult
from turnpost.engine.problems import Problem, Refusal, problems_of
from turnpost.engine.seats import SeatInfo
from turnpost.engine.text import decode

FORMAT = 1

M = TypeVar("M", bound=BaseModel)


def make_record(rules: Rules, game_id: str, seed: str, entries: Sequence[Entry]) -> Json:
    """`orders` and `results` have one item for each entry of the journal, from the set-up on."""
    restarts = _restarts(entries)
    orders, results = [], []
    for entry in entries:
        result: Json = journal.sealed(entry) | {"chain": entry.chain}
        orders.append({"step": entry.step, **result.pop("input")})
        if entry.number in restarts:
            result["restart"] = Restart(state=entry.state, phase=entry.phase).model_dump(
                mode="json"
            )
        results.append(result)
    kind = rules.material_type.kind if rules.material_type else "map"
    return {
        "format": FORMAT,
        "game": game_id,
        "rules": rules.name,
        "seed": seed,
        "seed_hash": journal.seed_hash(seed),
        "seats": [{"name": seat.name, "team": seat.team} for seat in rules.seats],
        "options": journal.as_stored(rules.options),
        kind: journal.as_stored(rules.material),
        "orders": orders,
        "results": results,
    }


def _restarts(entries: Sequence[Entry]) -> set[int]:
    """The entries from which another version of the rules went on."""
    openings = {entry.opens: entry for entry in entries}
    numbers = set()
    for last, entry in pairwise(entries):
        back = openings[entry.input.to_step] if isinstance(entry.input, Rewind) else last
        numbers |= {base.number for base in (last, back) if base.version != entry.version}
    return numbers


class Restart(BaseModel):
    state: str
    phase: PhaseOrResult


class Result(BaseModel):
    step: int
    opens: int | None
    version: int
    events: list[Event]
    state_digest: str
    chain: str
    restart: Restart | None = None


class Dated(BaseModel):
    step: int


class Record(BaseModel):
    game: str
    rules: str
    seed: str
    seed_hash: str
    seats: list[SeatInfo] = Field(min_length=1)
    options: Json
    map: Json | None = None
    scenario: Json | None = None
    orders: list[Input] = Field(min_length=1)
    dates: list[Dated] = Field(validation_alias=AliasPath("orders"))
    """The step that each input says it came in, which is no part of the input itself."""
    results: list[Result]

    @model_validator(mode="after")
    def _whole(self) -> "Record":
        if len(self.orders) != len(self.results):
            raise ValueError(f"it has {len(self.orders)} orders but {len(self.results)} results")
        if self.map is not None and self.scenario is not None:
            raise ValueError("it has both a map and a scenario")
        return self

    @property
    def material(self) -> Json | None:
        return self.scenario if self.map is None else self.map

    @property
    def file_digests(self) -> set[str] | None:
        """Of all that went in to a judge, and of its reports. None for a game that had no judge."""
        ruled = [one for one in self.orders if isinstance(one, SetUp | Orders) and one.ruling]
        reports = (own for one in ruled if one.ruling for own in one.ruling.reports)
        lists = (sent for one in ruled if isinstance(one, Orders) for sent in one.lists)
        found = {report.digest for own in reports for report in own}
        found |= {str(order.get("digest")) for sent in lists for order in sent.orders}
        return found if ruled else None

    def sealed(self, number: int) -> Json:
        """What `journal.sealed` gave for that entry, if the record is true."""
        one, given = self.results[number], self.orders[number]
        return chain.sealed(one.step, one.opens, one.version, given, one.events, one.state_digest)

    def link(self, number: int) -> str:
        """That entry's link, worked out without the rules, which may be of another version."""
        if number:
            previous = self.results[number - 1].chain
        else:
            teams = [seat.team for seat in self.seats]
            previous = chain.first_link(self.rules, self.options, teams, self.material)
        return chain.next_link(self.seed, previous, self.sealed(number))


def read_record(file: bytes) -> Record:
    return read_file(Record, file, "record", FORMAT)


def read_file(model: type[M], file: bytes, noun: str, newest: int) -> M:
    """A record or a save, or a refusal that says what is wrong with it."""
    try:
        data: Any = json.loads(decode(file))
        if not isinstance(data, dict) or not isinstance(data.get("format"), int):
            raise ValueError("it has no format number")
        if data["format"] > newest:
            raise Refusal(Problem("newer_format", f"this {noun} needs a newer Turnpost"))
        # Strictly, so that nothing is read as other than what was written.
        return model.model_validate_json(json.dumps(data), strict=True)
    except ValidationError as error:
        cause = "; ".join(problem.message for problem in problems_of(error)[:3])
    except json.JSONDecodeError as error:
        cause = f"it isn't JSON ({error})"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError as error:
        cause = str(error)
    raise Refusal(Problem(f"not_a_{noun}", f"this is not a {noun}: {cause}"))
