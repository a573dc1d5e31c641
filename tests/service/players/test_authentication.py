import pytest
from sqlalchemy import select

from tests.harness.club import Caller
from turnpost.service.outbox.letters import KINDS, Kind, account
from turnpost.service.players import authentication
from turnpost.store import tables


async def ask(club, email):
    return await club.http.post("/api/v1/sign-in", json={"email": email})


async def redeem(club, code, **fields):
    return await club.http.post("/api/v1/tokens", json={"code": code, **fields})


async def test_a_mailed_code_gives_a_token_once(club, ann):
    known, unknown = await ask(club, " ANN@Club.Test "), await ask(club, "nobody@club.test")
    assert (known.status_code, known.content) == (202, unknown.content)
    [mail] = await club.mail()
    assert (mail.to, mail.links[0]) == (ann.email, f"http://club.test/sign-in/{mail.code}")

    made = await redeem(club, f" {mail.code[:8]}-{mail.code[8:].upper()}", name="laptop")
    assert made.status_code == 201
    assert (await Caller(club.http, made.json()["token"]).get("/me"))["id"] == ann.id
    assert (await redeem(club, mail.code)).status_code == 401

    async with club.server.db.read() as connection:
        rows = [(await connection.execute(select(t))).all() for t in tables.metadata.sorted_tables]
    assert not any(secret in str(rows) for secret in (mail.code, ann.token, made.json()["token"]))


async def test_a_code_is_short_lived(club, ann):
    await ask(club, ann.email)
    [mail] = await club.mail()
    await club.wait(minutes=30)
    assert (await redeem(club, mail.code)).status_code == 401


@pytest.mark.settings(open_sign_up=True)
async def test_where_the_admin_lets_strangers_in_they_may_invite_only_members(club, ann):
    await ask(club, "new@club.test")
    new = Caller(club.http, (await redeem(club, (await club.mail())[0].code)).json()["token"])

    def against(email):
        seats = [{"name": "New", "me": True}, {"name": "Other", "email": email}]
        return {"name": "G", "rules": "conquest", "seats": seats}

    await new.post("/games", against(ann.email), 201)
    await new.post("/games", against("other@club.test"), 403)
    new_id = (await new.get("/me"))["id"]
    await club.admin.json("PATCH", f"/admin/players/{new_id}", {"may_invite": True})
    await new.post("/games", against("other@club.test"), 201)


async def test_a_player_lists_and_revokes_only_their_own_tokens(ann, bob):
    [token] = (await ann.get("/tokens"))["items"]
    assert token["current"] and ann.token not in str(token)
    await bob.json("DELETE", f"/tokens/{token['id']}", None, 404)
    await ann.json("DELETE", f"/tokens/{token['id']}", None, 204)
    await ann.get("/me", 401)


async def test_an_address_changes_only_with_the_code_sent_to_the_new_one(club, ann):
    await ann.post("/me/address", {"email": "ann@new.test"}, 202)
    [mail] = await club.mail()
    assert (mail.to, (await ann.get("/me"))["email"]) == ("ann@new.test", ann.email)
    assert (await redeem(club, mail.code)).status_code == 401
    assert (await ann.post("/me/address/confirm", {"code": mail.code}))["email"] == "ann@new.test"
    assert [mail.to for mail in await club.mail()] == [ann.email]


async def test_a_new_request_to_change_address_cancels_the_earlier_one(club, ann, bob):
    await bob.post("/me/address", {"email": "bob@new.test"}, 202)
    await ann.post("/me/address", {"email": "slip@new.test"}, 202)
    bobs, slip = await club.mail()
    await ann.post("/me/address", {"email": "ann@new.test"}, 202)
    await ann.post("/me/address/confirm", {"code": slip.code}, 404)
    [meant] = await club.mail()
    for player, mail in ((ann, meant), (bob, bobs)):
        assert (await player.post("/me/address/confirm", {"code": mail.code}))["email"] == mail.to


async def test_a_request_is_cancelled_even_while_its_mail_is_being_written(club, ann, monkeypatch):
    async def write_and_ask_again(letter):
        await account.address(letter)
        monkeypatch.undo()
        await ann.post("/me/address", {"email": "ann@new.test"}, 202)

    await ann.post("/me/address", {"email": "slip@new.test"}, 202)
    monkeypatch.setitem(KINDS, "address", Kind(write_and_ask_again, asked_for=True))
    assert [mail.to for mail in await club.mail()] == ["ann@new.test"]


async def test_a_mailed_link_opens_one_seat_once_and_never_the_account(club, ann, toy):
    other = await club.lobby(["Bob", {"name": "Any", "open": True}], "toy")
    mine, game = await toy(), await club.game(rules="toy")
    [mail] = await club.mail("Ann")
    link = Caller(club.http, (await authentication.open_link(club.server, mail.link_secret))[1])
    assert await authentication.open_link(club.server, mail.link_secret) is None

    await link.send(game, 1, "pass")
    await link.get(mine, 404)
    await link.send(mine, 1, "pass", 404)
    await link.post(f"{other}/join", None, 404)
    for path in ("/me", "/me/outbox", "/games", "/games?open=true", "/tokens", "/admin/games"):
        await link.get(path, 403)
    to_thief = {"seat": "Ann", "email": "thief@club.test"}
    for path, body in {
        "/games": {"name": "G", "rules": "toy", "seats": []},
        "/maps": {},
        "/me/address": {"email": "thief@club.test"},
        "/me/vacation": {"days": 1},
        f"{game}/pause": None,
        f"{game}/substitute": None,
        f"{game}/proposals": {"act": "replace", **to_thief},
    }.items():
        await link.post(path, body, 403)
    for token in (await ann.get("/tokens"))["items"]:
        await link.json("DELETE", f"/tokens/{token['id']}", None, 204 if token["game_id"] else 403)
