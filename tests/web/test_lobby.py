from tests.harness.club import TRIO, statuses
from tests.web.surfer import Surfer, link

REPLACE = "Give a seat to another player"


def newcomer(seat_name):
    return "Ann", {"name": seat_name, "email": "dee.k@club.test"}


async def account(club):
    [found] = (await club.admin.get("/admin/players", email="dee.k@club.test"))["items"]
    return found["name"], found["named"]


async def test_an_invitation_is_declined_and_the_hosts_link_has_the_controls(club, ann, surfer):
    game = await club.lobby(TRIO)
    page = await (await Surfer(club).get(link(await club.mail("Bob")))).press("Decline")
    assert "You have declined" in page.words() and "Join" in page.buttons
    assert statuses(await ann.get(game)) == ["joined", "declined", "invited"]

    page = await surfer.take_seat("Ann")
    assert {"Start without them", "Cancel the game"} <= set(page.buttons)
    assert "Turn private messages on" in (await page.press("Turn private messages off")).buttons
    await page.press(REPLACE, {"seat": "Ann", "email": "eve@club.test"}, 403)
    page = await page.press(REPLACE, {"seat": "Bob", "email": "dee@club.test"})
    assert len(await club.mail("Dee")) == 1
    await club.players["Cat"].post(f"{game}/join")
    page = await page.press("Start without them")
    assert (await ann.get(game))["status"] == "playing"
    assert "Host's controls" not in page.words() and REPLACE not in page.buttons


async def test_a_host_without_a_seat_is_told_of_a_decline(club, ann, bob):
    seats = [{"name": "Bob", "email": bob.email}, {"name": "Bot", "bot": True}]
    made = await ann.post("/games", {"name": "Test", "rules": "conquest", "seats": seats})
    await bob.post(f"/games/{made['id']}/decline")
    [mail] = await club.mail("Ann")
    assert "Bob declined" in mail.subject and f"/games/{made['id']}" in mail.text


async def test_a_newcomer_is_asked_their_name_once_and_a_default_seat_takes_it(club, ann, surfer):
    game = await club.lobby(newcomer("Player 2"))
    assert await account(club) == ("dee.k", False)
    page = await surfer.get(link(await club.mail("dee.k")))
    page = await page.press("Join", {"name": "D\x07ee"}, 422)
    action, fields = page.form("Join")
    await page.press("Join", {"name": " Dee "})
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Dee"]
    await surfer.request("POST", action, data=fields | {"name": "Somebody else"})
    assert await account(club) == ("Dee", True)

    await club.lobby(newcomer("Player 2"))
    assert "Your name" not in (await surfer.get(link(await club.mail("dee.k")))).words()


async def test_a_seat_keeps_a_name_that_the_host_chose(club, ann, surfer):
    game = await club.lobby(newcomer("Red"))
    page = await (await surfer.get(link(await club.mail("dee.k")))).press("Decline")
    await page.press("Join", {"name": "Dee"})
    assert (await ann.get(game))["waiting_for"] == ["Ann", "Red"]
    assert await account(club) == ("Dee", True)


async def test_one_who_has_given_no_name_is_asked_when_they_sign_in(club, ann, surfer):
    await club.lobby(newcomer("Red"))
    await (await surfer.get("/sign-in")).press("Mail me a link", {"email": "dee.k@club.test"})
    page = await surfer.follow(link(await club.mail("dee.k"), "sign-in"))
    assert "What is your name?" not in (await page.press("Save", {"name": "Dee"})).words()
    assert await account(club) == ("Dee", True)
