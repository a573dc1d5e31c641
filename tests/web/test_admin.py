from tests.harness.club import FACE_OFF
from tests.harness.post import act
from tests.web.surfer import Surfer
from turnpost.mail.transport import open_transport
from turnpost.service.common import alerts
from turnpost.service.inbox import receive
from turnpost.service.outbox import send_mail
from turnpost.store import players


async def fill_maildir(club):
    while await send_mail.send_next(club.server, open_transport(club.server.settings)):
        pass


async def log_of(player, game):
    return [line["text"] for line in (await player.get(f"{game}/log"))["items"]]


async def test_a_player_is_kept_out_of_every_admin_page(club, ann, surfer):
    game = await club.game()
    await surfer.sign_in(ann)
    _, fields = (await surfer.get("/settings")).form("Sign out")
    for path in ("", "/games", game, "/players", f"/players/{ann.id}", "/outbox", "/maildir"):
        await surfer.get(f"/admin{path}", 403)
    await surfer.get("/admin/set-aside", 403)
    for deed in ("download", "retry", "delete"):
        await surfer.request("POST", f"/admin/set-aside/1/{deed}", 403, data=fields)
    for path in (f"{game}/inspect", f"{game}/acts", "/outbox/1/resend", "/maildir/x", "/release"):
        await surfer.request("POST", f"/admin{path}", 403, data=fields)


async def test_an_alert_is_shown_and_dismissed(club, admin):
    async with club.server.db.write() as connection:
        await alerts.raise_once(club.server, connection, "mail", "The <login> failed.")
    page = await admin.get("/admin")
    assert "The <login> failed." in page.words()
    assert "no alerts" in (await page.press("Dismiss")).words()


async def test_the_admin_steps_into_a_game_and_a_look_is_logged(club, ann, admin):
    game = await club.game(options=FACE_OFF)
    assert game in (await admin.get("/admin/games?only=playing")).html
    assert game not in (await admin.get("/admin/games?only=lobby")).html
    page = stale = await admin.get(f"/admin{game}")
    assert await log_of(ann, game) == [] and "Kamchatka" not in (await admin.get(game)).html

    page = await page.press("Go on without the missing seats")
    await stale.press("Go on without the missing seats", status=409)
    page = await page.press("Change the clock", {"clock": "limit", "clock.amount": "2"})
    page = await page.press("Rewind", {"to_turn": "1"})
    page = await page.press("Hand a seat to a bot", {"seat": "Bob"})
    assert "Hidden state" in (await page.press("Look at the hidden state")).words()
    assert await log_of(ann, game) == [
        "The admin looked at the hidden state of turn 1.",
        "The admin handed Bob's seat to a bot.",
        "The admin rewound the game to turn 1.",
        "The admin changed the clock: 2 days for each move; a late seat is waited for.",
        "The admin went on with turn 1 without the missing seats.",
    ]
    await page.press("Delete the game")
    await ann.get(game, 404)


async def test_a_player_is_added_found_disabled_and_erased(club, admin):
    page = await admin.get("/admin/players")
    token = (await page.press("Add", {"name": "Eve", "email": "eve@club.test"})).words(".secret")
    await page.press("Add", {"name": "Eve", "email": "eve@club.test"}, 409)
    bearer = {"Authorization": f"Bearer {token}"}
    await admin.get("/api/v1/me", headers=bearer)
    [found] = (await admin.get("/admin/players?search=EVE@club")).tree.css("tbody a")
    page = await (await admin.get(found.attrs["href"])).press("Disable")
    await admin.get("/api/v1/me", 401, headers=bearer)
    assert "eve@club.test" not in (await page.press("Erase their personal data")).html


async def test_reading_a_seats_mail_is_logged_and_listing_it_is_not(club, ann, admin):
    game = await club.lobby()
    await fill_maildir(club)
    page = await admin.get("/admin/maildir")
    assert "/play/" not in page.html and await log_of(ann, game) == []
    page = await page.press("Read")
    assert await log_of(ann, game) == ["The admin read a mail that was meant for Bob."]
    assert (await Surfer(club).follow(page.tree.css_first("pre a").attrs["href"])).path == game


async def test_a_sign_in_mail_is_logged_in_every_game_even_once_it_is_resent(club, ann, bob, admin):
    games = [await club.game(), await club.game()]
    await club.mail()
    await bob.post("/sign-in", {"email": bob.email})
    await fill_maildir(club)
    await (await admin.get("/admin/maildir")).press("Read")
    await (await admin.get("/admin/outbox")).press("Resend")
    await (await admin.get("/admin/maildir")).press("Read")
    for game in games:
        assert await log_of(ann, game) == ["The admin read a mail that was meant for Bob."] * 2


async def test_mail_that_was_set_aside_is_listed_downloaded_retried_and_deleted(club, admin):
    unreadable = b"\x00\xff"
    await receive.store_message(club.server, unreadable)
    await act(club)
    [item] = (await club.admin.get("/admin/mail/inbox", state="set_aside"))["items"]
    page = await admin.get("/admin/set-aside")
    assert item["outcome"].lower() in page.words().lower()
    action, fields = page.form("Download")
    assert (await admin.http.post(action, data=fields)).content == unreadable

    assert "Nothing is set aside" in (await page.press("Try again")).words()
    await act(club)
    await (await admin.get("/admin/set-aside")).press("Delete")
    assert (await club.admin.get("/admin/mail/inbox"))["items"] == []


async def test_each_count_and_alert_leads_to_its_rows(club, ann, bob, admin):
    late = await club.game(name="Late", clock={"limit": "P1D"})
    await club.wait(days=9)
    await club.admin.post(f"/admin{await club.game(name='Held')}/pause")
    await club.lobby(name="Asked")
    async with club.server.db.write() as connection:
        await players.change(connection, bob.id, mail_problem="no such mailbox")
        for subject in (f"address {bob.id}", f"game {late.removeprefix('/games/')}"):
            await alerts.raise_once(club.server, connection, subject, "Trouble.")
    status = await admin.get("/admin")
    for figure in status.tree.css(".figures a"):
        rows = (await admin.get(figure.attrs["href"])).tree.css("tbody a, .lines .spread")
        count, *name = figure.text().split()
        # The admin's own player is listed too, but has no address.
        assert len(rows) == int(count) + (name == ["Players"]), name
    shown = [await admin.get(link.attrs["href"]) for link in status.tree.css(".notice a")]
    assert [page.words("h1") for page in shown] == ["Bob", "Late"]

    rows = (await admin.get("/admin/games")).words("tbody tr:first-child")
    assert rows.startswith("Late Conquest, turn 1 9 days Playing Ann, Bob")
    assert (await admin.get("/admin/games?search=+hELD%00")).words("tbody a") == "Held"
