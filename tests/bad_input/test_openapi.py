"""Schemathesis over the whole document. For a long run, set FUZZ_EXAMPLES and FUZZ_SEED."""

import asyncio
import os
from collections import Counter
from random import Random

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from requests import Request
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.bad_input.games import OPTIONS
from tests.harness.club import URL, open_club
from tests.harness.cups import Cup
from tests.harness.post import on_one_database
from turnpost.http.problems import MEDIA_TYPE

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
CHECKS = [status_code_conformance, content_type_conformance, response_schema_conformance]
ENDINGS = {"surrender", "admin_boot", "admin_end", "delete_game", "reissue_token", "erase_player"}
"""These come last, so that the others meet games that are still going on."""


def generate(operation, mode):
    cases = []

    @seed(SEED)
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(operation.as_strategy(mode))
    def collect(case):
        cases.append(case)

    collect()
    return cases


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Generating takes longer than sending, so all callers and databases get the same cases."""

    async def describe():
        async with open_club(tmp_path_factory.mktemp("openapi")) as club:
            return club.app.openapi()

    schema = schemathesis.openapi.from_dict(asyncio.run(describe()))
    operations = [result.ok() for result in schema.get_all_operations()]
    operations.sort(key=lambda one: name_of(one) in ENDINGS)
    return [
        case
        for one in operations
        for mode in GenerationMode
        if mode.is_positive or one.path_parameters or one.query or one.body
        for case in generate(one, mode)
    ]


def name_of(operation):
    return operation.definition.raw["operationId"]


class Live:
    """Puts the ids and names of real things into generated requests."""

    def __init__(self, games, spare, cups):
        self.cups = cups
        self.games, self.spare, self.random = games, spare, Random(SEED)

    def variants(self, case):
        """The request as generated, and then about things that exist."""
        request = case.as_transport_kwargs(URL)
        yield request
        ids = self.ids(case.path)
        for one in self.random.sample(ids, min(len(ids), 2)):
            path = case.path.format(id=one, step=1, proposal="none", subject="mail", name="a")
            body = {"json": self.named(request["json"])} if "json" in request else {}
            yield request | {"url": URL + path} | body

    def ids(self, path):
        known = {
            "/games/{": self.games,
            "/players/{": [self.spare],
            "/competitions/{": self.cups,
            "/maps/{": ["world"],
            "/scenarios/{": ["tutorial"],
            "box/{": [1, 2],
        }
        return next((ids for part, ids in known.items() if part in path), [None])

    def named(self, body):
        if not isinstance(body, dict):
            return body
        real = {"step": 1, "to_step": 1, "seat": "Bob", "rules": self.random.choice(list(OPTIONS))}
        return body | {key: real[key] for key in real if key in body}


async def send(club, caller, request):
    body = {"json": request["json"]} if "json" in request else {"content": request.get("data")}
    headers = {**request["headers"], "Authorization": f"Bearer {caller.token}"}
    prepared = Request(request["method"], request["url"], params=request["params"]).prepare()
    return await club.http.request(prepared.method, prepared.url, headers=headers, **body)


@pytest.mark.parametrize("who", ["admin", "player"])
async def test_no_generated_request_gets_a_5xx_or_an_undocumented_answer(club, ann, cases, who):
    clock = {"limit": "P1D"}
    games = [await club.game(rules=r, options=o, clock=clock) for r, o in OPTIONS.items()]
    games += [await club.lobby(), await club.game()]
    cups = [(await Cup.start(club, "ladder", 2)).id, (await Cup.open(club, "swiss", 2)).id]
    live = Live([game.rpartition("/")[2] for game in games], (await club.player("Cat")).id, cups)
    caller, statuses = club.admin if who == "admin" else ann, Counter()
    # With the watcher closed, an event stream ends at once. No worker runs, so nothing is called.
    club.app.state.watcher.close()
    for case in cases:
        for request in live.variants(case):
            answer = await send(club, caller, request)
            assert answer.status_code < 500, request
            case.validate_response(answer, checks=CHECKS)
            statuses[answer.status_code // 100, "/games/{" in case.path] += 1
    print(f"{statuses.total()} requests; by status, and whether about a game: {dict(statuses)}")
    assert statuses[2, True] >= 10 * EXAMPLES


@on_one_database
async def test_the_document_is_valid_and_files_errors_under_their_real_media_type(club):
    document = (await club.http.get("/openapi.json")).json()
    schemathesis.openapi.from_dict(document).validate()
    for path, methods in document["paths"].items():
        for operation in methods.values():
            if path.startswith("/api/"):
                assert list(operation["responses"]["4XX"]["content"]) == [MEDIA_TYPE]
    answer = document["paths"]["/api/v1/maps/{id}"]["get"]["responses"]["200"]
    name = answer["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert {"id", "territories", "bonuses"} <= set(
        document["components"]["schemas"][name]["required"]
    )


@on_one_database
async def test_no_example_in_the_reference_is_a_mere_placeholder(club):
    page = (await club.http.get("/docs")).text
    assert "curl" in page
    assert [line for line in page.splitlines() if "--json" in line and "TEXT" in line] == []


async def test_a_parameter_that_an_act_does_not_have_stops_it(club, ann):
    game = await club.game()
    refused = await ann.json("POST", f"{game}/surrender", None, 422, dry_run=True)
    assert refused["detail"] == "there is no parameter 'dry_run'"
    await club.admin.json("DELETE", f"/admin{game}", None, 422, dry_run=True)
    await club.admin.json("POST", f"/admin{game}/end", None, 422, winners="Ann")
    assert (await ann.get(game))["status"] == "playing"
