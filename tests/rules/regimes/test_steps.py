"""Each step of the loop but those of logistics and scripts, by its effect on the state."""

import pytest

from tests.rules.regimes.world import (
    EAST,
    EASTON,
    WEST,
    WESTON,
    at,
    hq,
    owners,
    run,
    started,
    three,
    unit,
    unstarted,
)
from turnpost.rules.regimes.state import Sighting, TroopModel


def test_original_owners_are_kept_and_initial_peek_shows_them_to_one_regime():
    game = unstarted()
    assert (game.state.original, game.state.regimes[0].known) == ("", "?" * 48)
    game.state.active = 0
    run(game, "original_owners", "initial_peek")
    assert game.state.original == game.active.known == "WWWWWWWWEEEEEEEE" * 3
    assert game.state.regimes[1].known == "?" * 48


def test_recon_adds_up_over_units_and_fades_until_it_is_reset():
    game = unstarted(units=[unit("One", "0302"), unit("Two", "0402", troops={"rifles": 40})])
    game.state.active = 0
    run(game, "recon_zoc")
    row = [at(f"0{column}02") for column in range(4, 9)]
    assert [game.active.recon.get(one, 0) for one in row] == [140, 50 + 40, 25 + 20, 10, 0]
    assert [game.active.zoc.get(one, 0) for one in row] == [140, 40, 0, 0, 0]
    run(game, "reset_recon_zoc")
    assert game.active.recon == game.active.zoc == {}


def test_history_and_penalties_are_cleared_each_by_its_own_step():
    game, spot = started(), at("0902")
    west = game.active
    west.history, west.taken = [Sighting("moved", "East", spot)], [spot]
    west.delays, west.stacked = {spot: 10}, {spot: 200}
    run(game, "reset_penalties")
    assert (west.delays, west.stacked, west.taken, len(west.history)) == ({}, {}, [spot], 1)
    run(game, "reset_enemy_hex_penalties")
    assert (west.taken, len(west.history)) == ([], 1)
    run(game, "clear_history")
    assert west.history == []


def test_turn_increase_counts_a_round_for_each_full_cycle():
    game, seen = started(), []
    for _ in range(3):
        run(game, "turn_increase")
        seen.append((game.state.round, game.state.active))
    assert seen == [(1, 1), (2, 0), (2, 1)]


def test_statistics_grow_by_a_round_and_are_then_filled_in():
    game = started(units=[unit("Foot", "0302")], stats=["hexes", "gold"], variables={"gold": 7})
    run(game, "extra_stats")
    game.active.units["Foot"].troops["guns"] = 5
    run(game, "resize_stats")
    assert game.active.stats == {"troops": [100, 100], "hexes": [24, 24], "gold": [7, 7]}
    game.state.variables["gold"] = 9
    run(game, "troop_stats", "extra_stats")
    assert game.active.stats == {"troops": [100, 105], "hexes": [24, 24], "gold": [7, 9]}


def test_initial_models_gives_each_regime_its_own_version_when_the_round_comes():
    game = started(
        troop_types=[{"name": "tanks", "attack": 100, "defence": 50, "from_round": 2}],
        regimes=[WEST | {"designs": {"tanks": {"name": "Lynx", "attack": 120}}}, EAST],
    )
    assert game.active.models == {}
    game.state.round = 2
    run(game, "initial_models")
    models = [regime.models["tanks"] for regime in game.state.regimes]
    assert models == [TroopModel("Lynx", 120, 50), TroopModel("tanks", 100, 50)]


def test_upkeep_covers_unter_regimes_only_between_uber_on_and_uber_off():
    game = started(**three(south={"uber": "West"}), units=[unit("Levy", "1603", "South")])
    levy = game.state.regimes[2].units["Levy"]
    run(game, "entrench")
    assert levy.entrenchment == 0
    run(game, "uber_on", "entrench", "uber_off", "entrench")
    assert levy.entrenchment == 15


@pytest.mark.parametrize(
    ("supplied", "readiness", "ap"),
    [(0, 40, 20), (25, 50, 37), (50, 60, 55), (75, 65, 70), (100, 70, 85), (150, 90, 100)],
)
def test_readiness_and_action_points_follow_the_supply_that_a_unit_had(supplied, readiness, ap):
    game = started(units=[unit("Foot", "0302", readiness=60, supply=supplied)])
    run(game, "supply", "readiness")
    foot = game.active.units["Foot"]
    assert (foot.supplied, foot.readiness, foot.ap) == (supplied, readiness, ap)


def test_entrenchment_grows_at_the_troops_rate_to_the_cap_of_terrain_and_location():
    game = started(units=[unit("Field", "0302"), unit("Town", "0102")])
    seen = []
    for _ in range(4):
        run(game, "entrench")
        seen.append([one.entrenchment for one in game.active.units.values()])
    assert seen == [[15, 15], [30, 30], [30, 45], [30, 50]]


@pytest.mark.parametrize(
    ("morale", "readiness", "after"), [(20, 100, 25), (20, 40, 22), (20, 0, 20), (48, 100, 50)]
)
def test_morale_regains_a_tenth_of_its_base_and_less_when_unready(morale, readiness, after):
    game = started(units=[unit("Foot", "0302", morale=morale, readiness=readiness)])
    run(game, "morale")
    assert game.active.units["Foot"].morale == after


@pytest.mark.parametrize(
    ("before", "after"), [(19, 23), (20, 22), (29, 31), (30, 31), (40, 40), (70, 70)]
)
def test_training_slows_to_a_half_and_then_a_quarter(before, after):
    game = started(units=[unit("Foot", "0302", experience=before)])
    run(game, "experience")
    assert game.active.units["Foot"].experience == after


def test_a_regime_repairs_its_own_locations():
    game = started(locations=[WESTON | {"damage": 25}, EASTON | {"damage": 25}])
    run(game, "repair_locations")
    assert [works.damage for works in game.state.works.values()] == [15, 25]


def test_conquer_neutral_takes_one_ring_of_empty_land():
    game = started(owners=["WW" + "." * 13 + "E"] * 3, units=[unit("Spy", "0303", "East")])
    run(game, "conquer_neutral")
    assert (owners(game)[:5], owners(game, row=3)[:5]) == ("WWW..", "WW...")


@pytest.mark.parametrize(("theirs", "owner"), [(25, "W"), (26, "E")])
def test_zoc_conquest_takes_an_empty_hex_at_four_times_the_enemys_zone(theirs, owner):
    game = started(units=[unit("Foot", "0802"), unit("Foe", "1002", "East", {"rifles": theirs})])
    run(game, "zoc_conquest")
    assert owners(game)[8] == owner


def test_zoc_conquest_leaves_an_occupied_hex_and_one_at_peace():
    lone = started(units=[unit("Foot", "0802"), hq("Foe", "0902", "East")])
    calm = started(units=[unit("Foot", "0802")], regimes=[WEST | {"peace": ["East"]}, EAST])
    for game in (lone, calm):
        run(game, "zoc_conquest")
        assert owners(game)[8] == "E"


def test_sound_cues_the_regime_whose_turn_it_is():
    game = started()
    run(game, "sound")
    assert [regime.sound for regime in game.state.regimes] == ["start_turn", None]
