import pytest

from tests.rules.battle.screen import after, rolled, units

START = "place L left\nplace R right\nstart"
TIE = "set left 5\nset right 5\nfight"
LEFT_WINS = "set left 20\nset right 1\nfight"


def faction(name, *offenses, ht=3, defense=0, **figures):
    members = [{"name": "U", "offense": one, "defense": defense, "ht": ht} for one in offenses]
    return {"name": name, "units": members, **figures}


EVEN = [faction("L", 0), faction("R", 0)]


@pytest.mark.parametrize(
    ("setting", "rolls", "dice"),
    [
        ("", [7, 12], (7, 12)),
        ("set left 3", [12], (3, 12)),
        ("set right 3\nset right 4", [12], (12, 4)),
        ("set left 1\nset right 20", [], (1, 20)),
    ],
)
def test_only_the_dice_that_were_not_set_are_rolled(setting, rolls, dice):
    view = rolled(f"{START}\n{setting}\nfight", [*rolls, 18, 19], factions=EVEN)
    assert (view["dice"]["left"], view["dice"]["right"]) == dice
    assert view["victor"] == ("left" if dice[0] > dice[1] else "right")
    assert units(view, "roll") == [[18], [19]]


def test_real_dice_cover_1_to_20():
    table = after(START, factions=EVEN)
    seen = set()
    for _ in range(3):
        events = table.play({"GM": "fight\nnext\n" * 50}).events
        seen |= {event.data["left"]["die"] for event in events if event.kind == "fight"}
    assert seen == set(range(1, 21))


@pytest.mark.parametrize(
    ("options", "left", "right"),
    [
        ({}, 5 + 4 + 2 + 2, 5 + 1 + 6 + 2),
        ({"mean_rounding": "nearest"}, 13, 15),
        ({"mean_rounding": "up"}, 14, 15),
        ({"unit_bonus": 5, "character_bonus": 0}, 16, 12),
    ],
)
def test_strength_is_die_best_commander_mean_offence_and_bonuses(options, left, right):
    factions = [
        faction("L", 1, 2, order_skill=3, characters=1),
        faction("Ally", 4, order_skill=4, characters=1),
        faction("R", 6, 7, order_skill=1, characters=3),
        faction("Pool", 99, order_skill=99, characters=99),
    ]
    view = rolled(f"place Ally left\n{START}\n{TIE}", [20] * 5, factions=factions, **options)
    assert view["strength"] == {"left": left, "right": right}
    assert units(view, "roll")[3] == [None]


@pytest.mark.parametrize(
    ("options", "victor", "hits"),
    [({}, None, [[0], [0]]), ({"tie_victor": "right"}, "right", [[1], [0]])],
)
def test_equal_strength_has_no_victor_and_so_no_loser(options, victor, hits):
    view = rolled(f"{START}\n{TIE}", [10, 10], factions=EVEN, **options)
    assert (view["victor"], units(view, "hits")) == (victor, hits)


@pytest.mark.parametrize(
    ("roll", "winner", "loser"),
    [(16, 0, 0), (15, 0, 1), (11, 0, 1), (10, 1, 1), (7, 1, 1), (6, 1, 2), (2, 1, 2), (1, 2, 2)],
)
def test_a_check_is_d20_and_defence_against_10_or_15(roll, winner, loser):
    factions = [faction(name, 0, defense=-1) for name in "LR"]
    view = rolled(f"{START}\n{LEFT_WINS}", [roll, roll], factions=factions)
    assert units(view, "hits") == [[winner], [loser]]


def test_the_checks_follow_the_house_rules():
    house = {"check_target": 18, "loser_check_target": 20, "bad_failure_margin": 3}
    costs = {"failure_hits": 4, "bad_failure_hits": 7}
    view = rolled(f"{START}\n{LEFT_WINS}", [17, 17], factions=EVEN, **house, **costs)
    assert units(view, "hits") == [[4], [7]]


def test_hits_add_up_and_a_unit_is_deleted_only_at_stop():
    rounds = f"{START}\n" + "\nnext\n".join([LEFT_WINS] * 3)
    rolls = [9, 1, 9, 9, 20, 9]
    assert units(rolled(rounds, rolls, factions=EVEN), "hits") == [[2], [4]]
    assert units(rolled(f"{rounds}\nstop", rolls, factions=EVEN), "hits") == [[0], []]


def test_a_unit_exactly_at_its_ht_is_gone_for_later_battles():
    factions = [faction("L", 0), faction("R", 9, 3, ht=1)]
    view = rolled(f"{START}\n{TIE}\nstop\n{START}\n{TIE}", [20, 9, 20, 20, 20], factions=factions)
    assert (units(view, "offense"), view["strength"]["right"]) == ([[0], [3]], 5 + 3)


@pytest.mark.parametrize(("counts", "strength"), [(False, 5 + 3), (True, 5 + 6 + 2)])
def test_a_unit_at_its_ht_adds_nothing_but_still_rolls(counts, strength):
    factions = [faction("L", 0), faction("R", 9, 3, ht=1)]
    text, rolls = f"{START}\n{TIE}\nnext\n{TIE}", [20, 9, 20, 20, 17, 20]
    view = rolled(text, rolls, factions=factions, spent_units_fight=counts)
    assert (view["strength"]["right"], units(view, "roll")[1]) == (strength, [17, 20])


def test_a_faction_with_no_units_left_can_still_take_the_field():
    sides = [faction("L", 0, ht=1), faction("R", 0)]
    view = rolled(f"{START}\n{TIE}\nstop\n{START}\n{TIE}", [1, 20, 20], factions=sides)
    assert view["strength"] == {"left": 5, "right": 7}


def test_the_report_tells_the_round_and_the_outcome():
    factions = [faction("L", 0, defense=50), faction("R", 0, defense=-50, ht=2)]
    table = after(f"{START}\n{LEFT_WINS}\nstop", factions=factions)
    assert [event["text"] for event in table.report("Watcher")][-4:] == [
        "Round 1, left 20 (die 20) against right 1 (die 1): the left side won.",
        "L took no hits.",
        "R took hits: U 2 (2 in all).",
        "Battle 1 ended, with the loss of U of R.",
    ]
