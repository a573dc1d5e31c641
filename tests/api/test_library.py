"""The club's maps and scenarios."""

from tests.harness.cups import CLOCK
from tests.harness.plugins import Armada, install
from tests.rules.conquest.maps.samples import CONQUEST, SHAPES, edited, mask, svg
from tests.service.admin.backups import restored
from turnpost.engine import registry

OTHER = edited("conquest", "Mainland=2", "Mainland=4")


async def upload(player, file, path="/maps", status=201, **query):
    return (await player.request("POST", path, status, content=file, params=query)).json()


async def names(player, path="/maps", **query):
    return [item["name"] for item in (await player.get(path, **query))["items"]]


async def test_a_map_is_uploaded_once_and_then_chosen_by_anyone_by_name(club, ann, bob):
    made = await upload(ann, CONQUEST)
    assert await upload(bob, CONQUEST.replace("\n", "\r\n")) == made
    await upload(bob, OTHER)
    await upload(bob, CONQUEST, name="ålesund")
    await upload(bob, OTHER, name="Ålesund")
    await upload(bob, edited("conquest", "Fjords", "World"))
    assert await names(ann) == ["world", "Ålesund", "Fjords", "Fjords (2)", "World (2)"]
    first = await ann.get("/maps", limit=2)
    assert await names(ann, cursor=first["next"], limit=2) == ["Fjords", "Fjords (2)"]
    assert (await bob.get("/maps/alesund"))["name"] == "Ålesund"
    for taken in ("fjords", "WORLD"):
        assert "another map" in (await upload(bob, OTHER, status=409, name=taken))["detail"]

    game = await club.game(("Bob", "Ann"), options={"map": "FJORDS"})
    assert (await bob.get(game))["options"]["map"] == made["id"]
    await bob.json("DELETE", "/maps/Fjords", None, 403)
    await ann.json("DELETE", "/maps/world", None, 404)
    await ann.json("DELETE", "/maps/Fjords", None, 204)
    await ann.json("DELETE", f"/maps/{made['id']}", None, 404)
    await club.admin.json("DELETE", "/maps/Fjords_(2)", None, 204)
    assert await names(bob) == ["world", "Ålesund", "World (2)"]
    assert len((await bob.get(f"{game}/view"))["territories"]) == 3
    assert await bob.get(f"/maps/{made['id']}") == made


async def test_outlines_replace_ones_own_map_in_the_library_but_not_in_its_games(club, ann, bob):
    plain = await upload(ann, CONQUEST)
    game = await club.game(options={"map": "Fjords"})
    path = f"/maps/{plain['id']}/outlines"
    assert "'1066'" in (await upload(ann, mask(third=255), path, 422))["detail"]
    bobs = await upload(bob, mask(), path)
    anns = await upload(ann, svg(SHAPES), path)
    assert await upload(ann, svg(SHAPES), path) == anns
    listed = {item["name"]: item["id"] for item in (await ann.get("/maps"))["items"]}
    assert listed == {"world": "world", "Fjords": anns["id"], "Fjords (2)": bobs["id"]}
    assert all(land["outline"] for land in anns["territories"])
    assert (await ann.get(game))["options"]["map"] == plain["id"]


async def test_scenarios_and_a_plug_ins_maps_are_listed_and_backed_up(
    club, ann, monkeypatch, other_url
):
    install(monkeypatch, Armada)
    await upload(ann, CONQUEST)
    chart = await upload(ann, "chart Fjords")
    assert (
        "no outlines" in (await upload(ann, mask(), f"/maps/{chart['id']}/outlines", 422))["detail"]
    )
    scenario = registry.rule_set("front").material_type.load("tutorial")
    await upload(ann, scenario.model_dump_json(exclude_defaults=True), "/scenarios", name="Winter")
    async with restored(club, other_url) as new:
        assert await names(new.admin, rules="armada") == ["world", "Fjords"]
        assert (await new.admin.get("/maps/Fjords"))["rules"] == "conquest"
        assert (await new.admin.get("/maps/Fjords", rules="armada"))["id"] == chart["id"]
        assert "Winter" in await names(new.admin, "/scenarios")
        assert (await new.admin.get("/scenarios/winter"))["units"] == []


async def test_a_guest_cannot_see_a_hidden_set_up_by_starting_a_game_on_it(club, ann, bob, cat):
    file = registry.rule_set("front").material_type.load("tutorial").model_dump_json()
    options = {"scenario": (await upload(cat, file, "/scenarios", name="Winter"))["id"]}
    game = await club.game(rules="front", options=options)
    await club.lobby(["Ann", "Cat"], "front", options=options)
    seats = [{"name": "Me", "me": True}, {"name": "Nobody", "open": True}]
    terms = {"rules": "front", "options": options}
    new = {"name": "Peek", "seats": seats, **terms}
    assert "hidden set-up" in (await bob.post("/games", new, 422))["detail"]
    cup = {"name": "Peek", "format": "knockout", "game": {**terms, "clock": CLOCK}}
    assert "hidden set-up" in (await bob.post("/competitions", cup, 422))["detail"]
    await cat.post("/games", new, 201)
    await club.admin.post(f"/admin{game}/end", {})
    await bob.post("/games", new, 201)


async def test_a_guest_may_start_a_game_on_what_hides_nothing_or_is_built_in(club, ann, bob):
    uploaded = (await upload(ann, CONQUEST))["id"]
    for rules, options in [("conquest", {"map": uploaded}), ("front", {"scenario": "tutorial"})]:
        await club.lobby(["Ann", "Bob"], rules, options=options)
        await club.lobby(["Bob", "Ann"], rules, options=options)
