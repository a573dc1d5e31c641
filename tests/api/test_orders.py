import asyncio
import json

from tests.harness.club import FACE_OFF, HOLD, TRIO


def deploy(armies, territory="Alaska"):
    return {"type": "deploy", "territory": territory, "armies": armies}


async def test_a_list_goes_from_draft_to_commit_and_back(club, ann):
    game = await club.game(options=FACE_OFF)
    own, commit = f"{game}/steps/1/orders", f"{game}/steps/1/commit"
    assert (await ann.get(own)).items() >= {"orders": [], "committed": False}.items()
    await ann.json("DELETE", commit, None, 409)
    await ann.send(game, 1, [deploy(2)], 422)
    draft = await ann.send(game, 1, [deploy(2)], commit=False)
    assert (draft["committed"], draft["committed_at"]) == (False, None)

    await ann.send(game, 1, [deploy(2), deploy(3)])
    await ann.send(game, 1, [deploy(5)])
    await ann.send(game, 1, [deploy(2)], 409, commit=False)
    assert (await ann.get(own))["text"] == ["deploy 5 Alaska"]
    await ann.json("DELETE", commit, None, 200)
    kept = await ann.get(own)
    assert (kept["committed"], kept["text"]) == (False, ["deploy 5 Alaska"])
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Bob"]


async def test_the_same_list_again_gives_the_same_receipt_even_after_the_end(club, ann, bob):
    game = await club.game(options=FACE_OFF)
    receipt = await ann.send(game, 1, HOLD["Ann"])
    assert receipt.items() >= {"step": 1, "committed_at": "2030-03-04T12:00:00Z"}.items()
    await club.wait(hours=1)
    assert await ann.send(game, 1, "DEPLOY  5 alaska\r\n") == receipt
    await bob.send(game, 1, HOLD["Bob"])
    assert await ann.send(game, 1, HOLD["Ann"]) == receipt
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Bob"]
    for step, orders in [(1, [deploy(2), deploy(3)]), (1, "nonsense"), (3, [deploy(5)]), (0, [])]:
        await ann.send(game, step, orders, 409)
    await ann.json("DELETE", f"{game}/steps/1/commit", None, 409)
    await bob.post(f"{game}/surrender")
    assert await ann.send(game, 1, HOLD["Ann"]) == receipt


async def test_a_retry_gets_its_receipt_though_the_list_has_turned_bad_since(ann, cat, toy):
    game = await toy(TRIO)
    receipt = await ann.send(game, 1, "bid 13")
    await cat.post(f"{game}/surrender")
    await ann.send(game, 1, "bid 14", 422)
    assert await ann.send(game, 1, "bid 13") == receipt


async def test_a_mistyped_first_line_is_no_title_and_chat_is_listed(club, ann):
    game = await club.game(rules="battle")
    await ann.send(game, 1, "place Reavers left\nplace Wardens right; start")
    refusal = await ann.send(game, 2, "set rigth to 17\nfight", 422)
    assert "'set rigth to 17' looks like an order" in str(refusal)
    receipt = await ann.send(game, 2, "Turn 1\nset right 17 # loaded\nfight\nPlay well, Bob!")
    assert receipt["ignored"] == ["Turn 1", "Play well, Bob!"]


async def test_a_dry_run_only_checks(club, ann):
    game = await club.game(options=FACE_OFF)
    path = f"{game}/steps/1/orders"
    assert not (await ann.json("PUT", path, {"orders": [deploy(5)]}, dry_run=True))["committed"]
    await ann.json("PUT", path, {"orders": [deploy(6)]}, 422, dry_run=True)
    await ann.json("PUT", path, {"orders": [deploy(5)]}, 422, dryrun=True)
    assert (await ann.get(path))["orders"] == []


async def test_a_bad_list_gets_every_problem_with_its_place_and_changes_nothing(club, ann):
    game = await club.game(options=FACE_OFF)
    await ann.send(game, 1, HOLD["Ann"])
    before = await ann.get(f"{game}/steps/1/orders")

    bad = [deploy(1), deploy(1, "Alsaka"), {"type": "dance"}, deploy(1, "Kamchatka"), 7]
    errors = (await ann.send(game, 1, bad, 422))["errors"]
    assert [error["index"] for error in errors] == [1, 2, 3, 4]
    assert all(error["code"] for error in errors) and "Alaska?" in errors[0]["message"]
    text = "My turn\n\ndeploy 1 Alsaka\ndeploy 1 Alaska\ndepoly 1 Alaska\nand 3 Alaska -> Yukon"
    assert [error["line"] for error in (await ann.send(game, 1, text, 422))["errors"]] == [3, 5, 6]
    for blank in ("", " \n# nothing\n"):
        assert "pass" in (await ann.send(game, 1, blank, 422))["detail"]
    await ann.send(game, 1, [deploy(5)], 422, comit=False)
    assert await ann.get(f"{game}/steps/1/orders") == before


async def test_only_a_teammate_who_has_begun_reads_pending_orders(club, ann, bob, cat):
    teams = [{"name": name, "team": team} for name, team in zip(TRIO, "ABB", strict=True)]
    options = {"move_order": "no_luck_cycle", "distribution": "manual"}
    game = await club.game(teams, options=options)
    path = f"{game}/steps/1/orders"
    for player in (ann, bob):
        await player.post(f"{game}/begin")
    await bob.send(game, 1, "pick Alaska")
    await ann.get(path, 404, seat="Bob")
    await club.admin.get(path, 404, seat="Bob")
    await cat.get(path, 409, seat="Bob")
    await cat.post(f"{game}/begin")
    assert (await cat.get(path, seat="Bob"))["text"] == ["pick Alaska"]


async def test_a_turn_gate_takes_one_step_and_only_its_actor_may_play(club, ann, bob, toy):
    game = await toy(gated=True)
    await bob.get(f"{game}/view", 409)
    await bob.send(game, 1, "bid 1", 409)
    await ann.post(f"{game}/begin")
    assert await club.step(game) == 1
    assert await bob.post(f"{game}/begin") == await bob.post(f"{game}/begin")
    await ann.send(game, 2, "bid 1", 409)
    await bob.send(game, 2, [{"type": "bid", "coins": 1}], save_as="Für Ann.json")
    await ann.post(f"{game}/begin")
    answer = await ann.request("GET", f"{game}/steps/3/save")
    assert "UTF-8''F%C3%BCr%20Ann.json" in answer.headers["content-disposition"]
    await ann.send(game, 4, [], 422, save_as="../x.json")


async def test_a_save_depends_only_on_its_step_and_seat(club, ann, bob, toy):
    game = await toy()
    await ann.send(game, 1, "bid 1")
    for step in (1, 2):
        await bob.send(game, step, f"bid {step}")
    mailed = (await club.mail("Ann"))[0].files["Test-Ann-turn-2.json"]
    await club.admin.post(f"/admin{game}/force", {"step": 2})

    def omens(save):
        return sum(event["kind"] == "omen" for event in save["events"])

    save = json.loads(mailed)
    fields = "format game seat step turn phase seed_hash chain view events"
    assert save.keys() >= set(fields.split())
    assert save["seed_hash"] == (await ann.get(game))["seed_hash"]
    assert [omens(await one.get(f"{game}/steps/3/save")) for one in (ann, bob)] == [2, 1]
    await ann.get(f"{game}/steps/4/save", 404)
    await ann.get(f"{game}/steps/3/report", 409)
    await ann.get(f"{game}/steps/4/report", 404)
    await bob.post(f"{game}/surrender")
    assert (await ann.request("GET", f"{game}/steps/2/save")).content == mailed
    assert ann.token.encode() not in mailed


async def test_a_file_sent_again_gets_the_same_receipt_and_only_relay_takes_one(club, ann, bob):
    async def upload(game, content, status=None):
        path = f"{game}/steps/1/save?filename=one.sav"
        return (await ann.request("PUT", path, status, content=content)).json()

    game = await club.game(rules="relay")
    assert await upload(game, b"\0\xff") == await upload(game, b"\0\xff")
    await upload(game, b"another", 409)
    assert (await bob.request("GET", f"{game}/steps/2/save")).content == b"\0\xff"
    await upload(await club.game(), b"\0\xff", 409)


async def test_a_list_that_names_a_version_replaces_only_that_one(club, ann):
    game = await club.game(options=FACE_OFF)
    own = f"{game}/steps/1/orders"
    blank = (await ann.get(own))["version"]
    first = (await ann.send(game, 1, [deploy(1)], commit=False, version=blank))["digest"]
    assert (await ann.get(own))["version"] == first
    await ann.send(game, 1, [deploy(1)], commit=False, version=blank)
    await ann.send(game, 1, [deploy(2)], 409, commit=False, version=blank)
    await ann.send(game, 1, [deploy(5)], 409, version=blank)

    path, drafts = f"/api/v1{own}", [{"orders": [deploy(n)], "commit": False} for n in (2, 3, 4)]
    token = {"Authorization": f"Bearer {ann.token}"}
    racing = (club.http.put(path, json=one | {"version": first}, headers=token) for one in drafts)
    assert sorted(answer.status_code for answer in await asyncio.gather(*racing)) == [200, 409, 409]
    await ann.send(game, 1, [deploy(5)])


async def test_a_past_list_says_whether_it_was_played(club, ann, bob):
    game = await club.game(options=FACE_OFF)
    await ann.send(game, 1, [deploy(5)], commit=False)
    await bob.send(game, 1, [deploy(1, "Kamchatka")], commit=False)
    assert not (await ann.get(f"{game}/steps/1/orders"))["played"]
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    played = [(await one.get(f"{game}/steps/1/orders"))["played"] for one in (ann, bob)]
    assert played == [True, False]
