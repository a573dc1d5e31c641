import re

import pytest

from tests.harness.club import FACE_OFF
from tests.harness.cups import CLOCK
from tests.web.surfer import Surfer, link
from turnpost.http import cookies

# Well-formed, by the last word of their route, so that only the token can be what is refused.
BODIES = {
    "games": {"name": "Mine", "rules": "battle", "seats": [{"name": "Bob", "me": True}]},
    "orders": {"orders": []},
    "forecast": {"orders": []},
    "messages": {"text": "Hello"},
    "mail": {"mail": "none"},
    "private-messages": {"allowed": False},
    "extend": {"step": 1, "by": "PT1H"},
    "proposals": {"act": "pause"},
    "human": {"seat": "Bob"},
    "replace": {"seat": "Bob", "email": "new@club.test"},
    "vacation": {"days": 1},
    "address": {"email": "new@club.test"},
    "confirm": {"code": "unknown"},
    "webhooks": {"url": "https://hooks.club.test/turns"},
}


async def test_an_invitation_shows_the_settings_and_only_its_button_joins(club, ann, surfer):
    game = await club.lobby(options=FACE_OFF | {"fog": "dense"})
    url = link(await club.mail("Bob"))
    await Surfer(club).get(url)
    page = await surfer.get(url)
    assert page.buttons == ["Join", "Decline"]
    assert "Fog dense" in page.words() and "Kamchatka" not in page.html
    assert (await ann.get(game))["status"] == "lobby"

    page = await page.press("Join")
    assert page.path == game and "Kamchatka: 10 armies" in page.words()


async def test_a_used_link_leads_its_browser_on_and_offers_others_a_fresh_one(club, surfer):
    game = await club.game()
    url = link(await club.mail("Bob"))
    await surfer.follow(url)
    assert (await surfer.get(url)).path == game

    forwarded = Surfer(club)
    await (await forwarded.get(url)).press("Mail me a fresh link")
    await forwarded.get(game, 401)
    assert (await Surfer(club).take_seat("Bob")).path == game


async def test_an_old_link_offers_a_fresh_one_and_an_unknown_one_is_a_page(club, surfer):
    await club.game()
    url = link(await club.mail("Bob"))
    await club.wait(days=31)
    assert (await surfer.get(url)).buttons == ["Mail me a fresh link"]
    assert "link is unknown" in (await surfer.get("/play/nosuchcode", 404)).words()


async def test_a_link_opens_its_own_game_and_nothing_else_of_the_player(club, bob, surfer):
    other, game = await club.game(), await club.game()
    await surfer.take_seat("Bob")
    as_bob = {"Turnpost-Player": bob.id}
    await surfer.get(f"/api/v1{game}/view", headers=as_bob)
    for path in (other, "/settings", "/new", "/admin", f"/api/v1{other}", "/api/v1/me"):
        await surfer.get(path, 401, headers=as_bob)


async def test_a_seats_cookie_used_as_a_token_reaches_nothing_outside_its_game(club, bob, surfer):
    other, _ = await club.game(), await club.game()
    await surfer.take_seat("Bob")
    [token] = [value for name, value in surfer.http.cookies.items() if "-seat-" in name]
    paths = (await surfer.get("/openapi.json")).answer.json()["paths"]
    queries, reached = {"save": "?filename=turn.sav", "ratings": "?pool=conquest"}, []
    cup = {"name": "Cup", "format": "knockout", "game": {"rules": "conquest", "clock": CLOCK}}
    for path, methods in paths.items():
        name = path.rpartition("/")[2]
        url = re.sub(r"\{\w+\}", "1", path.replace("/games/{id}", other)) + queries.get(name, "")
        body = {**BODIES, "competitions": cup}.get(name, {})
        for method in [verb for verb, about in methods.items() if about.get("security")]:
            bearer = {"Authorization": f"Bearer {token}"}
            answer = await surfer.http.request(method, url, headers=bearer, json=body)
            if answer.status_code not in ((401,) if "/inbound/" in path else (403, 404)):
                reached.append((method, path, answer.status_code))
    assert reached == [("get", "/api/v1/rules", 200), ("get", "/api/v1/judges", 200)]


async def test_one_browser_holds_several_seats_and_an_account(club, ann, surfer):
    await surfer.sign_in(ann)
    first = await club.game(("Bob", "Cy"), name="First")
    await surfer.take_seat("Bob")
    second = await club.game(("Cat", "Dan"), name="Second")
    await surfer.take_seat("Dan")
    assert {"First", "Second"} <= set((await surfer.get("/")).words().split())

    await (await surfer.get(second)).press("Forget it in this browser")
    await surfer.get(second, 404)
    assert "You are Bob" in (await surfer.get(first)).words()


async def test_a_page_never_acts_for_a_player_who_signed_in_later(club, ann, bob, surfer):
    game = await club.game(options=FACE_OFF)
    anns = await surfer.take_seat("Ann")
    await surfer.sign_in(bob)
    refused = await anns.press("Commit", {"orders": "deploy 5 Alaska"}, 401)
    assert refused.words("textarea") == "deploy 5 Alaska"
    await surfer.get(f"/api/v1{game}/view", 401, headers={"Turnpost-Player": ann.id})


async def test_the_oldest_seat_gives_way_so_that_cookies_stay_few(club, surfer, monkeypatch):
    monkeypatch.setattr(cookies, "MAX_SEATS", 2)
    games = []
    for _ in range(3):
        games.append(await club.lobby())
        await surfer.take_seat("Bob")
    for game, status in zip(games, (401, 200, 200), strict=True):
        await surfer.get(game, status)


@pytest.mark.settings(public_url="https://club.test")
async def test_cookies_are_kept_from_scripts_other_sites_and_plain_http(club, surfer):
    await club.game()
    page = await surfer.get(link(await club.mail("Bob")))
    opened = (await page.press("Open the game")).answer.history[0]
    for cookie in (page.answer.headers["set-cookie"], opened.headers["set-cookie"]):
        assert cookie.startswith("__Host-")
        assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(cookie.split("; "))


async def test_a_typed_code_signs_in_once_and_signing_out_revokes_it(club, ann, surfer):
    sent = await (await surfer.get("/sign-in")).press("Mail me a link", {"email": ann.email})
    code = link(await club.mail("Ann"), "sign-in").rpartition("/")[2]
    assert "wrong, used or too old" in (await sent.press("Sign in", {"code": "x"}, 401)).words()
    assert "My games" in (await sent.press("Sign in", {"code": code.upper()})).words()

    token = surfer.http.cookies["turnpost-account"]
    await (await surfer.get("/settings")).press("Sign out")
    await surfer.get("/settings", 401)
    await surfer.get("/api/v1/me", 401, headers={"Authorization": f"Bearer {token}"})


async def test_a_mail_provider_unsubscribes_with_a_bare_post(club, bob, surfer):
    await club.game()
    url = (await club.mail("Bob"))[-1].message["List-Unsubscribe"].strip("<>")
    await surfer.get(url)
    assert not (await bob.get("/me"))["unsubscribed"]
    await Surfer(club).request("POST", url, data={"List-Unsubscribe": "One-Click"})
    assert (await bob.get("/me"))["unsubscribed"]
