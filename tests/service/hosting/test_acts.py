from datetime import timedelta

from tests.harness.club import TRIO, Caller, statuses
from tests.harness.toy import bids
from turnpost.service.players import authentication

DAY = timedelta(days=1)
SKIPPING = {"limit": "P1D", "on_timeout": "skip"}


async def omen(player, game, step):
    return (await player.get(f"{game}/steps/{step}/report"))["events"][-1]["data"]["roll"]


async def test_a_paused_game_takes_orders_and_resolves_nothing(club, ann, bob, toy):
    game = await toy(clock=SKIPPING)
    for _ in range(2):
        assert (await club.admin.post(f"/admin{game}/pause"))["status"] == "paused"
    await ann.send(game, 1, "pass")
    await bob.send(game, 1, "pass")
    await club.wait(days=9)
    await club.admin.post(f"/admin{game}/force", {"step": 1}, 409)
    assert await club.step(game) == 1
    assert (await club.admin.post(f"/admin{game}/resume"))["step"] == 2
    assert await club.log(game) == ["The admin paused the game.", "The admin resumed the game."]


async def test_a_resumed_game_goes_on_with_the_time_that_was_left(club, ann, toy):
    game = await toy(clock=SKIPPING)
    await club.wait(hours=20)
    await ann.post(f"{game}/pause")
    await club.wait(days=6)
    await ann.post(f"{game}/extend", {"step": 1, "by": "PT1H"})
    await ann.post(f"{game}/resume")
    assert await club.time_left(game) == timedelta(hours=5)


async def test_an_extension_moves_the_open_step_and_tells_those_who_are_awaited(club, ann, toy):
    game, unclocked = await toy(clock=SKIPPING), await toy()
    await ann.send(game, 1, "pass")
    await club.admin.post(f"/admin{game}/extend", {"step": 1, "by": "PT12H"})
    [mail] = await club.mail()
    assert "Your deadline: Wed 6 Mar 2030, 00:00 (UTC)" in mail.text
    await club.admin.post(f"/admin{game}/extend", {"step": 2, "by": "PT1H"}, 409)
    await club.admin.post(f"/admin{unclocked}/extend", {"step": 1, "by": "PT1H"}, 409)
    await club.wait(hours=35)
    assert await club.step(game) == 1


async def test_a_new_clock_starts_the_open_step_afresh(club, toy):
    game = await toy()
    await club.wait(days=2)
    await club.admin.post(f"/admin{game}/clock", {"clock": SKIPPING})
    assert await club.time_left(game) == DAY
    assert (await club.admin.post(f"/admin{game}/clock", {"clock": None}))["deadline"] is None
    await club.wait(days=2)
    assert await club.step(game) == 1


async def test_a_forced_step_resolves_without_the_missing_seats(club, ann, bob, toy):
    game = await toy()
    await ann.send(game, 1, "bid 1")
    assert (await club.admin.post(f"/admin{game}/force", {"step": 1}))["step"] == 2
    assert (await bids(ann, game, 1), await bids(bob, game, 1)) == ({"Ann": 1}, {})
    await club.admin.post(f"/admin{game}/force", {"step": 1}, 409)


async def test_a_rewind_deletes_nothing_rolls_fresh_dice_and_tells_everyone(
    club, ann, bob, cat, toy
):
    game = await toy(TRIO, SKIPPING)
    start = await ann.get(f"{game}/view")
    for player in (ann, bob, cat):
        await player.send(game, 1, "bid 5")
    await cat.post(f"{game}/surrender")
    await club.mail()
    await ann.send(game, 2, "bid 1")
    await club.wait(hours=3)
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 3}, 409)

    rewound = await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    assert (rewound["step"], rewound["turn"], rewound["waiting_for"]) == (3, 1, list(TRIO))
    assert (await ann.get(f"{game}/view"), await club.time_left(game)) == (start, DAY)
    assert ["rewound to turn 1" in mail.text for mail in await club.mail()] == [True] * 3
    for stale in (1, 2):
        await bob.send(game, stale, "bid 9", 409)
    for player in (ann, bob, cat):
        await player.send(game, 3, "bid 5")
    assert await omen(ann, game, 1) != await omen(ann, game, 3)

    await club.admin.post(f"/admin{game}/end")
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1}, 409)


async def test_a_replaced_player_is_shut_out_with_links_and_queued_mail(club, ann, bob, cat, toy):
    game = await club.game(rules="toy", clock=SKIPPING)
    opened, unopened = [mail.link_secret for mail in await club.mail("Bob")]
    browser = Caller(club.http, (await authentication.open_link(club.server, opened))[1])
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    await club.wait(hours=23)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": ann.email}, 409)
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bbo", "email": cat.email}, 422)

    await club.admin.post(f"/admin{game}/replace", {"seat": "bob", "email": cat.email})
    await bob.get(f"{game}/view", 404)
    await browser.get(f"{game}/view", 401)
    assert await authentication.open_link(club.server, unopened) is None
    mails = await club.mail()
    assert [list(m.files) for m in mails if m.to == cat.email] == [["Test-Bob-turn-2.json"]]
    assert [m.subject for m in mails if m.to == bob.email] == ["[Test] You were replaced"]
    assert await club.time_left(game) == DAY
    await cat.send(game, 2, "pass")


async def test_a_replaced_host_is_shut_out_too(club, ann, cat, toy):
    game = await toy()
    await club.admin.post(f"/admin{game}/replace", {"seat": "Ann", "email": cat.email})
    await ann.get(game, 404)
    await ann.post(f"{game}/pause", None, 404)
    assert (await ann.get("/games"))["items"] == []


async def test_a_seat_goes_to_a_bot_and_its_player_takes_it_back(club, ann, bob, toy):
    game = await toy(clock=SKIPPING)
    await ann.send(game, 1, "pass")
    assert (await club.admin.post(f"/admin{game}/bot", {"seat": "Bob"}))["step"] == 2
    await bob.send(game, 2, "pass", 409)
    await ann.post(f"{game}/human", {"seat": "Bob"}, 403)
    await club.wait(hours=20)
    assert (await bob.post(f"{game}/human", {"seat": "Bob"}))["waiting_for"] == ["Ann", "Bob"]
    assert await club.time_left(game) == DAY


async def test_the_admin_boots_ends_and_deletes(club, ann, bob, toy):
    game = await toy(TRIO)
    await ann.send(game, 1, "bid 1")
    await bob.send(game, 1, "bid 2")
    booted = await club.admin.post(f"/admin{game}/boot", {"seat": "Cat"})
    assert (booted["step"], statuses(booted)[2]) == (2, "booted")
    await club.admin.post(f"/admin{game}/boot", {"seat": "Cat"}, 409)
    ended = await club.admin.post(f"/admin{game}/end", {"winners": ["bob"]})
    assert (ended["winners"], ended["reason"]) == (["Bob"], "admin")
    assert await bids(ann, game, 1) == {"Ann": 1, "Bob": 2}
    await club.admin.post(f"/admin{game}/pause", None, 409)

    await club.admin.json("DELETE", f"/admin{game}", None, 204)
    await ann.get(game, 404)
    assert await club.mail() == []


async def test_only_a_host_who_is_still_playing_may_pause(club, ann, bob, toy):
    game = await toy(TRIO)
    await bob.post(f"{game}/pause", None, 403)
    await ann.post(f"{game}/replace", {"seat": "Bob", "email": "friend@club.test"}, 403)
    await ann.post(f"{game}/surrender")
    await ann.post(f"{game}/pause", None, 403)


async def test_every_look_at_hidden_state_is_in_the_log_that_seats_read(club, ann, bob, toy):
    game = await toy()
    await bob.send(game, 1, "bid 2")
    assert "state" not in await club.admin.get(f"/admin{game}")
    await club.admin.get(f"{game}/view", 404)
    assert await club.log(game) == []

    seen = await club.admin.get(f"/admin{game}", hidden=True)
    assert seen["orders"] == {"Bob": {"orders": [{"type": "bid", "coins": 2}], "committed": True}}
    await club.admin.post(f"/admin/players/{bob.id}/token")
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": "spy@club.test"})
    first = await ann.get(f"{game}/log", limit=2)
    rest = await ann.get(f"{game}/log", cursor=first["next"])
    assert [line["act"] for line in first["items"] + rest["items"]] == [
        "address",
        "token",
        "inspect",
    ]


async def test_the_host_cannot_undo_the_admins_pause_alone(club, ann, bob, toy):
    game = await toy()
    await club.admin.post(f"/admin{game}/pause")
    await ann.post(f"{game}/pause")
    await ann.post(f"{game}/resume", None, 403)
    proposal = await ann.post(f"{game}/proposals", {"act": "resume"})
    await bob.post(f"{game}/proposals/{proposal['id']}/agree")
    assert (await ann.get(game))["status"] == "playing"
