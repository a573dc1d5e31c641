import re

from tests.harness.club import FACE_OFF
from turnpost.http.bodies import MAX_BODY

OPEN_TO_ALL = {"POST /sign-in", "POST /tokens"}
BODIES = {
    "extend": {"step": 1, "by": "P1D"},
    "replace": {"seat": "Bob", "email": "x@club.test"},
    "human": {"seat": "Bob"},
    "proposals": {"act": "end"},
    "messages": {"text": "Hello"},
    "mail": {"mail": "none"},
    "private-messages": {"allowed": False},
    "orders": {"orders": []},
    "forecast": {"orders": []},
}


def routes(club, game="/games/1"):
    for pattern, methods in club.app.openapi()["paths"].items():
        path = re.sub(r"{\w+}", "1", pattern.replace("/games/{id}", game))
        if path.startswith("/api/v1"):
            yield from ((method.upper(), path.removeprefix("/api/v1")) for method in methods)


async def test_every_route_wants_a_token_and_says_so_in_a_problem_document(club):
    for method, path in routes(club):
        if f"{method} {path}" not in OPEN_TO_ALL:
            answer = await club.http.request(method, f"/api/v1{path}", content="{")
            assert answer.status_code == answer.json()["status"] == 401, path
    assert answer.headers["content-type"] == "application/problem+json"
    assert answer.headers["www-authenticate"] == "Bearer"
    assert answer.json().keys() >= {"type", "title", "detail"}
    assert (await club.http.get("/healthz")).status_code == 200


async def test_a_player_gets_403_from_admin_routes_and_404_from_another_game(club, cat):
    for method, path in routes(club, game := await club.game()):
        body = BODIES.get(path.rpartition("/")[2])
        query = {"filename": "a"} if (method, path[-4:]) == ("PUT", "save") else {}
        if path.startswith("/admin"):
            await cat.json(method, path, body, 403)
        elif path.startswith(game):
            theirs = await cat.json(method, path, body, 404, **query)
            absent = path.replace(game, "/games/none")
            assert theirs == await cat.json(method, absent, body, 404, **query)


async def test_malformed_json_is_named_as_the_cause(club, ann):
    orders = f"{await club.game()}/steps/1/orders"
    bodies = [b"{", b'{"a": NaN}', b"\xff\xfe", b"[" * 9999, b'"\\ud800"', b"1" * 9999, b"{} {}"]
    for method, path in (("POST", "/games"), ("PUT", orders)):
        for body in bodies:
            answer = await ann.request(method, path, 422, content=body)
            assert answer.json()["errors"][0]["code"] == "malformed_json"
        for body in (b"", b"null", b"[]", b"7"):
            await ann.request(method, path, 422, content=body)


async def test_json_is_read_whatever_it_is_labelled(club):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    body = '\ufeff{"name": "Zoë", "email": "zoe@club.test"}'
    made = await club.admin.request("POST", "/admin/players", 201, form, content=body)
    assert made.json()["name"] == "Zoë"


async def test_a_nul_or_a_line_break_in_any_name_is_refused(club, ann):
    game = await club.game(options=FACE_OFF)
    seats = [{"name": "Ann", "me": True}, {"name": "Tin", "bot": True}]
    new = {"name": "G", "rules": "conquest", "seats": seats}
    for bad in ("a\0b", "a\nBcc: b", "a\u2028b"):
        for caller, path, body in [
            (club.admin, "/admin/players", {"name": bad, "email": "x@club.test"}),
            (ann, "/games", {**new, "name": bad}),
            (ann, "/games", {**new, "ref": bad}),
            (ann, "/games", {**new, "options": {"map": bad}}),
            (ann, "/games", {**new, "seats": [seats[0], {"name": bad, "bot": True}]}),
            (club.admin, f"/admin{game}/boot", {"seat": bad}),
        ]:
            assert "control character" in (await caller.post(path, body, 422))["detail"]
        await club.admin.post("/admin/players", {"name": "X", "email": f"{bad}@club.test"}, 422)
        await ann.json("PATCH", "/me", {"time_zone": bad}, 422)
        await ann.send(game, 1, [{"type": "deploy", "territory": bad, "armies": 5}], 422)
        await ann.send(game, 1, f"deploy 5 {bad}", 422)
        await ann.send(game, 1, [], 422, commit=False, save_as=bad)
        await ann.get("/games", 422, cursor=bad)
    await ann.get("/games/a%00b", 422)


async def test_a_huge_number_is_refused_wherever_it_stands(club, ann):
    game = await club.game(options=FACE_OFF)
    for huge in (2**31, 2**64, 10**400, -1):
        await ann.send(game, 1, [{"type": "deploy", "territory": "Alaska", "armies": huge}], 422)
        await ann.send(game, 1, [{"type": "deploy", "territory": huge, "armies": 5}], 422)
        await ann.get(f"{game}/steps/{huge}/save", 422)
        await club.admin.post(f"/admin{game}/rewind", {"to_step": huge}, 422)
        await ann.post("/me/vacation", {"days": huge}, 422)
        for listing in ("log", "messages"):
            await ann.get(f"{game}/{listing}", 422, cursor=huge)
    await ann.send(game, 1, f"deploy {'9' * 5000} Alaska", 422)
    await ann.get(f"{game}/steps/{2**31 - 1}/report", 404)


async def test_too_much_is_refused_with_its_limit(club, ann):
    async def endless():
        while True:
            yield b" " * 65536

    game = await club.game()
    for method, path, limit in [
        ("POST", "/games", "2 MB"),
        ("PUT", f"{game}/steps/1/orders", "2 MB"),
        ("POST", "/maps", "10 MB"),
    ]:
        assert limit in (await ann.request(method, path, 413, content=endless())).json()["detail"]
    await ann.request("POST", "/games", 413, content=b" " * (MAX_BODY + 1))
    assert "5000" in (await ann.send(game, 1, [{}] * 5001, 422))["detail"]
    assert len((await ann.send(game, 1, [{}] * 5000, 422))["errors"]) == 200
