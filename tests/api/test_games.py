import json

from tests.harness.club import FACE_OFF, TRIO, statuses

FIELDS = """id name rules options clock status step turn phase waiting_for deadline move_order
winners seed_hash seats you"""
ME, BOT = {"name": "Ann", "me": True}, {"name": "Tin", "bot": True}


def new_game(**fields):
    return {"name": "G", "rules": "conquest", "seats": [ME, BOT], **fields}


async def test_a_game_shows_its_settings_and_no_address(club, ann, bob):
    clock = {"limit": "PT36H"}
    game = await club.lobby(options={"fog": "light", **FACE_OFF}, clock=clock)
    shown = await bob.get(game)
    assert shown.keys() >= set(FIELDS.split())
    assert (shown["status"], shown["step"], shown["you"]) == ("lobby", 0, "Bob")
    assert shown["clock"].items() >= {**clock, "on_timeout": "wait"}.items()
    chosen = {"fog": "light", "move_order": "cycle", "base_income": 5, "custom_start": True}
    assert shown["options"].items() >= chosen.items()
    [invitation] = await club.mail()
    assert "Fog: light" in invitation.text and "Base income: 5" in invitation.text

    started = await bob.post(f"{game}/join")
    assert (started["status"], started["turn"], started["phase"]) == ("playing", 1, "orders")
    assert (started["deadline"], started["move_order"]) == ("2030-03-06T00:00:00Z", None)
    assert await bob.post(f"{game}/join") == started
    told = f"{shown} {started} {await ann.get(game)} {invitation.text}"
    assert "Alaska" not in told and "@club.test" not in told


async def test_an_unknown_address_becomes_a_player_who_gets_one_mail_until_joining(club, ann, bob):
    game = await club.lobby(["Ann", "Bob", BOT, {"name": "New", "email": "new@club.test"}])
    assert statuses(await ann.get(game)) == ["joined", "invited", "joined", "invited"]
    await bob.post(f"{game}/join")
    await club.admin.post(f"/admin{game}/clock", {"clock": {"limit": "P1D"}})
    await club.wait(days=40)
    assert len(await club.mail("new")) == 1
    [player] = (await club.admin.get("/admin/players", email="new@club.test"))["items"]
    assert (player["name"], player["may_invite"]) == ("new", False)


async def test_a_ref_belongs_to_its_creator(club, ann, bob):
    first = await ann.post("/games", new_game(ref="r1"), 201)
    assert first["status"] == "playing"
    assert (await ann.post("/games", new_game(ref="r1"), 200))["id"] == first["id"]
    assert (await bob.post("/games", new_game(ref="r1"), 201))["id"] != first["id"]


async def test_a_typo_never_starts_a_game(ann):
    twice = {"name": "Again", "email": ann.email.upper()}
    for cause, fields in {
        "optoins": {"optoins": {}},
        "fgo": {"options": {"fgo": "none"}},
        "fog": {"options": {"fog": "thick"}},
        "conqest": {"rules": "conqest"},
        "atlantis": {"options": {"map": "atlantis"}},
        "on_timout": {"clock": {"limit": "P1D", "on_timout": "skip"}},
        "taem": {"seats": [ME, {**BOT, "taem": "A"}]},
        "team": {"seats": [ME, {**BOT, "team": 1}]},
        "two seats are called": {"seats": [ME, {**BOT, "name": "ANN"}]},
        "only one seat": {"seats": [ME, twice]},
        "exactly one of": {"seats": [ME, {"name": "Bob"}]},
        "2 to 40 seats": {"seats": [ME]},
        "one mail address": {"seats": [ME, {"name": "Bob", "email": "bob"}]},
    }.items():
        assert cause in (await ann.post("/games", new_game(**fields), 422))["detail"]
    assert (await ann.get("/games"))["items"] == []


async def test_my_games_are_paged_and_can_be_only_those_that_wait_for_me(club, ann, bob, toy):
    paths = [await toy() for _ in range(3)]
    await toy(["Bob", "Cat"])
    await ann.send(paths[1], 1, "pass")
    first = await ann.get("/games", limit=2)
    rest = await ann.get("/games", limit=2, cursor=first["next"])
    assert [f"/games/{game['id']}" for game in first["items"] + rest["items"]] == paths[::-1]
    assert rest["next"] is None
    waiting = (await ann.get("/games", waiting="me"))["items"]
    assert [f"/games/{game['id']}" for game in waiting] == [paths[2], paths[0]]
    assert len((await club.admin.get("/admin/games?status=playing"))["items"]) == 4


async def test_a_surrender_has_taken_effect_when_it_answers(club, ann, cat, toy):
    game = await toy(TRIO)
    for _ in range(2):
        now = await cat.post(f"{game}/surrender")
        assert (statuses(now)[2], now["waiting_for"]) == ("surrendered", ["Ann", "Bob"])
    await cat.send(game, 1, "pass", 409)
    await ann.post(f"{await club.lobby()}/surrender", None, 409)


async def test_every_rule_set_has_schemas_of_its_options_and_orders(ann):
    found = {one["name"]: one for one in (await ann.get("/rules"))["items"]}
    assert found.keys() == {"conquest", "front", "regimes", "battle", "relay", "judge"}
    assert all(one["options"]["properties"] and one["orders"] for one in found.values())


async def test_a_map_with_huge_ids_is_uploaded_under_any_type_and_played_on(club, ann, bob):
    home, away = 2**53 + 1, 2**53 + 2
    lands = [
        {"id": home, "name": "Home", "connectedTo": [away]},
        {"id": away, "name": "Away", "connectedTo": [home]},
    ]
    bonus = {"id": 1, "name": "Both", "value": 2, "territoryIDs": [home, away]}
    file = json.dumps({"name": "Two", "territories": lands, "bonuses": [bonus]})
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    made = (await ann.request("POST", "/maps", 201, form, content=file)).json()
    assert await bob.get(f"/maps/{made['id']}") == made
    assert made["territories"][0].items() >= {"id": home, "neighbors": [away]}.items()
    assert made["bonuses"][0].items() >= {"value": 2, "territories": [home, away]}.items()
    await bob.get("/maps/nothing", 404)

    position = [
        {"territory": t, "owner": o, "armies": 3} for t, o in [(home, "Ann"), (away, "Bob")]
    ]
    game = await club.game(options={"map": made["id"], "position": position})
    deploy = [{"type": "deploy", "territory": home, "armies": 5}]
    await ann.send(game, 1, deploy)
    await bob.send(game, 1, deploy, 422)
    await bob.send(game, 1, f"deploy 5 #{away}")
    assert (await ann.get(f"{game}/steps/1/orders"))["orders"] == deploy
