"""What the API takes from the rule sets."""

import pytest
from jsonschema import validate

from tests.harness.club import FACE_OFF
from tests.harness.plugins import Armada, install
from tests.harness.post import on_one_database
from tests.rules.conquest.maps.samples import CONQUEST
from turnpost.engine import registry


@pytest.fixture
def second_map_game(monkeypatch):
    install(monkeypatch, Armada)


@on_one_database
async def test_rules_says_whose_map_is_meant_and_the_document_has_both(second_map_game, club):
    document = club.app.openapi()
    bearer = {"Authorization": f"Bearer {club.admin.token}"}
    for rules, file, field in (
        ("conquest", CONQUEST, "territories"),
        ("armada", "chart A", "seas"),
    ):
        built_in = await club.admin.get(f"/maps/world?rules={rules}")
        sent = await club.http.post(f"/api/v1/maps?rules={rules}", content=file, headers=bearer)
        for map in (built_in, sent.json()):
            assert map["rules"] == rules and field in map
            validate(map, {"$ref": "#/components/schemas/Map", **document})
    assert "Warzone" in document["paths"]["/api/v1/maps"]["post"]["description"]


@on_one_database
async def test_a_scenario_is_read_only_by_the_rule_set_that_is_named(club):
    scenario = registry.rule_set("front").material_type.load("tutorial")
    text = scenario.model_dump_json(exclude_defaults=True)
    bearer = {"Authorization": f"Bearer {club.admin.token}"}
    for rules, status in (("front", 201), ("regimes", 422), ("relay", 422), ("unknown", 422)):
        url = f"/api/v1/scenarios?rules={rules}"
        answer = await club.http.post(url, content=text, headers=bearer)
        assert answer.status_code == status, answer.text


@on_one_database
async def test_the_documents_examples_are_accepted(club, ann):
    def example(path, method):
        body = club.app.openapi()["paths"][f"/api/v1{path}"][method]["requestBody"]
        return body["content"]["application/json"]["example"]

    assert (await ann.post("/games", example("/games", "post")))["name"] == "Winter league"
    game = await club.game(options=FACE_OFF)
    orders = example("/games/{id}/steps/{step}/orders", "put")
    assert orders["orders"]
    await ann.json("PUT", f"{game}/steps/1/orders", orders, 200)
