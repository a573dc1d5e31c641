import pytest

from tests.rules.conquest.maps.samples import SHARED_MAPS, grid, linked, read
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


def test_huge_ids_change_nothing_in_play():
    def armies_after_five_turns(first):
        links = {first + id: [first + other for other in to] for id, to in grid(4).items()}
        table = Table(Conquest, options={"fog": "none"}, material=read(linked(links)))
        for _ in range(5):
            table.play_bots()
        return [(land["owner"], land["armies"]) for land in table.shown("A")["territories"]]

    assert armies_after_five_turns(10**29) == armies_after_five_turns(1)


@needs_shared_data
@pytest.mark.parametrize("name", SHARED_MAPS)
def test_bots_finish_a_game_on_a_real_map(name):
    assert_that_bots_finish(Maps().read((DATA / "maps" / name).read_bytes()))
