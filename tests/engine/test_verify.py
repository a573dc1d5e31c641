import json
from copy import deepcopy

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tests.engine.auction import Auction, Options
from turnpost.cli.verify import verify
from turnpost.engine import Refusal, SeatInfo, journal, registry
from turnpost.engine.inputs import Begin, End, Leave, OrderList, Orders, Rewind
from turnpost.engine.record import read_record
from turnpost.engine.verify import Difference
from turnpost.engine.verify import verify as verify_record
from turnpost.testing import Table, registered

SEATS = ("Ann", "Bob", "Cy")


class LaterOptions(Options):
    tax: int = 0


class Later(Auction):
    version = 2
    options_type = LaterOptions

    def omen(self, dice):
        return {"roll": dice.roll(100)}


def bids(*coins, source="player"):
    lists = (OrderList(seat, [{"type": "bid", "coins": n}], source) for seat, n in enumerate(coins))
    return Orders(tuple(lists))


def played(*inputs, seed="seed", **options):
    table = Table(Auction, SEATS, options, seed=seed)
    for one in inputs:
        table.play_bots() if one == "bots" else table.apply(one)
    return table


def usual(second=None, seed="seed"):
    """Steps 1 to 6, with bots, a timeout, a surrender and a rewind."""
    second = second or bids(1, 2, 3)
    inputs = ("bots", second, bids(4), Leave(2), "bots", Rewind(3), End("agreed", (1,)))
    return played(*inputs, seed=seed)


def rechained(data):
    """As a dishonest server could, since it knows the seed."""
    record = read_record(json.dumps(data).encode())
    for number, result in enumerate(record.results):
        data["results"][number]["chain"] = result.chain = record.link(number)
    return data


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(verify)

    def run(*files, rules=Auction):
        paths = [tmp_path / f"{number}.json" for number in range(len(files))]
        for path, file in zip(paths, files, strict=True):
            path.write_bytes(file if isinstance(file, bytes) else json.dumps(file).encode())
        with registered(rules):
            result = CliRunner().invoke(app, list(map(str, paths)), catch_exceptions=False)
        return result.exit_code, result.output

    return run


def test_a_record_holds_the_game_with_seats_by_number_and_no_states():
    record = usual().record()
    assert {"format", "seed", "seed_hash", "seats", "options", "map"} <= record.keys()
    assert record["orders"][4] == {"step": 4, "kind": "leave", "seat": 2, "reason": "surrender"}
    inside = json.dumps([record["orders"], record["results"]])
    assert "Ann" not in inside
    assert "purses" not in inside


def test_a_true_record_verifies_with_every_save(run):
    game = usual()
    code, output = run(game.record(), *(game.save(n, s) for n in SEATS for s in range(1, 8)))
    assert (code, "vouch for the whole game" in output) == (0, True)


def test_it_says_how_far_the_saves_reach(run):
    game = usual()
    assert "up to step 2 only" in run(game.record(), game.save("Bob", 3))[1]
    assert "agrees with itself" in run(game.record())[1]


def test_begins_drafts_and_a_rewind_that_leaves_out_numbers_replay(run):
    draft = Orders((OrderList(1, [], "draft"),))
    game = played(Begin(1), draft, Orders(()), Rewind(2, skip=100), "bots", End("x"), gated=True)
    assert run(game.record(), game.save("Bob"))[0] == 0


def change_order(record):
    record["orders"][2]["lists"][0]["orders"][0]["coins"] = 9


def change_roll(record):
    record["results"][2]["events"][-1]["data"]["roll"] += 1


def change_result(record):
    record["results"][2]["state_digest"] = "0" * 64


def change_step(record):
    record["orders"][2]["step"] = 3


def change_link(record):
    record["results"][2]["chain"] = "0" * 64


@pytest.mark.parametrize(
    "change", [change_order, change_roll, change_result, change_step, change_link]
)
def test_one_change_is_named_by_its_step(run, change):
    record = usual().record()
    change(record)
    code, output = run(record)
    assert (code, output[:28]) == (1, "Not verified. Step 2 differs")


@pytest.mark.parametrize("change", [change_order, change_roll, change_result])
@pytest.mark.parametrize("version", [1, 0])
def test_a_change_fails_against_a_save_even_with_the_chain_recomputed(run, change, version):
    game = usual()
    record = game.record()
    change(record)
    for result in record["results"]:
        result["version"] = version
    assert run(rechained(record), game.save("Bob"))[0] == 1


def test_a_forgery_that_leaves_the_board_the_same_fails_only_against_saves(run):
    split = OrderList(2, [{"type": "bid", "coins": 1}, {"type": "bid", "coins": 2}])
    game, forged = usual(), usual(Orders((*bids(1, 2).lists, split)))
    assert [entry.state for entry in game.entries] == [entry.state for entry in forged.entries]
    assert run(forged.record())[0] == 0
    assert "Step 2 differs" in run(forged.record(), *(game.save("Ann", s) for s in (5, 2, 3)))[1]
    assert "in steps 2 to 4" in run(forged.record(), game.save("Ann", 2), game.save("Ann", 5))[1]


def test_another_seed_fails_against_the_record_or_any_save(run):
    game = usual()
    assert "seed hash" in run(game.record() | {"seed": "other"})[1]
    assert "the seed is not the one" in run(usual(seed="other").record(), game.save("Ann", 1))[1]


def test_changed_options_fail(run):
    record = usual().record()
    record["options"]["turns"] += 1
    assert "Step 0 differs" in run(record)[1]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (bids(50, source="bot"), "the orders of Ann are not what the bot plays"),
        (bids(1, 5000), "the orders of Bob break the rules (order 1: too dear)"),
        (Orders(bids(1).lists * 2), "not open to this `orders`"),
        (Begin(0), "not open to this `begin`"),
    ],
)
def test_an_input_that_no_honest_server_would_play_fails(run, given, cause):
    code, output = run(played("bots", given, End("agreed")).record())
    assert (code, "Step 2 differs" in output, cause in output) == (1, True, True)


def test_a_bot_may_have_chosen_before_another_seat_left(run):
    class Crowded(Auction):
        def view(self, state, seat):
            return super().view(state, seat).model_copy(update={"purse": 9 - len(state.out)})

        def bot(self, view, dice):
            return [self.order_type(coins=view.purse)]

    game = Table(Crowded, SEATS)
    early = journal.bot_list(game.rules, game.seed, game.last, game.state, 0)
    for one in (Leave(2), Orders((early,)), End("agreed")):
        game.apply(one)
    assert run(game.record(), rules=Crowded)[0] == 0


def test_a_record_that_is_cut_short_fails(run):
    assert "stops before the game is over" in run(played("bots").record())[1]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"view": {"you": "Bob", "purse": 1}}, "`view`"),
        ({"events": []}, "`events`"),
        ({"turn": 9}, "`turn`"),
        ({"step": 99}, "never opens it"),
        ({"game": "other"}, "is of game other"),
        ({"seats": [{"name": "Bob", "team": None}]}, "other seats"),
    ],
)
def test_a_save_that_showed_something_else_fails(run, edit, cause):
    game = usual()
    code, output = run(game.record(), game.save("Bob", 3) | edit)
    assert (code, cause in output) == (1, True)


def test_saves_verify_after_seats_were_renamed(run):
    game = usual()
    before = game.save("Bob", 4)
    game.rules = Auction(game.rules.options, [SeatInfo(n) for n in ("Bob", "Erased", "Cy")])
    assert run(game.record(), before, game.save("Erased", 5))[0] == 0


@pytest.fixture
def upgraded():
    game = played("bots", "bots", "bots")
    early = game.save("Ann", 2)
    game.rules = Later(LaterOptions(**game.rules.options.model_dump()), game.rules.seats)
    game.play_bots()
    game.apply(Rewind(2))
    game.apply(End("agreed"))
    return game.record(), early, game.save("Ann")


def test_steps_under_another_version_are_checked_by_the_chain_alone(run, upgraded):
    code, output = run(*upgraded, rules=Later)
    assert (code, "played steps 0 to 3," in output) == (3, True)
    restarts = [result["step"] for result in upgraded[0]["results"] if "restart" in result]
    assert restarts == [1, 3]


def test_the_replay_goes_on_after_a_change_of_version(run, upgraded):
    record = upgraded[0]
    record["results"][4]["events"][-1]["data"]["roll"] += 1
    assert "Step 4 differs" in run(rechained(record), rules=Later)[1]


def test_a_state_to_restart_from_must_be_the_one_in_the_chain(run, upgraded):
    upgraded[0]["results"][3]["restart"]["state"] += " "
    assert "Step 3 differs" in run(upgraded[0], rules=Later)[1]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "isn't JSON"),
        (b"[" * 100_000, "nested too deeply"),
        ([], "no format number"),
        ({"format": 2}, "needs a newer Turnpost"),
        ({"format": 1}, "game: this is missing"),
        (usual().record() | {"results": []}, "8 orders but 0 results"),
        (usual().record() | {"options": {"turns": "x"}}, "can't read this record's set-up"),
        (usual().record() | {"map": {}, "scenario": {}}, "both a map and a scenario"),
        (usual().save("Ann"), "this is not a record"),
    ],
    ids=range(9),
)
def test_a_malformed_record_gets_a_clear_message(run, file, cause):
    code, output = run(file)
    assert (code, "0.json" in output, cause in output) == (2, True, True)


def test_a_record_given_as_a_save_is_named(run):
    code, output = run(usual().record(), usual().record())
    assert (code, "1.json: this is not a save" in output) == (2, True)


def test_a_rule_set_that_is_not_installed_is_named():
    assert "auction" not in registry.names()
    with pytest.raises(Refusal, match="no rule set 'auction'"):
        verify_record(read_record(json.dumps(usual().record()).encode()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_again_by_an_editor_still_verifies(run, encoding):
    text = json.dumps(usual().record(), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert run(text.encode(encoding))[0] == 0


def test_a_file_cannot_steer_the_terminal(run):
    game = usual()
    assert "\x1b" not in run(game.record(), game.save("Ann") | {"game": "\x1b]0;x\x07"})[1]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


RECORD = usual().record()


@given(st.integers(0, 10**6), st.sampled_from([None, -1, 99, 1.5, "x", "\ud800", [], {}, [{}]]))
def test_no_damage_to_a_record_crashes_the_verifier(where, value):
    record = deepcopy(RECORD)
    spots = list(places(record))
    holder, key = spots[where % len(spots)]
    holder[key] = value
    try:
        with registered(Auction):
            verdict = verify_record(read_record(json.dumps(record).encode()))
    except (Difference, Refusal):
        return
    assert verdict.last_step == 6
