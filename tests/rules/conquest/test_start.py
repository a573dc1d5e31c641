"""Options, distribution, and the move order from step to step."""

from collections import Counter
from itertools import pairwise
from typing import get_args

import pytest

from tests.rules.conquest.tables import (
    WOODS,
    board_of,
    grid,
    movers,
    position_of,
    seats_of,
    set_move_order,
    woods,
)
from turnpost.engine import GameOver, Gate, Refusal, codec
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.options import Options
from turnpost.testing.table import Table


def on_woods(seats="A B", seed="seed", **options):
    return Table(Conquest, seats_of(seats), options, material=WOODS, seed=seed)


def deploy_all(table, seconds=None):
    """Every seat deploys once. Gives the seats in the order in which they did."""
    lists = {}
    for name in (table.rules.names[seat] for seat in table.phase.actors):
        view = table.view(name)
        home = next(land.id for land in view.territories if land.owner == view.seat)
        lists[name] = f"deploy {view.income} #{home}"
    table.play(lists, seconds)
    return movers(table, "deploy")


def test_by_default_each_seat_is_dealt_three_starts_of_four_armies():
    table = Table(Conquest)
    assert Counter(board_of(table).values()).keys() == {("A", 4), ("B", 4), ("neutral", 2)}
    assert sorted(movers(table, "pick")) == list("AAABBB")
    assert (table.phase.name, table.phase.turn, table.phase.gate) == ("orders", 1, Gate.NONE)


def test_a_small_map_gives_fewer_starts():
    assert on_woods("A B C").rules.options.starts == 2
    assert on_woods(wastelands=5).rules.options.starts == 1


@pytest.mark.parametrize(("pickable", "left_out"), [("warlords", None), ("cities", 1)])
def test_warlords_and_cities_follow_the_paying_bonuses(pickable, left_out):
    table = Table(Conquest, options={"distribution": "manual", "pickable": pickable})
    offered = set(table.view("A").pickable)
    for bonus in table.rules.material.bonuses:
        wanted = len(bonus.territories) - left_out if left_out else 1
        assert len(offered.intersection(bonus.territories)) == wanted


def test_a_bonus_of_bonuses_or_one_that_pays_nothing_adds_no_warlord():
    bonuses = [("All", 9, [10, 20, 30, 40]), ("W", 1, [10, 20]), ("E", 1, [30, 40]), ("X", 0, [50])]
    options = {"distribution": "manual", "pickable": "warlords"}
    table = Table(Conquest, options=options, material=grid("abcde", 5, bonuses))
    assert [one <= 20 for one in table.view("A").pickable] == [True, False]


def test_pickers_see_the_wastelands_and_cannot_pick_them():
    view = Table(Conquest, options={"preset": "strategic_1v1"}).view("A")
    armies = Counter((land.armies, land.id in view.pickable) for land in view.territories)
    assert armies.keys() == {(10, False), (4, True), (2, False)}
    assert armies[10, False] == 4


def test_each_seat_takes_its_best_free_pick_reversing_each_round():
    table = on_woods(distribution="manual", starts=2)
    set_move_order(table, "BA")
    table.play({"A": "pick Ash\npick Elm\npick Fir", "B": "pick Ash\npick Fir\npick Dell"})
    assert [event["text"] for event in table.report()] == [
        "B starts in Ash.",
        "A starts in Elm.",
        "A starts in Fir.",
        "B starts in Dell.",
    ]
    assert board_of(table)[20] == ("neutral", 4)


def test_a_seat_whose_picks_run_out_gets_random_ones():
    table = on_woods(distribution="manual", starts=4)
    table.play({"A": "pick Ash"})
    assert Counter(board_of(table).values()) == {("A", 4): 4, ("B", 4): 4}


def test_picks_in_the_fog_stay_secret():
    table = on_woods(distribution="manual", starts=1)
    table.play({"A": "pick Ash", "B": "pick Hazel"})
    assert [event["text"] for event in table.report("A")] == ["A starts in Ash."]


def test_picks_and_other_orders_each_have_their_phase():
    table = on_woods(distribution="manual", wastelands=1)
    (waste,) = (id for id, land in board_of(table).items() if land[1] == 10)
    free = table.view("A").pickable[0]
    problems = table.problems("A", f"pick #{free}\npick #{free}\npick #{waste}\ndeploy 1 Ash")
    assert [p.code for p in problems] == ["picked_twice", "not_pickable", "wrong_phase"]
    assert [p.code for p in woods().problems("A", "pick Elm")] == ["wrong_phase"]


def test_a_cycle_reverses_each_turn_and_is_never_announced():
    table = on_woods("A B C D")
    first = deploy_all(table)
    assert [deploy_all(table), deploy_all(table)] == [first[::-1], first]
    assert table.phase.move_order is None
    assert table.view("A").move_order is None


def test_a_cycle_starts_at_random():
    assert {deploy_all(on_woods(seed=str(seed))) for seed in range(12)} == {"AB", "BA"}


def test_whoever_picks_first_moves_last_on_turn_one():
    table = on_woods("A B C", distribution="manual", starts=1)
    table.play({})
    assert movers(table, "pick")[::-1] == deploy_all(table)


def test_random_order_gives_each_seat_the_first_move_half_the_time_whatever_came_before():
    table = woods(move_order="random", base_income=1)
    firsts = "".join(deploy_all(table)[0] for _ in range(400))
    assert 170 < firsts.count("A") < 230
    assert 170 < sum(a == b for a, b in pairwise(firsts)) < 230


def test_no_luck_times_the_first_step_and_then_publishes_the_cycle():
    table = on_woods("A B C", move_order="no_luck_cycle")
    assert (table.phase.gate, table.phase.move_order) == (Gate.TIMER, None)
    # Begun at 1:00, A committed at 1:10 and changed its mind at 1:30.
    assert deploy_all(table, {"A": 30 * 60, "B": 10 * 60, "C": 20 * 60}) == "BCA"
    assert (table.phase.gate, table.phase.move_order) == (Gate.NONE, (0, 2, 1))
    assert table.shown("B")["move_order"] == ["A", "C", "B"]
    assert deploy_all(table) == "ACB"


def test_with_manual_picks_no_luck_times_the_picks():
    table = on_woods(move_order="no_luck_cycle", distribution="manual", starts=1)
    table.play({"A": "pick Ash", "B": "pick Ash"}, {"A": 9, "B": 8})
    assert board_of(table)[10] == ("B", 4)
    assert deploy_all(table) == "AB"


def test_a_seat_that_leaves_drops_from_the_order_and_leaves_its_armies_neutral():
    table = woods("Ash A 1, Elm B 7, Fir C 1, Gum D 1", "A B C D", base_income=1)
    set_move_order(table, "DBAC")
    assert table.leave("B").opens is None
    assert board_of(table)[50] == ("neutral", 7)
    assert deploy_all(table) == "DAC"


def test_the_last_team_wins_with_its_fallen_seats():
    table = woods("Ash A 1, Elm B 1, Fir C 1", "A/red B/red C")
    table.leave("B")
    table.leave("C")
    assert table.phase == GameOver(1, (0, 1), "victory", (1, 2))


def test_public_options_say_only_that_there_is_a_custom_start():
    shown = codec.show_options(woods(hands={"A": {"bomb": 1}}).rules)
    plain = codec.show_options(on_woods(base_income=0).rules)
    assert shown == plain | {"custom_start": True}
    assert not {"position", "hands"} & shown.keys()


@pytest.mark.parametrize("preset", Conquest.presets)
def test_a_preset_sets_options_that_others_override(preset):
    options = Table(Conquest, options={"preset": preset, "fog": "heavy"}).rules.options
    assert options == Options(**{**Conquest.presets[preset], "fog": "heavy"}).model_copy(
        update={"preset": preset}
    )


def test_the_schema_offers_every_preset():
    named, _ = get_args(Options.model_fields["preset"].annotation)
    assert set(get_args(named)) == Conquest.presets.keys()


@pytest.mark.parametrize(
    ("seats", "options", "cause"),
    [
        ("A Neutral", {}, "no seat may be called `neutral`"),
        ("A B", {"wastelands": 7}, "1 possible starts for 2 seats"),
        ("A B", {"pickable": "warlords"}, "1 possible starts for 2 seats"),
        ("A B", {"position": position_of("Ash A 1")}, "B has no territory"),
        ("A B", {"position": position_of("Ash A 1, ash B 1")}, "Ash is listed twice"),
        ("A B", {"position": position_of("Ash A 1, Birck B 1")}, "did you mean Birch"),
        ("A B", {"position": position_of("Ash A 1, Elm Z 1")}, "no seat is called 'Z'"),
        ("A B", {"position": position_of("Ash A 1000000001")}, "must be at most"),
        ("A B", {"custom_start": True}, "give a `position` or `hands`"),
        ("A B", {"cards": {"nuke": {}}}, "cards, nuke: there is no such field"),
        ("A B", {"luck": 16}, "luck: must be at most 1"),
        ("A B", {"preset": "duel"}, "strategic_1v1"),
    ],
)
def test_options_that_cannot_be_played_are_refused_with_the_cause(seats, options, cause):
    with pytest.raises(Refusal, match=cause):
        on_woods(seats, **options)


def test_null_means_no_cards_and_no_wastelands_even_over_a_preset():
    options = Options.model_validate({"preset": "strategic_1v1", "cards": None, "wastelands": None})
    assert (options.cards.earned(), options.wastelands) == ({}, 0)
