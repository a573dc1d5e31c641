import pytest

from tests.rules.regimes.world import (
    EAST,
    WEST,
    army,
    begun,
    data,
    end_turn,
    event,
    hq,
    table,
    three,
    unit,
)
from turnpost.engine import Gate, Refusal
from turnpost.engine.inputs import OrderList, Orders
from turnpost.rules.regimes import Regimes
from turnpost.rules.regimes.play import MAX_TURNS
from turnpost.testing.table import Table

EACH_AT_START = "reset_penalties initial_peek recon_zoc clear_history events:start_of_game"
CLOSE = "reset_recon_zoc clear_history reset_penalties events:close_turn"
ROUND = "resize_stats check_winner events:round troop_stats initial_models"
BEFORE_UPKEEP = "sleep_test reset_enemy_hex_penalties anti_supply uber_on events:early_turn"
UPKEEP = """production hq_capacity auto_reinforce supply readiness entrench morale
    repair_locations experience conquer_neutral"""
SET_UP = f"{BEFORE_UPKEEP} {UPKEEP} uber_off sleep_test"
START = "recon_zoc events:late_turn deck_cards auto_events extra_stats zoc_conquest"
OPEN = "sound events:early_open_turn"
TURN = f"turn_increase {SET_UP} {START} {OPEN}"


def steps(played, seat="A"):
    return [(one["regime"], one["step"]) for one in data(played, seat, "loop")]


def of(regime, names):
    return [(regime, name) for name in names.split()]


def test_the_first_turn_starts_the_game_and_a_round():
    played = Table(Regimes)
    assert steps(played) == [
        (None, "original_owners"),
        *of("Aldmark", EACH_AT_START),
        *of("Brevia", EACH_AT_START),
        *of("Aldmark", f"turn_increase {ROUND} {SET_UP} {START} {OPEN}"),
    ]
    assert steps(played, "B") == steps(played)
    assert all(one.routine for one in played.last.events if one.kind == "loop")
    assert (played.phase.turn, played.phase.actors, played.phase.gate) == (1, (0,), Gate.TURN)


def test_late_open_events_wait_for_begin():
    played = table()
    played.begin("A")
    assert steps(played) == of("West", "events:late_open_turn")


def test_a_turn_within_a_round():
    played = table()
    end_turn(played, "A")
    assert steps(played) == of("West", CLOSE) + of("East", TURN)
    assert (played.phase.turn, played.phase.actors) == (1, (1,))


def test_a_new_round():
    played = table()
    end_turn(played, "A")
    end_turn(played, "B")
    new_round = f"turn_increase {ROUND} {SET_UP} {START} {OPEN}"
    assert steps(played) == of("East", CLOSE) + of("West", new_round)
    assert played.phase.turn == 2


def test_a_sleeping_regime_is_passed_over():
    played = table("ABC", **three(east={"asleep": True}))
    end_turn(played, "A")
    asleep = of("East", "turn_increase sleep_test")
    assert steps(played) == of("West", CLOSE) + asleep + of("South", TURN)


def test_a_sleeping_uber_regime_runs_the_upkeep_that_its_unter_regime_leaves_out():
    played = table("ABC", **three(east={"asleep": True}, south={"uber": "East"}))
    end_turn(played, "A")
    assert steps(played) == [
        *of("West", CLOSE),
        *of("East", f"turn_increase {SET_UP}"),
        *of("South", f"turn_increase {BEFORE_UPKEEP} uber_off sleep_test {START} {OPEN}"),
    ]
    assert [one["made"] for one in data(played, "C", "production")] == [{"supply": 100}]
    assert played.phase.actors == (2,)


def test_an_unter_regime_looks_after_itself_once_the_alliance_is_over():
    split = {"type": "relation", "regime": "South", "other": "East", "stance": "peace"}
    setting = three(east={"asleep": True}, south={"uber": "East"})
    played = table("ABC", **setting, events=[event("close_turn", split)])
    end_turn(played, "A")
    assert steps(played)[-len(TURN.split()) :] == of("South", TURN)


def test_a_computer_regime_plays_within_the_step_and_never_logs_in():
    played = table("A")
    end_turn(played, "A")
    east = [step for step in steps(played) if step[0] == "East"]
    assert east == of("East", f"{TURN} events:after_ai_init {CLOSE}")
    assert (played.phase.turn, played.phase.gate, played.phase.tell) == (2, Gate.TURN, (0,))


@pytest.mark.parametrize(
    ("variable", "step"), [("337", "auto_reinforce"), ("79", "conquer_neutral")]
)
def test_a_rule_variable_that_is_off_leaves_its_step_out(variable, step):
    for key in (variable, step):
        played = table(rule_variables={key: False})
        end_turn(played, "A")
        assert steps(played) == of("West", CLOSE) + of("East", TURN.replace(step, ""))


def test_a_campaign_room_leaves_the_loop_before_the_sound():
    played = Table(Regimes, options={"scenario": "war-room"})
    assert steps(played)[-7:] == of("Aldmark", f"{START} campaign_room")
    assert (played.phase.name, played.phase.gate) == ("campaign", Gate.NONE)
    assert [one.code for one in played.problems("A", "end turn")] == ["campaign_room"]


def test_a_campaign_card_starts_its_scenario_from_the_top():
    played = Table(Regimes, options={"scenario": "war-room"})
    played.play({"A": "play border war"})
    assert steps(played) == steps(Table(Regimes))
    assert played.view("B").chapter == "tutorial"
    assert "1st Guards" in played.rules.describe(played.view("B"))


def test_a_campaign_room_offers_only_what_seats_everyone_and_picks_for_the_silent():
    played = Table(Regimes, "ABC", {"scenario": "war-room"})
    assert [card.leads_to for card in played.view("A").hand] == ["five-crowns"]
    played.play({})
    assert played.view("C").regime == "Corvane"


def test_more_seats_than_playable_regimes_are_refused():
    with pytest.raises(Refusal, match="at most 2 seats, not 3"):
        Table(Regimes, "ABC")


def test_a_turn_of_several_lists_has_one_span():
    played = table(units=[unit("Foot", "0302")])
    span = played.phase.span
    played.begin("A")
    played.play({"A": "move Foot -> 0402"})
    assert (played.phase.span, played.phase.actors, played.phase.gate) == (span, (0,), Gate.NONE)
    assert played.phase.immediate
    end_turn(played, "A")
    assert played.phase.span != span


def test_a_timeout_behind_the_gate_ends_the_turn_with_no_late_open_events():
    played = table()
    played.play({})
    assert steps(played) == of("West", CLOSE) + of("East", TURN)


def test_an_empty_list_ends_the_turn():
    played = begun()
    played.play({"A": "pass"})
    assert played.phase.actors == (1,)


def test_a_draft_played_at_the_deadline_ends_the_turn():
    played = begun(units=[unit("Foot", "0302")])
    played.apply(Orders((OrderList(0, [{"type": "move", "unit": "Foot", "to": "0402"}], "draft"),)))
    assert (army(played)["Foot"].ap, played.phase.actors) == (15, (1,))


def test_computer_regimes_play_in_bounded_steps_while_every_seat_sleeps():
    played = table("A", regimes=[WEST | {"asleep": True}, EAST], units=[hq("HQ", "1602", "East")])
    while not played.phase.over:
        assert played.phase.actors == ()
        assert [name for _, name in steps(played)].count("turn_increase") <= MAX_TURNS
        played.play({})
    assert len(played.entries) > 2


def test_a_game_in_which_everyone_falls_asleep_is_stopped():
    played = table(last_round=200, events=[event("close_turn", {"type": "sleep"}, repeat="always")])
    for _ in range(10):
        if not played.phase.over:
            played.play({})
    assert (played.phase.reason, played.phase.turn) == ("every regime is asleep", 22)
