"""The tests that every rule set must pass. Extend `Conformance` in a pytest file:

    class TestMyGame(Conformance):
        rule_set = MyGame
        golden = Path(__file__).with_name("golden.txt")

and run it once with `UPDATE_GOLDEN=1` to write the transcript.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from turnpost.engine import codec
from turnpost.engine.contract import Rules
from turnpost.engine.dice import Dice
from turnpost.engine.inputs import Input, Orders
from turnpost.engine.seats import SeatInfo
from turnpost.testing import golden, play, progress, sameness, sight
from turnpost.testing.table import Table, Written


class Conformance:
    rule_set: ClassVar[type[Rules]]
    golden: ClassVar[Path]
    """Where the golden transcript is kept."""
    seats: ClassVar[Sequence[str | SeatInfo]] = ("A", "B")
    options: ClassVar[Mapping[str, Any]] = {}
    material: ClassVar[Any] = None
    """A map or scenario, if not the built-in one that the options name."""
    secrets: ClassVar[tuple[Any, Any]] = (7777, 8888)
    """`plant` is given each, and its seat must be shown exactly the same in both games."""

    games: ClassVar[int] = 3
    """All but the first have timeouts, leavers and rewinds."""
    steps: ClassVar[int] = 40
    """A game that lasts longer is ended from outside."""
    samples: ClassVar[int] = 6
    """How many positions of each game get the costlier checks."""
    golden_steps: ClassVar[int] = 12
    """The transcript's length."""

    def player(self, rules: Any, view: Any, dice: Dice) -> Written | None:
        """A legal list, as text, JSON or orders, chosen with `dice`. None leaves it to the bot."""
        return None

    def plant(self, secret: Any) -> tuple[Table, str] | None:
        """A game that holds `secret`, and the name of a seat that must not learn it.

        Plant it through options, material or orders, and play on for as long as it should stay
        hidden. Only a rule set that hides nothing may leave this out.
        """
        return None

    def table(self, seed: str = "seed", **options: Any) -> Table:
        """A new game, with these options on top of the class's."""
        chosen = {**self.options, **options}
        return Table(self.rule_set, self.seats, chosen, material=self.material, seed=seed)

    def test_random_play_with_legal_lists_neither_crashes_nor_sticks(self) -> None:
        for game in self._games():
            progress.check_game(game)

    def test_timeouts_move_the_game_on(self) -> None:
        progress.check_silence(self.table(), self.steps)
        for table, _ in self._positions():
            progress.check_silence(table, 1)

    def test_seats_can_leave_and_the_game_be_ended_at_any_moment(self) -> None:
        for table, _ in self._positions():
            progress.check_leaving(table)
            progress.check_ending(table)

    def test_the_record_verifies(self) -> None:
        sameness.check_records(self.rule_set, self._files())

    def test_replay_is_the_same_under_another_hash_seed(self) -> None:
        sameness.check_hash_seeds(self.rule_set, self._files())

    def test_replay_is_the_same_under_other_seat_names(self) -> None:
        for game in self._games():
            sameness.check_other_names(game)

    def test_states_and_events_survive_json(self) -> None:
        start = self.table()
        sameness.check_json(start, start.rules.setup(Dice(start.seed)))
        for table, given in self._steps():
            sameness.check_json(table, sameness.resolved(table, given.lists))

    def test_arrival_order_does_not_matter(self) -> None:
        for table, given in self._steps():
            sameness.check_arrival_order(table, given)

    def test_written_orders_parse_to_the_same_meaning(self) -> None:
        for table, given in self._steps():
            sameness.check_text(table, given)

    def test_looking_changes_nothing(self) -> None:
        for table, name, lists in self._lookers():
            sight.check_arguments_unchanged(table, name, lists[0])

    def test_a_save_answers_offline_as_the_server_does(self) -> None:
        for table, name, lists in self._lookers():
            sight.check_offline(table, name, lists)

    def test_every_event_and_glimpse_narrates(self) -> None:
        for game in self._games():
            for entry in game.entries:
                sight.check_narration(game.branch(entry.number))

    def test_a_planted_secret_reaches_no_other_seat(self) -> None:
        one, other = map(self.plant, self.secrets)
        if one and other:
            sight.check_secret(one[0], other[0], outsider=one[1])
        else:
            for game in self._games():
                sight.check_nothing_hidden(game)

    def test_the_golden_transcript_holds(self) -> None:
        game = play.play_out(self.table("golden"), self.player, self.golden_steps, mishaps=False)
        golden.check_transcript(game, self.golden)

    @classmethod
    @cache
    def _games(cls) -> list[Table]:
        suite = cls()
        return [
            play.play_out(suite.table(f"game {n}"), suite.player, cls.steps, mishaps=n > 0)
            for n in range(cls.games)
        ]

    def _files(self) -> list[sameness.Files]:
        return [sameness.files_of(game, self.samples) for game in self._games()]

    def _positions(self) -> Iterator[tuple[Table, Input | None]]:
        """Each game as some of its steps opened, each with the input that came next."""
        for game in self._games():
            for entry in play.spread([one for one in game.entries if one.opens], self.samples):
                following = None if entry is game.last else game.entries[entry.number + 1].input
                yield game.branch(entry.number), following

    def _steps(self) -> Iterator[tuple[Table, Orders]]:
        """Every step of every game that lists resolved, and the table just before."""
        for game in self._games():
            for entry in game.entries:
                if isinstance(entry.input, Orders):
                    yield game.branch(entry.number - 1), entry.input

    def _lookers(self) -> Iterator[tuple[Table, str, list[list[Any]]]]:
        """A few seats at each sampled position, with the lists sent there: their own first."""
        for table, given in self._positions():
            rules = table.rules
            lists = play.spread(given.lists, 2) if isinstance(given, Orders) else []
            sent = {one.seat: codec.load_orders(rules, one.orders) for one in lists}
            for seat in sorted({0, len(rules.seats) - 1, *sent}):
                others = [orders for sender, orders in sent.items() if sender != seat]
                yield table, rules.names[seat], [sent.get(seat, []), *others]
