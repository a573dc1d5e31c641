from datetime import timedelta

from tests.harness.club import TRIO, statuses


async def test_a_declined_seat_is_given_to_somebody_else(club, ann, bob, cat):
    game = await club.lobby()
    await club.mail()
    assert statuses(await bob.post(f"{game}/decline")) == ["joined", "declined"]
    assert [(m.to, m.subject) for m in await club.mail()] == [(ann.email, "[Test] Bob declined")]
    await ann.post(f"{game}/replace", {"seat": "Bob", "email": cat.email})
    await bob.post(f"{game}/join", None, 404)
    assert (await cat.post(f"{game}/join"))["status"] == "playing"
    await cat.post(f"{game}/decline", None, 409)


async def test_a_host_who_gives_their_seat_away_in_the_lobby_stays_the_host(club, ann, cat):
    game = await club.lobby()
    now = await ann.post(f"{game}/replace", {"seat": "Ann", "email": cat.email})
    assert (now["you"], now["hosting"]) == (None, True)


async def test_a_cancelled_lobby_tells_only_those_who_had_joined(club, ann, bob, cat):
    game = await club.lobby(TRIO)
    await club.mail()
    await bob.post(f"{game}/join")
    await bob.post(f"{game}/cancel", None, 403)
    ended = await ann.post(f"{game}/cancel")
    assert (ended["status"], ended["reason"]) == ("finished", "cancelled")
    assert [mail.to for mail in await club.mail()] == [bob.email]
    await cat.post(f"{game}/join", None, 409)
    await ann.get(f"{game}/record", 409)
    await ann.get(f"{game}/view", 409)


async def test_a_game_starts_without_somebody_who_never_answered(club, ann, bob, cat):
    game = await club.lobby(TRIO)
    await ann.post(f"{game}/start", None, 422)
    await cat.post(f"{game}/join")
    for player in (bob, cat):
        fresh = await club.admin.post(f"/admin/players/{player.id}/token")
        player.token = fresh["token"]
    await cat.post(f"{game}/start", None, 403)
    started = await ann.post(f"{game}/start")
    assert started["waiting_for"] == ["Ann", "Cat"]
    owners = [one["owner"] for one in (await cat.get(f"{game}/view"))["territories"]]
    assert owners.count("Cat") == started["options"]["starts"]
    assert await club.log(game) == [
        "The admin issued a token for Cat's player.",
        "Ann started the game without those who hadn't joined.",
    ]
    await bob.post(f"{game}/join", None, 404)
    assert await club.mail("Bob") == []


async def test_a_custom_start_that_needs_the_absentee_keeps_the_lobby_as_it_was(club, ann, cat):
    homes = zip(("Alaska", "Kamchatka", "Alberta"), TRIO, strict=True)
    position = [{"territory": home, "owner": name, "armies": 3} for home, name in homes]
    game = await club.lobby(TRIO, options={"position": position})
    await cat.post(f"{game}/join")
    assert "'Bob'" in (await ann.post(f"{game}/start", None, 422))["detail"]
    assert statuses(await ann.get(game)) == ["joined", "invited", "joined"]


async def test_any_member_may_take_an_open_seat(club, bob, cat):
    game = await club.lobby(["Ann", {"name": "Red", "open": True}, {"name": "Blue", "open": True}])
    assert len((await bob.get("/games", open=True))["items"]) == 1
    await bob.post(f"{game}/join", {"seat": "Ann"}, 409)
    for _ in range(2):
        assert (await bob.post(f"{game}/join", {"seat": "blue"}))["you"] == "Blue"
    assert (await cat.post(f"{game}/join"))["status"] == "playing"
    assert (await bob.get("/games", open=True))["items"] == []


async def test_a_seat_plays_on_until_a_substitute_takes_it_with_a_full_clock(club, bob, cat, toy):
    game = await toy(clock={"limit": "P1D", "on_timeout": "boot"})
    await bob.post(f"{game}/substitute")
    await bob.json("DELETE", f"{game}/substitute")
    await cat.post(f"{game}/join", None, 404)
    await bob.post(f"{game}/substitute")
    await bob.get(f"{game}/view")
    await club.wait(hours=23)
    assert (await cat.post(f"{game}/join"))["you"] == "Bob"
    assert await club.time_left(game) == timedelta(days=1)
    await bob.get(game, 404)
    assert (await club.log(game))[-1] == "Bob took over this seat as a substitute."


async def test_who_has_left_a_game_cannot_take_a_vacant_seat_in_it(club, ann, bob, cat, toy):
    game, dan = await toy(), await club.player("Dan")
    await bob.post(f"{game}/substitute")
    await cat.post(f"{game}/join")
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": dan.email})
    await ann.post(f"{game}/substitute")
    for former in (bob, cat):
        await former.post(f"{game}/join", None, 403)


async def test_a_substitutes_webhook_hears_that_it_is_their_turn(club, cat, toy):
    game = await toy()
    await cat.post("/me/webhooks", {"url": "https://hooks.club.test/cat"})
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": cat.email})
    assert {item["kind"] for item in (await cat.get("/me/outbox"))["items"]} == {
        "turn",
        "your_turn",
    }
