import pytest

from tests.rules.conquest.maps.samples import SHARED_MAPS, linked, read
from tests.shared import DATA, needs_shared_data
from turnpost.engine import GameOver
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.maps import Maps
from turnpost.testing.table import Table


def assert_that_bots_finish(map):
    table = Table(Conquest, material=map)
    while not isinstance(table.phase, GameOver):
        assert len(table.entries) < 300
        table.play_bots()
    assert len({land["owner"] for land in table.shown("A")["territories"]} - {"neutral"}) == 1


def test_bots_finish_a_game_on_the_world():
    assert_that_bots_finish(Maps().load("world"))


def test_bots_finish_a_game_on_a_map_with_huge_ids_and_no_bonuses():
    ids = [10**29 + n for n in range(8)]
    assert_that_bots_finish(
        read(linked({id: [ids[n - 1], ids[n - 7]] for n, id in enumerate(ids)}))
    )


@needs_shared_data
@pytest.mark.parametrize("name", SHARED_MAPS)
def test_bots_finish_a_game_on_a_real_map(name):
    assert_that_bots_finish(Maps().read((DATA / "maps" / name).read_bytes()))
