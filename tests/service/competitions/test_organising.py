"""Who may make, join and start a competition, and what it shows."""

import csv
import io

import pytest

from tests.harness.cups import CLOCK, GAME, Cup

NEW = {"name": "Cup", "format": "knockout", "game": GAME}
POSITION = [
    {"territory": "Alaska", "owner": "Player 1", "armies": 10},
    {"territory": "Peru", "owner": "Player 2", "armies": 10},
]


async def test_only_the_admin_lists_entrants_and_only_the_organiser_starts(club, ann, bob, cat):
    await club.admin.json("PATCH", f"/admin/players/{cat.id}", {"may_invite": False})
    await cat.post("/competitions", NEW, 403)
    await ann.post("/competitions", NEW | {"entrants": [bob.id]}, 403)
    await ann.post("/competitions", NEW | {"everyone": True}, 403)
    cup = Cup(club, (await ann.post("/competitions", NEW, 201))["id"])
    for name in ("Bob", "Bob"):
        assert (await cup.act(name, "join"))["players"] == 1
    assert "two entrants" in (await cup.act("Ann", "start", status=409))["detail"]
    await cup.act("Cat", "join")
    await cup.act("Bob", "start", status=403)
    await cup.act("Bob", "withdraw", {"player": cat.id}, 403)
    for _ in range(2):
        started = await cup.act("Ann", "start")
        assert (started["status"], len(started["games"])) == ("playing", 1)
    await cup.act("Ann", "join", status=409)
    await cup.act("Ann", "withdraw", {"player": cat.id}, 403)
    await ann.json("DELETE", cup.path, status=403)
    [listed] = (await bob.get("/competitions"))["items"]
    assert (listed["entered"], listed["organising"], listed["players"]) == (True, False, 2)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"game": {"rules": "conquest"}}, "boot"),
        ({"game": GAME | {"clock": {"limit": "P1D", "on_timeout": "skip"}}}, "boot"),
        ({"game": GAME | {"clock": CLOCK | {"on_timeout": "bot", "misses": 2}}}, "bot"),
        ({"game": GAME | {"options": {"map": "atlantis"}}}, "atlantis"),
        ({"game": GAME | {"options": {"position": POSITION}}}, "secret options"),
        ({"rounds": 3}, "Swiss"),
        ({"entrants": ["nobody"]}, "nobody isn't"),
        ({"entrants": ["a", "a"]}, "twice"),
    ],
)
async def test_terms_that_could_not_be_played_are_refused(club, change, why):
    assert why in (await club.admin.post("/competitions", NEW | change, 422))["detail"]
    assert (await club.admin.get("/competitions"))["items"] == []


async def test_the_same_ref_gives_the_same_competition(club, ann):
    new = NEW | {"ref": "spring", "everyone": True}
    made = await club.admin.post("/competitions", new, 201)
    assert await club.admin.post("/competitions", new, 200) == made
    assert made["players"] == 1


async def test_those_who_join_are_seeded_by_rating_after_those_listed(club):
    earlier = await Cup.start(club, "knockout", 4)
    await earlier.loses("Ann", "Bob", "Cat")
    cup = await Cup.open(club, "knockout", 1)
    for name in ("Bob", "Cat", "Dan"):
        await cup.act(name, "join")
    await club.admin.post(f"{cup.path}/start")
    assert await cup.table("seed") == [("Ann", 1), ("Dan", 2), ("Cat", 3), ("Bob", 4)]


async def test_withdrawing_before_the_start_leaves_no_trace(club):
    cup = await Cup.open(club, "swiss", 3)
    await cup.act("Ann", "withdraw")
    assert await cup.table("place") == [("Bob", 1), ("Cat", 2)]


async def test_deleting_a_competition_leaves_its_games(club, ann):
    cup = await Cup.start(club, "round_robin", 3)
    game = await cup.game_of("Bob")
    await club.admin.json("DELETE", cup.path)
    await ann.get(cup.path, 404)
    assert (await club.players["Bob"].post(f"{game}/surrender"))["winners"] == ["Cat"]


async def test_no_address_shows_and_namesakes_can_meet(club, ann, bob, cat):
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"name": "ANN"})
    await club.lobby([{"name": "Red", "email": "private.person@club.test"}, "Ann"])
    cup = await Cup.start(club, "knockout", 2, everyone=True)
    shown = await cup.shown()
    games = [await cat.get(f"/games/{game['id']}") for game in shown["games"]]
    assert (len(shown["standings"]), len(games)) == (4, 2)
    assert "private.person" not in str([shown, games]) and "@" not in str(shown)
    namesakes = await Cup.start(club, "knockout", 2)
    game = await ann.get(await namesakes.game_of("Ann"))
    assert [seat["name"] for seat in game["seats"]] == ["Ann (1)", "ANN (2)"]


async def test_no_name_disguises_a_players_land_as_neutral(club, ann, bob):
    await bob.json("PATCH", "/me", {"name": "neutral"})
    cup = await Cup.start(club, "knockout", 2)
    game = await ann.get(await cup.game_of("Ann"))
    assert [seat["name"] for seat in game["seats"]] == ["Ann (1)", "neutral (2)"]


async def test_a_name_stays_text_in_the_spreadsheet(club, ann, bob, cat):
    names = ['=HYPERLINK("http://x")', "Zoë, the;=1+1", "-2"]
    for player, name in zip((ann, bob, cat), names, strict=True):
        await player.json("PATCH", "/me", {"name": name})
    cup = await Cup.start(club, "swiss", 3)
    answer = await ann.request("GET", f"{cup.path}/standings.csv")
    assert answer.headers["content-type"] == "text/csv; charset=utf-8"
    rows = list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))
    assert [(row["place"], row["name"], row["points"]) for row in rows] == [
        ("1", "'-2", "1.0"),
        ("2", f"'{names[0]}", "0.0"),
        ("3", "Zoë, the;'=1+1", "0.0"),
    ]
