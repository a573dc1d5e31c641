from tests.harness.club import FACE_OFF, HOLD


async def names(club, **asked):
    return [game["name"] for game in (await club.admin.get("/admin/games", **asked))["items"]]


async def test_games_are_listed_by_how_long_they_have_waited(club, ann, bob):
    over = await club.game(name="Over")
    await ann.post(f"{over}/surrender")
    lively = await club.game(name="Lively", options=FACE_OFF)
    await club.wait(days=1)
    await club.game(name="Stuck", options=FACE_OFF, clock={"limit": "P1D"})
    await club.wait(days=1)
    await club.lobby(name="Unanswered")
    await club.wait(days=1)
    for player in (ann, bob):
        await player.send(lively, 1, HOLD[player.name])

    assert await names(club) == ["Unanswered", "Stuck", "Lively", "Over"]
    first = await club.admin.get("/admin/games", order="waiting", limit=3)
    rest = await club.admin.get("/admin/games", order="waiting", cursor=first["next"])
    assert [(game["name"], game["waiting_since"]) for game in first["items"] + rest["items"]] == [
        ("Stuck", "2030-03-05T12:00:00Z"),
        ("Unanswered", "2030-03-06T12:00:00Z"),
        ("Lively", "2030-03-07T12:00:00Z"),
        ("Over", None),
    ]
    assert await names(club, trouble="overdue") == ["Stuck"]
    playing = await club.admin.get("/admin/games?order=waiting&status=playing")
    assert [game["name"] for game in playing["items"]] == ["Stuck", "Lively"]
    await ann.get("/admin/games", 403, order="waiting")


async def test_a_search_ignores_case_in_any_script_and_has_no_wild_cards(club):
    odd = "Ärger [100%] a*b?_\\ (^x$.)"
    game = await club.lobby(name=odd, ref="spring-1")
    await club.lobby(("Cy", {"name": "Жук", "open": True}), "relay", name="Plain")
    await club.players["Bob"].json("PATCH", "/me", {"name": "Robert"})
    for text in (odd, "äRGER", "%", "*", "?", "_", "[1", "\\", "^", "SPRING", "BOB@", "robert"):
        assert await names(club, search=text) == [odd], text
    assert await names(club, search=game.removeprefix("/games/")) == [odd]
    for text in ("жУК", "relay", "cy@club"):
        assert await names(club, search=text) == ["Plain"], text
    assert await names(club, search="P.ain") == await names(club, search="'; --") == []
    found = await club.admin.get("/admin/players", search="ROB")
    assert [player["name"] for player in found["items"]] == ["Robert"]
