from tests.harness.club import FACE_OFF
from tests.web.surfer import link

CELLS = "Name\tEmail\tTime zone\r\n<b>Dan</b>\tdan@club.test\tBerlin\r\n\teve@club.test\t\r\n"


async def test_pasted_cells_are_checked_and_imported_and_the_welcome_lets_in(club, admin, surfer):
    page = await admin.get("/admin/import")
    page = await page.press("Check the list", {"cells": "\r\n" + CELLS + "Fay\tfay"}, 422)
    assert page.words("#problems").startswith("Line 5: 'fay' isn't a mail address")
    assert "Line 5" in (await page.press("Import", status=422)).words("#problems")
    page = await page.press("Check the list", {"cells": CELLS})
    assert "<b>Dan</b> dan@club.test Europe/Berlin No name eve@club.test" in page.words("table")
    assert await club.mail() == []
    assert "2 members added" in (await page.press("Import")).words("#outcome")
    home = await surfer.follow(link(await club.mail("Dan"), "sign-in"))
    assert home.words("h1") == "My games"
    assert (await surfer.get("/players")).words(".members") == "<b>Dan</b> You Admin"


async def test_a_checked_file_is_imported_without_being_chosen_again(club, admin):
    saved = {"file": ("club.csv", CELLS.encode("utf-16"))}
    page = await admin.get("/admin/import")
    page = await page.press("Check the list", {"welcome": ""}, files=saved)
    assert (await page.press("Import")).words("#outcome") == "2 members added."
    assert await club.mail() == []


async def test_saving_a_time_zone_makes_no_name_of_an_address(club, admin, surfer):
    await (await admin.get("/admin/import")).press("Import", {"cells": "eve@club.test"})
    [eve] = (await club.admin.get("/admin/players", search="eve"))["items"]
    await (await admin.get(f"/admin/players/{eve['id']}")).press(
        "Save", {"time_zone": "Asia/Tokyo"}
    )
    await surfer.follow(link(await club.mail("Eve"), "sign-in"))
    assert (await (await surfer.get("/settings")).press("Save")).value("time_zone") == "Asia/Tokyo"
    assert (await admin.get("/players")).words(".members a") == "Admin"
    form = await surfer.get("/new/conquest")
    assert (form.value("name"), form.value("seats.0.name")) == ("Conquest game", "")


async def test_a_host_invites_by_name_and_tells_namesakes_apart(club, surfer, ann, bob, cat):
    dan = await club.player("Dan")
    await dan.json("PATCH", "/me", {"name": "Cat"})
    await surfer.sign_in(ann)
    form, guest = await surfer.get("/new/conquest"), {"seats.1.holder": "email"}
    offered = [one.attrs["value"] for one in form.tree.css("#members option")]
    assert offered == ["Ann", "Bob", f"Cat (#{cat.id})", f"Cat (#{dan.id})"]
    refused = await form.press("Create the game", {**guest, "seats.1.email": "cat"}, 422)
    assert "could be" in refused.words("#problems")
    lobby = await form.press("Create the game", {**guest, "seats.1.email": " bob"})
    assert "once Bob has joined" in lobby.words()
    assert len(await club.mail("Bob")) == 1
    swap = {"seat": "Bob", "email": offered[3]}
    lobby = await lobby.press("Give a seat to another player", swap)
    assert [mail.to for mail in await club.mail()] == [dan.email]
    assert "@club.test" not in form.html + refused.html + lobby.html


async def test_a_mailed_link_opens_no_directory(club, surfer, ann, bob, cat):
    game = await club.game()
    page = await surfer.take_seat("Ann")
    assert "Cat" not in page.html
    await surfer.get("/players", 401)
    await surfer.get(f"/players/{cat.id}", 401)
    assert page.path == game


async def test_a_member_hears_of_a_seat_and_takes_it_from_the_mails_page(club, surfer, bob, cat):
    game = await club.game(options=FACE_OFF)
    await surfer.sign_in(cat)
    choices = {"seat_offers": "on", "listed": ""}
    await (await surfer.get("/settings")).press("Save my choices", choices)
    assert "you stay out of it" in (await surfer.get("/players")).words()
    offer = game.replace("games", "seats")
    assert "Test" not in (await surfer.get(offer)).words()
    await bob.post(f"{game}/substitute")
    page = await surfer.get(link(await club.mail("Cat"), "seats"))
    assert "Kamchatka" not in page.html
    assert (await page.press("Join as Bob")).path == (await surfer.get(offer)).path == game


async def test_a_members_page_has_their_rating_and_only_their_public_games(club, surfer, bob, cat):
    for name, public in ("Open final", True), ("Secret match", False):
        await bob.post(f"{await club.game(name=name, rated=True, public=public)}/surrender")
    await club.game(name="Still going", public=True)
    await surfer.sign_in(cat)
    page = await surfer.get(f"/players/{bob.id}")
    assert "after 2 games, provisional" in page.words(".rating-graph")
    assert page.words(".games h3") == "Open final"
    assert "Games left early 2" in page.words()
    found = await cat.get(f"/players/{bob.id}")
    assert [game["name"] for game in found["games"]] == ["Open final"]
    assert [(one["pool"], one["games"]) for one in found["ratings"]] == [("conquest", 2)]
    assert "@" not in str(found) + page.words()
