import json

from sqlalchemy import select

from tests.harness.club import TRIO, Caller
from turnpost.engine.record import read_record
from turnpost.engine.verify import verify
from turnpost.store import tables


async def test_the_admin_creates_lists_and_disables_players(club, ann):
    new = {"email": "Zoe@no-such-host.example", "name": "Zoë"}
    made = await club.admin.post("/admin/players", new, 201)
    assert made.items() >= new.items()
    await club.admin.post("/admin/players", {**new, "email": new["email"].lower()}, 409)
    first = await club.admin.get("/admin/players", limit=1)
    rest = await club.admin.get("/admin/players", cursor=first["next"])
    assert [one["id"] for one in first["items"] + rest["items"]] == [ann.id, made["id"]]
    assert rest["next"] is None and "token" not in rest["items"][0]

    await club.admin.json("PATCH", f"/admin/players/{made['id']}", {"disabled": True})
    await Caller(club.http, made["token"]).get("/games", 401)
    await club.http.post("/api/v1/sign-in", json={"email": new["email"]})
    assert await club.mail() == []


async def test_a_reissued_token_replaces_all_earlier_ones(club, ann):
    fresh = await club.admin.post(f"/admin/players/{ann.id}/token", None, 201)
    await ann.get("/me", 401)
    await Caller(club.http, fresh["token"]).get("/me")
    await club.admin.post("/admin/players/nobody/token", None, 404)


async def test_an_erased_player_leaves_no_trace_and_breaks_no_game(club, ann, toy):
    zed = await club.player("Zedekiah")
    game = await toy(["Zedekiah", "Ann"])
    lobby = await club.lobby(["Ann", "Zedekiah"], "toy")
    await zed.post(f"{game}/messages", {"text": "Zedekiah was here"})
    await ann.post(f"{game}/proposals", {"act": "boot", "seat": "Zedekiah"})
    await zed.send(game, 1, "bid 1")
    await ann.send(game, 1, "bid 2")
    await club.mail()

    await club.admin.json("DELETE", f"/admin/players/{zed.id}", None, 204)
    await zed.get("/me", 401)
    async with club.server.db.read() as connection:
        rows = [(await connection.execute(select(t))).all() for t in tables.metadata.sorted_tables]
    assert "zedekiah" not in str([list(row) for table in rows for row in table]).lower()
    assert (await ann.get(lobby))["seats"][1]["status"] == "declined"
    await ann.send(game, 2, "pass")
    assert await club.step(game) == 3
    assert (await ann.post(f"{game}/surrender"))["winners"] == ["Player 1"]
    assert verify(read_record(json.dumps(await ann.get(f"{game}/record")).encode()), [])


async def test_a_league_seats_known_players_and_reads_results_from_a_cursor(club, ann, bob, toy):
    seats = [{"name": one.name, "email": one.email} for one in (ann, bob)]
    new = {"name": "League", "rules": "toy", "seats": seats, "seated": True}
    await ann.post("/games", new, 403)
    games = [await club.admin.post("/games", {**new, "ref": ref}) for ref in ("one", "two")]
    assert [game["status"] for game in games] == ["playing"] * 2
    assert not any("Invitation" in mail.subject for mail in await club.mail())

    await bob.post(f"/games/{games[1]['id']}/surrender")
    [result] = (await club.admin.get("/admin/results"))["items"]
    assert (result["ref"], result["reason"]) == ("two", "victory")
    assert result["finished_at"] == "2030-03-04T12:00:00Z"
    outcomes = [(seat["player"], seat["outcome"]) for seat in result["seats"]]
    assert outcomes == [(ann.id, "won"), (bob.id, "lost")]
    await ann.post(f"/games/{games[0]['id']}/surrender")
    later = await club.admin.get("/admin/results", cursor=result["cursor"])
    assert [one["ref"] for one in later["items"]] == ["one"]
    await club.admin.get("/admin/results", 422, cursor=games[0]["id"])


async def test_a_player_sees_and_resends_only_their_own_mail(club, ann, bob, toy):
    await toy(TRIO)
    [item] = (await ann.get("/me/outbox"))["items"]
    assert (item["kind"], item["state"], item["last_error"]) == ("turn", "sent", None)
    assert len((await club.admin.get("/admin/outbox", state="sent"))["items"]) == 5
    await bob.post(f"/me/outbox/{item['id']}/resend", None, 404)
    for caller, box, only in (
        (ann, "/me/outbox", {}),
        (club.admin, "/admin/outbox", {"player": ann.id}),
    ):
        [item] = (await caller.get(box, **only))["items"]
        assert (await caller.post(f"{box}/{item['id']}/resend"))["state"] == "queued"
        assert [mail.to for mail in await club.mail()] == [ann.email]


async def test_the_ids_of_a_players_mail_do_not_count_the_mail_of_others(club, ann, bob, cat, toy):
    game = await toy(TRIO)
    for number in range(20):
        await bob.post(f"{game}/messages", {"text": f"Truce {number}", "to": ["Ann"]})
    listed = (await ann.get("/me/outbox"))["items"]
    ids = [item["id"] for item in listed]
    assert [item["kind"] for item in listed] == ["message"] * 20 + ["turn"]
    assert ids not in (sorted(ids), sorted(ids, reverse=True))
    first = await ann.get("/me/outbox", limit=15)
    rest = await ann.get("/me/outbox", cursor=first["next"])
    assert (first["next"], first["items"] + rest["items"]) == (str(ids[14]), listed)
    assert (await ann.post(f"/me/outbox/{ids[-1]}/resend"))["id"] == ids[-1]
