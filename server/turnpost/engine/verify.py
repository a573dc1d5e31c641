"""Checking a finished game's record, by itself and against the saves that a player kept."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from turnpost.engine import journal, saves
from turnpost.engine.codec import Json
from turnpost.engine.record import Record, read_file
from turnpost.engine.replay import Difference, Replayed, replay, rules_of
from turnpost.engine.seats import SeatInfo

__all__ = ["Difference", "KeptSave", "Verdict", "read_save", "verify"]


class KeptSave(BaseModel):
    model_config = ConfigDict(extra="allow")

    game: str
    seat: str
    seats: list[SeatInfo]
    step: int
    seed_hash: str
    chain: str
    view: Json
    events: list[Json]

    @model_validator(mode="after")
    def _seated(self) -> "KeptSave":
        if self.seat not in self.names:
            raise ValueError("its seat is not one of its seats")
        return self

    @property
    def names(self) -> list[str]:
        """As they were then: a seat may have been renamed since."""
        return [seat.name for seat in self.seats]


@dataclass(frozen=True)
class Verdict:
    """What was checked, where nothing differs."""

    last_step: int
    chain_only: tuple[int, ...]
    """The steps played under another version of the rules, which couldn't be replayed."""
    vouched: int | None
    """The last step that a save vouches for; None without saves."""


def read_save(file: bytes) -> KeptSave:
    return read_file(KeptSave, file, "save", saves.FORMAT)


def verify(record: Record, kept: Iterable[KeptSave] = ()) -> Verdict:
    """Raises `Difference` for the first step that differs."""
    if journal.seed_hash(record.seed) != record.seed_hash:
        raise Difference(0, "the seed doesn't have the record's seed hash")
    waiting: dict[int | None, list[KeptSave]] = {}
    for save in kept:
        _check_game(record, save)
        waiting.setdefault(save.step, []).append(save)
    chain_only, vouched = set(), None
    for replayed in replay(record):
        result = record.results[replayed.number]
        if replayed.entry is None:
            chain_only.add(result.step)
        for save in waiting.pop(result.opens, []):
            _check_chain(record, replayed, save, vouched)
            _check_contents(record, replayed, save)
            vouched = result.step
    for save, *_ in waiting.values():
        raise Difference(save.step, f"{save.seat} has a save of it, but the record never opens it")
    return Verdict(record.results[-1].step, tuple(sorted(chain_only)), vouched)


def _check_game(record: Record, save: KeptSave) -> None:
    if save.game != record.game:
        raise Difference(0, f"{_title(save)} is of game {save.game}, not {record.game}")
    if save.seed_hash != record.seed_hash:
        raise Difference(0, f"the seed is not the one whose hash is in {_title(save)}")
    if [seat.team for seat in save.seats] != [seat.team for seat in record.seats]:
        raise Difference(0, f"{_title(save)} has other seats or teams")


def _check_chain(record: Record, replayed: Replayed, save: KeptSave, vouched: int | None) -> None:
    result = record.results[replayed.number]
    if save.chain == result.chain:
        return
    cause = f"the record doesn't lead to the link in {_title(save)}"
    first = 0 if vouched is None else vouched + 1
    if first < result.step:
        cause += f"; the change is somewhere in steps {first} to {result.step}"
    raise Difference(result.step, cause)


def _check_contents(record: Record, replayed: Replayed, save: KeptSave) -> None:
    seat = save.names.index(save.seat)
    expected: Json = {}
    if replayed.entry is not None:
        rules = rules_of(record, save.seats)
        expected = saves.make_save(rules, record.game, record.seed_hash, replayed.entry, (), seat)
    expected["events"] = _events_since_acting(record, replayed, save, seat)
    found = save.model_dump(mode="json")
    # The wording of an event may change between releases; its facts may not.
    found["events"] = [[one.get(key) for key in ("kind", "seat", "data")] for one in save.events]
    for part in expected:
        if expected[part] != found.get(part):
            raise Difference(save.step, f"`{part}` in {_title(save)} is not what the game gives")


def _events_since_acting(record: Record, replayed: Replayed, save: KeptSave, seat: int) -> Any:
    first = bisect_left(record.results, replayed.acted[seat], key=lambda result: result.step)
    results, names = record.results[first : replayed.number + 1], save.names
    seen = (event.seen_by(seat, names) for result in results for event in result.events)
    return [[one.kind, one.seat, one.data] for one in seen if one is not None]


def _title(save: KeptSave) -> str:
    return f"{save.seat}'s save of step {save.step}"
