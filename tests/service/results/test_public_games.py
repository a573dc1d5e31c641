import json

import pytest

from tests.api.test_errors import BODIES, routes
from tests.harness import judges
from tests.harness.club import FACE_OFF, HOLD
from tests.harness.post import on_one_database
from tests.harness.results import correct, decided, end, surrendered
from turnpost.engine.record import read_record
from turnpost.engine.verify import verify


async def readable(club, reader, game):
    """What each of the game's routes gives them, by its path, if it gives anything."""
    found, token = {}, {"Authorization": f"Bearer {reader.token}"}
    for method, path in routes(club, game):
        if path.startswith(game):
            body = BODIES.get(path.rpartition("/")[2])
            answer = await club.http.request(method, f"/api/v1{path}", json=body, headers=token)
            assert answer.status_code < 500
            if answer.is_success:
                found[path.removeprefix(game)] = answer.json()
    return found


@on_one_database
async def test_the_invitation_says_that_a_game_is_rated_and_public(club):
    await club.lobby(rated=True, public=True)
    await club.lobby()
    both, neither = (mail.text for mail in await club.mail("Bob"))
    assert "Rated: yes" in both and "Public: yes" in both
    assert "Rated: no" in neither and "Public: no" in neither


async def test_a_running_game_shows_its_seats_and_who_is_awaited_and_no_more(club, ann, cat):
    lobby = await club.lobby(public=True)
    game = await club.game(options=FACE_OFF, public=True)
    await club.game()
    assert await readable(club, cat, lobby) == {}
    for name, orders in HOLD.items():
        await club.players[name].send(game, 1, orders)
    await club.work()
    await ann.send(game, 2, HOLD["Ann"])
    [(path, shown)] = (await readable(club, cat, game)).items()
    assert (path, shown["turn"], shown["waiting_for"], shown["options"]) == ("", 2, ["Bob"], {})
    assert (await cat.get("/games", public=True))["items"] == [shown]
    assert (await cat.get("/results"))["items"] == []


@on_one_database
async def test_a_finished_game_is_replayed_from_any_seat_and_its_record_verifies(club, ann, cat):
    game = await surrendered(club, public=True)
    found = await readable(club, cat, game)
    assert found.keys() == {"", "/result", "/record", "/steps/1/report", "/steps/1/replay"}
    assert verify(read_record(json.dumps(found["/record"]).encode())).last_step == 2
    steps = [found["/steps/1/replay"]]
    while later := steps[-1]["later"]:
        steps.append(await cat.get(f"{game}/steps/{later}/replay", seat="bob"))
    assert [(one["earlier"], one["seat"]) for one in steps] == [
        (None, "Ann"),
        (1, "Bob"),
        (2, "Bob"),
    ]
    assert steps[1]["view"] == (await club.players["Bob"].get(f"{game}/steps/2/save"))["view"]
    assert {one["seat"] for one in steps[1]["events"] if one["kind"] == "deploy"} == {"Ann", "Bob"}
    for step in (0, 4):
        await cat.get(f"{game}/steps/{step}/replay", 404)
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1}, 409)


@on_one_database
@pytest.mark.parametrize("rules", ["front", "regimes", "battle"])
async def test_every_rule_set_is_replayed_to_its_end(club, cat, rules):
    game = await club.game(rules=rules, public=True)
    await end(club, game, "Ann")
    first = await cat.get(f"{game}/steps/1/replay", seat="Bob")
    last = await cat.get(f"{game}/steps/{await club.step(game)}/replay")
    assert first["position"] and last["position"] and last["later"] is None
    assert last["events"][-1]["text"] == "The game is over: Ann won."


async def test_a_private_game_shows_nowhere_though_it_is_rated(club, ann, cat):
    game = await decided(club, rated=True)
    assert await readable(club, cat, game) == {}
    assert (await cat.get("/results", player=ann.id))["items"] == []
    assert game.removeprefix("/games/") not in json.dumps(await cat.get(f"/players/{ann.id}"))
    assert (await ann.get(f"{game}/steps/1/replay"))["later"] == 2


@on_one_database
async def test_files_their_notes_messages_and_the_admins_reason_stay_with_the_seats(club, ann, cat):
    game = await club.game(rules="relay", public=True)
    await ann.request("PUT", f"{game}/steps/1/save?filename=a&note=SECRET", content=b"SECRET")
    await ann.post(f"{game}/messages", {"text": "SECRET"})
    await club.work()
    await end(club, game, "Ann")
    await correct(club, game, winners=["Bob"], reason="SECRET")
    found = await readable(club, cat, game)
    assert found.keys() == {"", "/result", "/steps/1/report", "/steps/1/replay"}
    replayed = [await cat.get(f"{game}/steps/{step}/replay") for step in (2, 3)]
    assert [event["text"] for event in replayed[0]["events"]] == ["Ann played."]
    assert "SECRET" not in json.dumps([found, replayed, await cat.get("/results")])
    await cat.get(f"{game}/steps/2/save", 404)
    assert (await ann.get(f"{game}/result"))["correction"] == "SECRET"


@on_one_database
async def test_a_judges_orders_and_reports_stay_with_the_seats(club, ann, bob, cat, tmp_path):
    judges.install(tmp_path)
    game = await club.game(**judges.TALLIED, public=True)
    await club.work()
    await ann.send(game, 1, "password SECRET\n")
    await bob.send(game, 1, '{"winners": [1]}\n')
    await club.work()
    found = await readable(club, cat, game)
    assert found.keys() == {"", "/result", "/record", "/steps/1/report", "/steps/1/replay"}
    assert "SECRET" not in json.dumps([found, await cat.get(f"{game}/steps/2/replay")])
    await cat.get(f"{game}/steps/2/files/report-0.txt", 404)


async def test_results_are_found_by_anyone_who_held_a_seat_and_show_no_address(club, bob, cat):
    game = await club.game(rules="relay", public=True, rated=True)
    other = await decided(club, ("Ann", "Cat"), public=True)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": "unnamed@club.test"})
    await end(club, game, "Ann")
    [result] = (await cat.get("/results", player=bob.id))["items"]
    assert len(result["seats"][1]["holders"]) == 2
    assert "unnamed" not in json.dumps(result) and "@" not in json.dumps(result)
    first = await cat.get("/results", limit=1)
    rest = await cat.get("/results", cursor=first["next"])
    assert [f"/games/{one['id']}" for one in first["items"] + rest["items"]] == [game, other]
