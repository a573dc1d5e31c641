import gc
import weakref

import pytest

from tests.harness.plugins import Armada, install
from tests.harness.post import on_one_database
from turnpost.service.common import server

MAP = """
[Continents]
Isles=2
[Territories]
North {0},10,10,Isles,South {0}
South {0},90,90,Isles,North {0}
"""


@pytest.fixture(autouse=True)
def _armada(monkeypatch):
    install(monkeypatch, Armada)
    monkeypatch.setattr(server, "MATERIAL_CACHE", 2500)


async def upload(player, text, status=201, query=""):
    return (await player.request("POST", f"/maps{query}", status, content=text)).json()


@on_one_database
async def test_a_plug_in_with_maps_changes_the_meaning_of_no_file_and_no_name(ann):
    assert (await upload(ann, MAP.format("Isle")))["rules"] == "conquest"
    assert (await ann.get("/maps/world"))["rules"] == "conquest"
    assert (await upload(ann, "chart Channel"))["rules"] == "armada"
    assert "Nowhere" in (await upload(ann, MAP.format("") + "East,5,5,Nowhere", 422))["detail"]
    assert (await upload(ann, "junk", 422, "?rules=armada"))["detail"] == "this is no chart"


@on_one_database
async def test_a_map_that_has_left_the_cache_is_held_by_nothing(club, ann):
    maps, games = [], []
    for number in range(5):
        chart = await upload(ann, f"chart {number:01000}")
        games.append(await club.game(rules="armada", options={"map": chart["id"]}))
        await ann.post(f"{games[-1]}/begin")
        maps.append(weakref.ref(club.server.materials[chart["id"]].value))
    gc.collect()
    assert [held() is not None for held in maps] == [False, False, False, True, True]
    assert (await ann.get(f"{games[0]}/view"))["you"] == "Ann"
