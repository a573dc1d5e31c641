"""Each action of the sequence of play, at its moment and not before."""

import pytest

from tests.rules.front.field import Field, always, blue, red, zones
from turnpost.engine.inputs import OrderList, Orders

SURE_HITS = {"hit_chance": 100}


def duel(result="0/0", **changes):
    return Field(
        blue("Foot", "infantry", "0806", 9),
        red("Guard", "infantry", "0906", 9),
        combat=always(result),
        **changes,
    )


def phases_of_a_turn(game):
    seen = []
    for _ in range(6):
        seen.append((game.actor, game.phase.name))
        game.end()
    return seen


def test_the_initiative_deploys_first_and_then_moves_and_fights_first():
    assert phases_of_a_turn(Field()) == [
        ("A", "deploy"),
        ("B", "deploy"),
        ("A", "move"),
        ("A", "combat"),
        ("B", "move"),
        ("B", "combat"),
    ]


def test_more_attacks_take_the_initiative_and_the_next_turns_phases_follow_it():
    game = duel().until("f").order("attack 0806 with Guard")
    assert game.shown("A")["initiative"] == "A"
    assert game.end().shown("A")["initiative"] == "B"
    assert phases_of_a_turn(game) == [
        ("B", "deploy"),
        ("A", "deploy"),
        ("B", "move"),
        ("B", "combat"),
        ("A", "move"),
        ("A", "combat"),
    ]
    assert game.shown("A")["initiative"] == "B"


def test_a_tie_keeps_the_initiative_where_it_is():
    game = duel().until("d").end("attack 0906 with Foot").until("f").end("attack 0806 with Guard")
    assert game.shown("A")["initiative"] == "A"


def test_a_city_changes_hands_as_phase_a_ends():
    game = Field(red("Guard", "infantry", "1006"))
    game.play({"A": []})
    assert game.owner("Midtown") is None
    assert game.end().owner("Midtown") == "B"


def test_a_city_falls_to_a_landing_as_phase_b_ends():
    game = Field(blue("Ship", "transport ship", "0203"), blue("Marines", "infantry", "0203"))
    assert game.end("sail Ship: transport Redport with Marines").owner("Redport") == "B"
    assert game.end().owner("Redport") == "A"


@pytest.mark.parametrize(("letter", "side", "seat"), [("c", blue, "A"), ("e", red, "B")])
def test_a_city_changes_hands_as_a_move_phase_ends(letter, side, seat):
    game = Field(side("Foot", "infantry", "0906")).until(letter).order("move Foot to Midtown")
    assert game.owner("Midtown") is None
    assert game.end().owner("Midtown") == seat


@pytest.mark.parametrize(
    ("letter", "side", "enemy", "seats"), [("d", blue, red, "BA"), ("f", red, blue, "AB")]
)
def test_a_city_changes_hands_as_a_combat_phase_ends(letter, side, enemy, seats):
    game = Field(
        side("Foot", "infantry", "0906"), enemy("Guard", "infantry", "1006"), combat=always("0/9")
    )
    assert game.until(letter).order("attack Midtown with Foot").owner("Midtown") == seats[0]
    assert game.end().owner("Midtown") == seats[1]


@pytest.mark.parametrize(("letter", "side"), [("a", blue), ("b", red)])
def test_units_arrive_and_withdraw_as_their_sides_deploy_phase_of_that_week_ends(letter, side):
    game = Field(
        side("New", "infantry", "1209", arrives="1940-01-10"),
        side("Old", "infantry", "1205", withdraws="1940-01-08"),
    )
    game.until(letter, turn=2)
    assert game.unit("Old") and not game.unit("New")
    game.end()
    assert game.where("New") == "1209" and not game.unit("Old")


def test_air_and_sea_combats_bombing_and_supply_come_in_sequence_as_phase_b_ends():
    game = Field(
        blue("Fighters", "fighter", "0508"),
        blue("Divers", "bomber", "0508", 1),
        blue("Bombers", "bomber", "0508", 1),
        blue("Lift", "transport plane", "0508"),
        blue("Fleet", "warship", "0901", 1),
        red("Scouts", "scout plane", "1608"),
        red("Raider", "warship", "1201", 20),
        red("Guard", "infantry", "1210", 9),
        house=SURE_HITS,
        kinds={"warship": {"air": 0}, "scout plane": {"air": 0}},
    )
    game.end(
        "fly Lift: supply 0306",
        "fly Bombers: bomb 1210",
        "fly Divers: hunt ships 1201",
        "fly Fighters: patrol 0705",
    )
    game.order("fly Scouts: recon 0805")
    assert [game.unit(name).strength for name in ("Scouts", "Raider", "Fleet", "Guard")] == [
        5,
        20,
        1,
        9,
    ]
    assert game.shown("A")["temporary_sources"] == []

    game.end()
    assert [event["kind"] for event in game.report() if event["kind"] != "destroyed"] == [
        "phase_ended",
        "air_combat",
        "air_naval_combat",
        "naval_combat",
        "bombing",
        "supply_delivered",
    ]
    assert game.unit("Scouts") is None and game.unit("Fleet") is None
    assert game.unit("Raider").strength == 20 - 4 - 4
    assert game.unit("Guard").strength == 9 - 4
    assert game.shown("A")["temporary_sources"] == ["0306"]


def test_both_seats_are_told_of_each_step_of_the_upkeep_once_and_in_sequence():
    game = Field().next_turn()
    for seat in "AB":
        assert [event["step"] for event in game.events("upkeep", seat)] == [
            "reset_units",
            "city_control",
            "air_return",
            "supply",
            "replacements",
            "losses",
            "initiative",
            "date",
            "last_turn",
            "weather",
            "tem",
        ]


def test_moves_attacks_missions_and_reserves_are_reset_as_the_turn_ends():
    game = Field(
        blue("HQ", "hq", "0506"),
        blue("Guns", "artillery", hq="HQ", reserve=True),
        blue("Foot", "infantry", "0706", hq="HQ"),
        blue("Scouts", "scout plane", "0508"),
        red("Guard", "infantry", "0906"),
        combat=always("0/0"),
    )

    def status():
        foot = game.unit("Foot")
        return (
            foot.moves,
            foot.attacked,
            foot.attack_run,
            game.unit("Scouts").mission,
            game.unit("Guns").assigned_to,
        )

    game.end("fly Scouts: recon 1206", "assign Guns to Foot").end().end("move Foot to 0806")
    game.end("attack 0906 with Foot").until("f")
    assert status() == (0, True, 0, "recon", 3)
    game.end()
    assert status() == (4, False, 1, None, None)


def test_a_unit_is_held_for_one_turn_after_five_attacking_turns():
    game = duel()
    for _ in range(5):
        assert not game.until("d").end("attack 0906 with Foot").unit("Foot").held
        game.next_turn()
    assert game.until("c").refusals("move Foot to 0706") == ["fatigue"]
    assert game.until("d").refusals("attack 0906 with Foot") == ["fatigue"]
    assert game.next_turn().until("d").refusals("attack 0906 with Foot") == []


def test_a_turns_rest_ends_a_run_of_attacks():
    game = duel().until("d").end("attack 0906 with Foot").next_turn().next_turn()
    assert game.unit("Foot").attack_run == 0


def test_aircraft_return_as_the_turn_ends_and_ships_stay():
    game = Field(blue("Scouts", "scout plane", "0508"), blue("Fleet", "warship", "0203"))
    game.end("fly Scouts: recon 1206", "sail Fleet: patrol 0901").until("f")
    assert (game.where("Scouts"), game.where("Fleet")) == ("1206", "0901")
    game.end()
    assert (game.where("Scouts"), game.where("Fleet")) == ("0508", "0901")


def test_supply_is_determined_for_both_sides_as_the_turn_ends():
    game = Field(blue("Foot", "infantry", "1503"), red("Guard", "infantry", "0603")).until("f")
    assert game.unit("Foot").supplied and game.unit("Guard").supplied
    game.end()
    assert not game.unit("Foot").supplied and not game.unit("Guard").supplied


def test_unused_replacement_points_carry_over():
    game = Field(blue("Foot", "infantry", "0506", 2, full=6)).end("replace 3 steps in Foot")
    assert game.unit("Foot").strength == 5
    assert game.until("f").view("A").replacements == 1
    assert [game.end().view("A").replacements, game.view("B").replacements] == [5, 8]


def test_losses_are_added_up_as_the_turn_ends():
    game = duel("1/2", house={"attrition": 0}).until("d").end("attack 0906 with Foot").until("f")
    assert game.shown("A")["losses"] == {"sustained": {}, "caused": {}}
    game.end().until("d").end("attack 0906 with Foot").next_turn()
    assert game.shown("A")["losses"] == {"sustained": {"ground": 2}, "caused": {"ground": 4}}
    assert game.shown("B")["losses"] == {"sustained": {"ground": 4}, "caused": {"ground": 2}}


def test_the_date_and_the_five_zones_weather_change_as_the_turn_ends():
    climates = zones("clear", later="snow")
    climates[4]["climate"].insert(0, {"months": [1], "chances": {"mud": 1}})
    climates[3]["climate"].insert(0, {"months": [2], "chances": {"mud": 1}})
    game = Field(zones=climates).until("f")
    assert game.shown("A")["date"] == "1940-01-01"
    assert [zone.weather for zone in game.view("A").weather] == ["clear"] * 5
    assert game.end().shown("A")["date"] == "1940-01-08"
    assert [zone.weather for zone in game.view("A").weather] == ["snow"] * 4 + ["mud"]


@pytest.mark.parametrize(
    ("units", "winners", "reason"),
    [
        ([], (), "stalemate"),
        ([blue("Foot", "infantry", "1006")], (0,), "victory"),
        ([red("Foot", "infantry", "1006")], (1,), "victory"),
    ],
)
def test_the_last_turn_ends_the_game_before_the_weather(units, winners, reason):
    game = Field(*units, turns=2).until("f", turn=2).end()
    assert (game.phase.winners, game.phase.reason, game.phase.turn) == (winners, reason, 2)
    assert game.events("upkeep")[-1]["step"] == "last_turn"


def test_tem_rises_with_fighting_as_the_turn_ends():
    game = duel(house={"battles_per_tem": 2}).until("d").end("attack 0906 with Foot")
    assert game.until("f").order("attack 0806 with Guard").unit("Foot").tem == 5
    game.end()
    assert (game.unit("Foot").tem, game.unit("Foot").attack) == (6, 40)
    assert game.unit("Blue Depot").tem == 5


def test_every_phase_has_a_save_for_both_seats():
    game = Field().next_turn()
    for seat in "AB":
        assert "".join(game.save(seat, step)["view"]["letter"] for step in range(1, 8)) == "abcdefa"


def test_a_seats_clock_runs_until_the_move_passes_on():
    game = duel().until("f").order("attack 0806 with Guard").end().end()
    spans = [entry.phase.span for entry in game.entries]
    assert [spans.index(span) for span in spans] == [0, 1, 2, 2, 4, 4, 4, 4, 8]
    assert all(entry.phase.immediate for entry in game.entries)


def test_the_waiting_seat_is_told_only_at_the_end_of_a_turn():
    game = duel().next_turn()
    game.play({"A": []})
    game.until("f").end("attack 0806 with Guard")
    told = {
        number: entry.phase.tell for number, entry in enumerate(game.entries) if entry.phase.tell
    }
    assert told == {6: (1,), 13: (0,)}


def test_running_out_of_time_ends_the_phase_with_or_without_a_draft():
    game = Field()
    game.play({})
    assert game.state.letter == "b"
    game.apply(Orders((OrderList(1, [], "draft"),)))
    assert game.state.letter == "c"
    game.apply(Orders((OrderList(0, [{"type": "end_phase"}], "draft"),)))
    assert game.state.letter == "d"


def test_the_other_side_wins_when_one_leaves():
    assert Field().leave("A").phase.winners == (1,)
