import pytest

from tests.rules.regimes.world import (
    EASTON,
    WESTON,
    at,
    hq,
    run,
    started,
    unit,
)
from turnpost.rules.regimes import formulas
from turnpost.rules.regimes.scenario.tables import RuleVariables

WIDE = {"owners": ["W" * 15 + "E"] * 3}


@pytest.mark.parametrize(
    ("ap", "percent"),
    [(0, 100), (100, 100), (101, 75), (150, 75), (151, 50), (200, 50), (250, 25), (251, 0)],
)
def test_deliveries_fall_in_bands_of_action_points(ap, percent):
    assert formulas.delivered_percent(RuleVariables(), ap) == percent


@pytest.mark.parametrize(("points", "percent"), [(0, 0), (400, 20), (9000, 94), (50_000, 94)])
def test_anti_supply_takes_the_root_of_the_enemys_points(points, percent):
    assert formulas.anti_supply_percent(RuleVariables(), points) == percent


def test_production_makes_supply_troops_and_points_and_keeps_the_change():
    works = WESTON | {"output": 1000, "produces": {"supply": 50, "tanks": 25, "political": 25}}
    game = started(locations=[works, EASTON], units=[hq()])
    run(game, "production")
    staff = game.active.units["HQ"]
    assert (staff.supply, staff.troops["tanks"], game.active.points) == (500, 3, 2)
    run(game, "production")
    assert (staff.supply, staff.troops["tanks"], game.active.points) == (1000, 6, 5)


@pytest.mark.parametrize(
    ("where", "arrives"), [("0602", 100), ("0702", 75), ("1102", 50), ("1302", 25), ("1402", 0)]
)
def test_production_that_is_not_delivered_waits(where, arrives):
    game = started(**WIDE, locations=[WESTON | {"output": 100}, EASTON], units=[hq(at=where)])
    run(game, "production")
    waiting = game.state.works[at("0102")].waiting.get("supply", 0)
    assert (game.active.units["HQ"].supply, waiting) == (arrives, 100 - arrives)


def test_damage_and_occupation_each_cut_a_locations_output():
    game = started(locations=[WESTON | {"output": 100, "damage": 20}, EASTON], units=[hq()])
    game.state.original = "E" * 48
    run(game, "production")
    assert game.active.units["HQ"].supply == 40


def test_hq_capacity_comes_from_its_trucks_trains_and_ships():
    game = started(units=[hq(troops={"trucks": 3, "trains": 2, "ships": 1, "rifles": 9})])
    run(game, "hq_capacity")
    assert game.active.units["HQ"].capacity == {"land": 30, "rail": 100, "sea": 50}


@pytest.mark.parametrize(("trucks", "spare", "sent"), [(9, 90, 40), (2, 90, 20), (9, 15, 15)])
def test_auto_reinforce_stops_at_establishment_capacity_or_spare_troops(trucks, spare, sent):
    staff = hq(troops={"trucks": trucks, "rifles": spare + 5}, establishment={"rifles": 5})
    foot = unit("Foot", "0302", troops={"rifles": 60}, establishment={"rifles": 100})
    game = started(units=[staff, foot])
    run(game, "hq_capacity", "auto_reinforce")
    rifles = [one.troops["rifles"] for one in game.active.units.values()]
    assert rifles == [spare + 5 - sent, 60 + sent]


def stocks(game):
    return {name: (one.supplied, one.supply) for name, one in game.active.units.items()}


def test_supply_flows_down_a_chain_of_hqs_beyond_the_top_ones_reach():
    chain = [hq(supply=1000), hq("Corps", "0602", hq="HQ"), unit("Foot", "1102", hq="Corps")]
    game = started(**WIDE, units=chain)
    run(game, "supply")
    assert stocks(game) == {"HQ": (100, 770), "Corps": (100, 10), "Foot": (100, 100)}


def test_a_distant_unit_gets_a_part_of_what_it_asks_for_and_the_rest_stays():
    game = started(**WIDE, units=[hq(supply=1000), unit("Foot", "1302")])
    run(game, "supply")
    assert stocks(game) == {"HQ": (100, 940), "Foot": (50, 0)}


def test_a_shortage_is_shared_alike():
    game = started(units=[hq(supply=105), unit("One", "0202"), unit("Two", "0302")])
    run(game, "supply")
    assert [supplied for supplied, _ in stocks(game).values()] == [50, 50, 50]


def test_enemy_ground_cuts_supply_but_ports_carry_it_over_the_sea():
    units = [hq(supply=1000), unit("Foot", "0502")]
    cut = started(owners=["WWEWWWWWEEEEEEEE"] * 3, units=units)
    ports = [{"name": name, "at": name, "port": True} for name in ("0202", "0402")]
    no_ports = started(map=["..~" + "." * 13] * 3, units=units)
    shipped = started(map=["..~" + "." * 13] * 3, units=units, locations=[*ports, EASTON])
    for game in (cut, no_ports, shipped):
        run(game, "supply")
    assert [stocks(game)["Foot"][0] for game in (cut, no_ports, shipped)] == [0, 0, 100]


def test_anti_supply_destroys_supply_along_the_route():
    raiders = unit("Raiders", "0902", "East", {"rifles": 400})
    game = started(units=[hq(at="0702", supply=1000), unit("Foot", "0802"), raiders])
    run(game, "anti_supply")
    assert [game.state.anti_supply.get(at(one)) for one in ("0802", "0702", "0602")] == [
        400,
        200,
        None,
    ]
    run(game, "supply")
    # 200 were sent, and the root of 400 is 20.
    assert stocks(game) == {"HQ": (100, 790), "Foot": (100, 60)}
