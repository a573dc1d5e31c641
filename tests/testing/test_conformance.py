"""Each check of the suite passes a sound rule set, and catches one that is broken its way."""

import re
from dataclasses import dataclass, replace

import pytest

from tests.engine.auction import Auction, Bid, State, View
from turnpost.engine import Drawing, Event, Material, Model, Outcome, Problem
from turnpost.engine.verify import Difference
from turnpost.testing import Conformance, Table

CHECKS = [name for name in vars(Conformance) if name.startswith("test_")]


class Suite(Conformance):
    rule_set = Auction
    seats = ("Ann", "Bob", "Cy")
    steps = 20

    def plant(self, secret):
        table = self.table(hoard=secret)
        table.play({"Ann": f"bid {secret}", "Bob": "bid 1"})
        return table, "Bob"


def suite(rule_set=Auction, **attributes):
    return type("Suite", (Suite,), {"rule_set": rule_set, **attributes})()


@pytest.fixture(autouse=True)
def golden(tmp_path, monkeypatch):
    monkeypatch.setattr(Suite, "golden", tmp_path / "golden.txt", raising=False)
    monkeypatch.setenv("UPDATE_GOLDEN", "1")
    suite().test_the_golden_transcript_holds()
    monkeypatch.delenv("UPDATE_GOLDEN")
    return Suite.golden


class CrashesOnTimeout(Auction):
    def sequence(self, submissions):
        return range(len(self.seats))


class NeverMoves(Auction):
    def resolve(self, state, submissions, dice):
        return Outcome(state)


class WaitsForEver(Auction):
    def resolve(self, state, submissions, dice):
        return super().resolve(state, submissions, dice) if submissions else Outcome(state)


class IgnoresLeavers(Auction):
    def leave(self, state, seat, dice):
        return Outcome(state)


class WaitsForLeavers(Auction):
    def phase(self, state):
        phase = super().phase(state)
        return phase if phase.over else replace(phase, actors=(0, 1, 2))


class CrashesAtTheEnd(Auction):
    def end(self, state):
        raise KeyError("no end")


class Overbids(Auction):
    def bot(self, view, dice):
        return [Bid(coins=view.purse + 1)]


class Remembers(Auction):
    calls = 0

    def omen(self, dice):
        Remembers.calls += 1
        return {"calls": self.calls}


class WalksASet(Auction):
    def omen(self, dice):
        return {"signs": list(set("abcdefghijkl"))}


class SortsByName(Auction):
    def sequence(self, submissions):
        return sorted(submissions, key=self.names.__getitem__)


class KeepsAnUndeclaredType(Auction):
    def setup(self, dice):
        return Outcome(replace(super().setup(dice).state, out=()))


@dataclass
class FloatState(State):
    luck: float = 0.5


class KeepsAFloat(Auction):
    state_type = FloatState

    def setup(self, dice):
        return Outcome(FloatState(super().setup(dice).state.purses))


class NumbersItsKeys(Auction):
    def omen(self, dice):
        return {"rolls": {1: 6}}


class BorrowsAKind(Auction):
    def setup(self, dice):
        return Outcome(super().setup(dice).state, [Event("timeout", 0)])


class ServesFirstComers(Auction):
    def sequence(self, submissions):
        return list(submissions)


class WritesAnotherOrder(Auction):
    def write(self, view, order):
        return f"bid {order.coins + 1}"


class WritesChat(Auction):
    def write(self, view, order):
        return f"bid {order.coins} coins"


class ViewChangesState(Auction):
    def view(self, state, seat):
        state.turn += 1
        return super().view(state, seat)


class PhaseChangesState(Auction):
    def phase(self, state):
        state.begun = not state.begun
        return super().phase(state)


class CheckChangesOrders(Auction):
    def check(self, view, orders):
        orders.append(Bid(coins=0))
        return []


class ChecksTheHoard(Auction):
    def check(self, view, orders):
        return super().check(view, orders) if orders else [Problem("", str(self.options.hoard))]


class DescribesTheHoard(Auction):
    def describe(self, view):
        return str(self.options.hoard)


class DrawsTheHoard(Auction):
    def draw(self, view):
        return Drawing(self.options.hoard, 1, "#ffffff", [])


class PublishesTheHoard(Auction):
    def public_options(self):
        return self.options


class ShowsEveryPurse(Auction):
    def view(self, state, seat):
        return View(you=seat, purse=sum(state.purses))


class ReportsEveryBid(Auction):
    def resolve(self, state, submissions, dice):
        outcome = super().resolve(state, submissions, dice)
        return Outcome(state, [replace(event, audience=None) for event in outcome.events])


class Deck(Model):
    name: str
    top: int


class Decks(Material[Deck]):
    """Its `public` is the default, which holds nothing back."""

    kind, model = "scenario", Deck
    read = load = None


class PublishesTheDeck(Auction):
    material_type = Decks()


class SilentOnGlimpses(Auction):
    def narrate(self, report):
        return super().narrate(report) if report.data else ""


class RollsAnotherDie(Auction):
    def omen(self, dice):
        return {"roll": dice.roll(20)}


def run(suite, words):
    (check,) = [name for name in CHECKS if words in name]
    getattr(suite, check)()


BROKEN = [
    (CrashesOnTimeout, "random_play", KeyError, r"\d"),
    (NeverMoves, "random_play", AssertionError, "stuck"),
    (Overbids, "random_play", AssertionError, "the bot's list was refused"),
    (WaitsForEver, "timeouts", AssertionError, "timeouts stick"),
    (IgnoresLeavers, "can_leave", AssertionError, "isn't out"),
    (WaitsForLeavers, "can_leave", AssertionError, "a seat that is out"),
    (CrashesAtTheEnd, "can_leave", KeyError, "no end"),
    (WalksASet, "hash_seed", AssertionError, "(?s)PYTHONHASHSEED.*Step 1 differs"),
    (SortsByName, "seat_names", AssertionError, "depends on the seats' names"),
    (KeepsAnUndeclaredType, "survive_json", AssertionError, "the state changes"),
    (KeepsAFloat, "survive_json", AssertionError, "a float"),
    (NumbersItsKeys, "survive_json", AssertionError, "omen.* changes"),
    (BorrowsAKind, "survive_json", AssertionError, "the engine's own"),
    (ServesFirstComers, "arrival", AssertionError, "arrived first"),
    (WritesAnotherOrder, "written", AssertionError, "mean something else"),
    (WritesChat, "written", AssertionError, "parses as None"),
    (ViewChangesState, "looking", AssertionError, "`view` changed"),
    (PhaseChangesState, "looking", AssertionError, "`phase` changed"),
    (CheckChangesOrders, "looking", AssertionError, "`check` changed"),
    (ChecksTheHoard, "offline", AssertionError, "`check` answers otherwise"),
    (DescribesTheHoard, "offline", AssertionError, "`describe` answers otherwise"),
    (SilentOnGlimpses, "narrates", AssertionError, "no words"),
    (ShowsEveryPurse, "secret", AssertionError, "through the view"),
    (ReportsEveryBid, "secret", AssertionError, "through the report"),
    (DescribesTheHoard, "secret", AssertionError, "through the description"),
    (DrawsTheHoard, "secret", AssertionError, "through the drawing"),
    (ChecksTheHoard, "secret", AssertionError, "through the check"),
    (PublishesTheHoard, "secret", AssertionError, "through the options"),
    (Remembers, "record", Difference, "`events`"),
    (RollsAnotherDie, "golden", AssertionError, "plays otherwise"),
]


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize(("rule_set", "check", "error", "message"), BROKEN)
def test_a_check_fails_on_a_rule_set_that_is_broken_its_way(rule_set, check, error, message):
    with pytest.raises(error, match=message):
        run(suite(rule_set, options={"hoard": 5} if check == "offline" else {}), check)


def test_every_check_has_a_broken_rule_set():
    assert [name for name in CHECKS if not any(row[1] in name for row in BROKEN)] == []


class TestASoundRuleSet(Suite):
    pass


def test_a_sound_rule_set_with_gates_passes():
    gated = suite(options={"gated": True})
    for words in ("random_play", "timeouts", "can_leave", "record", "offline", "looking"):
        run(gated, words)
    assert "begin" in {entry.input.kind for game in gated._games() for entry in game.entries}


def test_random_play_has_every_kind_of_mishap():
    games = suite(games=6)._games()
    kinds = {event.kind for game in games for entry in game.entries for event in entry.events}
    assert {"timeout", "rewind", "game_over"} <= kinds
    assert kinds & {"surrender", "boot"}


def test_a_rule_set_that_hides_things_must_plant_a_secret():
    with pytest.raises(AssertionError, match="must `plant`"):
        run(suite(plant=Conformance.plant), "secret")


def test_a_secret_in_the_public_material_is_caught():
    def plant(self, secret):
        return Table(PublishesTheDeck, material=Deck(name="deck", top=secret)), "B"

    with pytest.raises(AssertionError, match="through the material"):
        run(suite(PublishesTheDeck, plant=plant), "secret")


def test_a_secret_that_was_never_planted_proves_nothing():
    with pytest.raises(AssertionError, match="the same game"):
        run(suite(plant=lambda self, secret: (self.table(), "Bob")), "secret")


def test_a_missing_transcript_says_how_to_write_it(golden):
    assert re.search(r"Step 1: turn 1, bidding\n  Ann> bid \d", golden.read_text())
    golden.unlink()
    with pytest.raises(AssertionError, match="UPDATE_GOLDEN=1"):
        run(suite(), "golden")
