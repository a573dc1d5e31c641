"""Nothing of another's orders or reports, or of the judge's state, by any route."""

import json
import re
from itertools import product

import pytest

from tests.harness import judges
from tests.harness.judges import TALLIED, upload
from tests.harness.post import on_one_database
from tests.web.surfer import Surfer
from turnpost import web

NAMES = ["report-1.txt", "hidden-map", "log", "state", "orders.txt", "..%2F1%2Freport-1.txt"]


def addresses(club, game, names):
    """Of every page and API route that reads a game, with every value that it could take."""
    values = {
        "id": [game.removeprefix("/games/")],
        "step": range(4),
        "seat": range(2),
        "name": names,
        "kind": ["messages", "log", "files"],
    }
    pages = (route for module in web.ROUTERS for route in module.router.routes)
    paths = {route.path for route in pages if "GET" in route.methods}
    paths |= {path for path, methods in club.app.openapi()["paths"].items() if "get" in methods}
    for path in sorted(
        one for one in paths if "/games/{id}" in one and "/events" not in one and "admin" not in one
    ):
        keys = re.findall(r"{(\w+)}", path)
        for chosen in product(*(values[key] for key in keys)):
            yield path.format_map(dict(zip(keys, chosen, strict=True)))
    for step, route in product(values["step"], ("orders", "replay")):
        yield f"/api/v1{game}/steps/{step}/{route}?seat=Bob"


@on_one_database
@pytest.mark.parametrize("kind", ["text", "file"])
async def test_no_seat_gets_what_is_not_its_own(club, ann, bob, tmp_path, kind):
    judges.install(tmp_path, orders=kind)
    game = await club.game(**TALLIED)
    surfer = Surfer(club)
    await surfer.sign_in(ann)
    await upload(bob, game, 1, "b", b"bobs-password\n")
    await upload(ann, game, 1, "a", b"anns-own\n")
    await club.work()
    await upload(bob, game, 2, "b", b"bobs-password again\n")
    digests = [one["digest"] for one in (await bob.get(f"{game}/steps/2/files"))["items"]]

    async def all_that_ann_gets():
        got = [one.text + str(one.files) for one in await club.mail("Ann")]
        for url in addresses(club, game, [*NAMES, digests[0], "report-0.txt"]):
            bearer = {"Authorization": f"Bearer {ann.token}"} if url.startswith("/api") else {}
            answer = await surfer.http.get(url, headers=bearer)
            assert answer.status_code < 500, url
            got.append(answer.text)
        return "\n".join(got)

    during = await all_that_ann_gets()
    assert digests[0] not in during
    await upload(ann, game, 2, "a", json.dumps({"winners": [0]}).encode())
    await club.work()
    for got in (during, await all_that_ann_gets()):
        assert "anns-own" in got
        for secret in ("bobs-password", "Seat 1 after", "treasure", "hidden-map"):
            assert secret not in got
