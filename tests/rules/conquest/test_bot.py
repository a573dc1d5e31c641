import pytest

from tests.rules.conquest.plain_bot import real_bot_wins
from tests.rules.conquest.tables import WOODS, seats_of, woods
from tests.shared import DATA, needs_shared_data
from turnpost.engine import Dice, Phase
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.maps import Map, Maps, Territory
from turnpost.testing.table import Table


def finish(table):
    """Lets bots play to the end, through the checks that a player's list would get."""
    dice = Dice(table.seed, "bots")
    while isinstance(table.phase, Phase):
        names = [table.rules.names[seat] for seat in table.phase.actors]
        table.play({name: table.rules.bot(table.view(name), dice) for name in names})
    return table.phase


def lines(table, name="A"):
    view = table.view(name)
    return [table.rules.write(view, order) for order in table.rules.bot(view, Dice("s"))]


def test_the_bot_beats_the_plain_one():
    assert sum(real_bot_wins(number) for number in range(20)) >= 16


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        *(("A B", {"preset": preset}) for preset in Conquest.presets),
        *(("A B", {"fog": fog}) for fog in ("dense", "heavy", "complete")),
        ("A B", {"luck": 1, "guard": False, "neutral_armies": 0}),
        ("A B C", {"preset": "all_cards", "hand_limit": 0}),
        ("A/x B/y C/x D/y", {"preset": "all_cards", "attack_teammates": True}),
    ],
    ids=str,
)
def test_bots_fight_a_game_to_victory(seats, options):
    assert finish(Table(Conquest, seats_of(seats), options)).reason == "victory"


@pytest.mark.parametrize("seed", "012345")
def test_bots_do_not_chase_each_other_round_a_tiny_map_for_ever(seed):
    assert finish(Table(Conquest, material=WOODS, seed=seed)).reason == "victory"


@needs_shared_data
@pytest.mark.parametrize(
    "name",
    [
        "warzone_medium_earth.json",
        "domination_bigeurope.map",
        "conquest_africa.map",
        "conquest_3d_cliff.map",
    ],
)
def test_bots_finish_on_a_real_map(name):
    material = Maps().read((DATA / "maps" / name).read_bytes())
    assert finish(Table(Conquest, material=material)).reason == "victory"


def test_a_game_ends_even_where_nobody_can_be_reached():
    islands = Map(
        name="Isles", territories=[Territory(id=n, name="I", neighbors=()) for n in (1, 2)]
    )
    result = finish(Table(Conquest, options={"turn_limit": 40}, material=islands))
    assert (result.turn, result.reason, result.winners) == (40, "turn_limit", (0, 1))


def test_it_picks_in_a_bonus_that_pays():
    table = Table(Conquest, options={"distribution": "manual"}, material=WOODS)
    assert lines(table)[0] in {"pick Dell", "pick Hazel"}


def test_it_completes_a_bonus_before_taking_other_land():
    assert lines(woods("Dell A 1, Ash B 1", base_income=3)) == [
        "deploy 3 Dell",
        "move 3 Dell to Hazel",
    ]


def test_it_breaks_a_bonus_before_taking_other_land():
    table = woods("Cedar A 4, Birch B 1, Dell B 1, Hazel B 1", fog="none")
    assert [line.split()[-1] for line in lines(table)] == ["Dell"]


def test_it_defends_a_bonus_under_threat():
    assert lines(woods("Dell A 1, Hazel A 1, Ash A 1, Cedar B 9", base_income=4)) == [
        "deploy 7 Dell"
    ]


def test_it_plays_the_cards_that_help():
    hands = {"A": dict.fromkeys(["reinforcement", "bomb", "sanctions", "order_priority"], 1)}
    played = lines(woods("Ash A 12, Birch B 12", hands=hands))
    assert set(played) >= {"play reinforcement", "play bomb Birch", "play sanctions B"}
    assert "play order priority" in played


def test_it_blockades_a_border_that_is_about_to_fall():
    position = "Ash A 5, Birch A 4, Elm A 1, Fir A 1, Cedar B 30"
    assert "play blockade Birch" in lines(woods(position, hands={"A": {"blockade": 1}}))


def test_it_airlifts_idle_armies_to_the_front():
    position = "Ash A 9, Birch A 1, Elm A 1, Cedar B 9"
    assert "play airlift 8 Ash to Birch" in lines(woods(position, hands={"A": {"airlift": 1}}))
