import pytest

from tests.harness.club import FACE_OFF, HOLD, TRIO, statuses
from turnpost.store import reliability as stored

SECRET = "hidden.one"


async def names(caller, **query):
    return [one["name"] for one in (await caller.get("/players", **query))["items"]]


async def nameless(club):
    await club.admin.request("POST", "/admin/players/import", content=f"{SECRET}@club.test")
    [found] = (await club.admin.get("/admin/players", search=SECRET))["items"]
    return found["id"]


async def reliability(club, player):
    found = await club.admin.get(f"/players/{player.id}")
    return found["deadlines_missed"], found["games_left"]


async def test_the_directory_has_ids_and_names_in_order_and_in_pages(club, cat, bob, ann):
    first = await bob.get("/players", limit=2)
    assert first["items"] == [{"id": ann.id, "name": "Ann"}, {"id": bob.id, "name": "Bob"}]
    assert await names(bob, cursor=first["next"]) == ["Cat"]
    assert (await names(bob, search="A"), await names(bob, search="club")) == (["Ann", "Cat"], [])


async def test_no_name_that_gives_away_an_address_is_shown(club, ann, bob):
    unnamed = await nameless(club)
    await bob.json("PATCH", "/me", {"name": bob.email})
    assert await names(ann) == ["Ann"]
    assert (await ann.get(f"/players/{unnamed}"))["name"] == f"Member {unnamed[-4:]}"
    assert bob.email not in str(await ann.get(f"/players/{bob.id}"))


async def test_one_who_stays_out_is_found_only_by_their_address(club, ann, bob):
    await bob.json("PATCH", "/me", {"listed": False})
    assert await names(ann) == ["Ann"]
    assert await ann.get(f"/players/{bob.id}", 404) == await ann.get("/players/nobody", 404)
    await bob.get(f"/players/{bob.id}")
    seats = [{"name": "Ann", "me": True}, {"name": "Blue", "player": bob.id}]
    await ann.post("/games", {"name": "G", "rules": "conquest", "seats": seats}, 422)
    await club.lobby()


async def test_a_host_invites_by_id_and_never_learns_an_address(club, ann, bob, cat):
    unnamed = await nameless(club)
    game = await club.lobby(["Ann", {"name": "Blue", "player": unnamed}], options={})
    assert f"{SECRET}@club.test" in [mail.to for mail in await club.mail()]
    seen = [await ann.post(f"{game}/replace", {"seat": "Blue", "player": bob.id})]
    assert statuses(await bob.post(f"{game}/join")) == ["joined", "joined"]
    swap = {"act": "replace", "seat": "Blue", "player": unnamed}
    proposal = await ann.post(f"{game}/proposals", swap)
    assert proposal["text"] == f"give Blue's seat to Member {unnamed[-4:]}"
    assert (await bob.post(f"{game}/proposals/{proposal['id']}/agree"))["state"] == "carried"
    await club.admin.json("PATCH", f"/admin/players/{cat.id}", {"disabled": True})
    seen.append(await ann.post(f"{game}/proposals", {**swap, "player": cat.id}, 422))
    seen += [await ann.get(path) for path in (game, f"{game}/log", "/me/outbox", "/games")]
    seen += [mail.text for mail in await club.mail("Ann")]
    assert not any(word in str(seen) for word in (SECRET, "bob@", "cat@"))


async def test_a_seat_has_one_holder_and_a_member_one_seat(club, ann, bob):
    new = {"name": "G", "rules": "conquest"}
    twice = [{"name": "A", "player": bob.id}, {"name": "B", "email": bob.email}]
    both = [{"name": "A", "me": True}, {"name": "B", "player": bob.id, "email": bob.email}]
    for seats in twice, both:
        await ann.post("/games", {**new, "seats": seats}, 422)
    seats = [{"name": "A", "player": ann.id}, {"name": "B", "player": bob.id}]
    made = await club.admin.post("/games", {**new, "seats": seats, "seated": True})
    assert made["status"] == "playing"


@pytest.mark.parametrize("on_timeout", ["skip", "wait"])
async def test_a_missed_deadline_counts_once(club, ann, bob, on_timeout):
    game = await club.game(options=FACE_OFF, clock={"limit": "P1D", "on_timeout": on_timeout})
    await ann.send(game, 1, HOLD["Ann"])
    for _ in range(3):
        await club.wait(hours=12)
    assert (await reliability(club, ann), await reliability(club, bob)) == ((0, 0), (1, 0))


async def test_a_played_draft_or_an_extended_deadline_is_no_miss(club, ann, bob):
    game = await club.game(options=FACE_OFF, clock={"limit": "P1D", "on_timeout": "wait"})
    await club.wait(hours=25)
    await club.admin.post(f"/admin{game}/extend", {"step": 1, "by": "P1D"})
    assert await reliability(club, bob) == (0, 0)
    await club.admin.post(f"/admin{game}/clock", {"clock": {"limit": "P1D", "on_timeout": "skip"}})
    draft = [{"type": "deploy", "territory": "Kamchatka", "armies": 5}]
    await bob.send(game, 1, draft, commit=False)
    await club.wait(hours=25)
    assert (await reliability(club, ann), await reliability(club, bob)) == ((1, 0), (0, 0))


async def test_a_surrender_and_a_handed_on_seat_count_as_games_left(club, ann, bob, cat):
    game, dan = await club.game(TRIO), await club.player("Dan")
    await bob.post(f"{game}/substitute")
    await dan.post(f"{game}/join")
    await cat.post(f"{game}/surrender")
    assert [(await reliability(club, one))[1] for one in (ann, bob, cat, dan)] == [0, 1, 1, 0]


async def test_erasure_leaves_no_entry_page_or_missed_deadline(club, ann, bob):
    await club.game(options=FACE_OFF, clock={"limit": "P1D", "on_timeout": "skip"})
    await bob.json("PATCH", "/me", {"seat_offers": True})
    await club.wait(hours=25)
    await club.admin.json("DELETE", f"/admin/players/{bob.id}")
    assert await names(ann) == ["Ann"]
    await club.admin.get(f"/players/{bob.id}", 404)
    assert not (await club.admin.get(f"/admin/players/{bob.id}"))["seat_offers"]
    assert await stored.deadlines_missed(club.server.db, bob.id) == 0
    assert await stored.deadlines_missed(club.server.db, ann.id) == 1
