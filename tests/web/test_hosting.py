from tests.harness.club import FACE_OFF
from tests.web.surfer import Surfer


async def test_my_games_that_wait_come_first_with_deadlines_in_my_zone(club, ann, surfer):
    await ann.json("PATCH", "/me", {"time_zone": "Asia/Tokyo"})
    await club.game(name="Soon", clock={"limit": "PT5H"})
    await club.game(name="Later", clock={"limit": "P9D"})
    await ann.send(await club.game(name="Played", options=FACE_OFF), 1, "deploy 5 Alaska")
    await club.lobby(("Bob", "Ann"), name="Asked")
    page = await surfer.sign_in(ann)
    assert page.words("#shelves h2, #shelves h3") == (
        "Waiting for you Soon Later Invitations Asked Under way Played"
    )
    assert "Due in 5 hours: Tue 5 Mar, 02:00 JST" in page.words()


async def test_an_open_seat_is_taken_from_the_list(club, ann, bob, surfer):
    game = await club.lobby(("Ann", {"name": "Guest", "open": True}))
    assert (await (await surfer.sign_in(bob)).press("Join as Guest")).path == game
    assert (await bob.get(game))["you"] == "Guest"


async def test_the_lobby_is_declined_refilled_and_started_without_absentees(club, ann, surfer):
    game = await club.lobby(("Ann", "Bob", "Cy"))
    cys = Surfer(club)
    await cys.sign_in(club.players["Cy"])
    assert "You have declined" in (await (await cys.get(game)).press("Decline")).words()

    dee = await club.player("Dee")
    await surfer.sign_in(ann)
    page = await surfer.get(game)
    assert "takes 2 to 40 seats" in (await page.press("Start without them", status=422)).words()
    await page.press("Give a seat to another player", {"seat": "Cy", "email": dee.email})
    await dee.post(f"{game}/join")
    await page.press("Start without them")
    assert (await dee.get(game))["waiting_for"] == ["Ann", "Cy"]


async def test_the_host_pauses_and_extends_alone_and_the_log_says_so(club, ann, surfer):
    game = await club.game(clock={"limit": "P1D"})
    await surfer.sign_in(ann)
    page = await (await surfer.get(game)).press("Pause")
    page = await page.press("Resume")
    page = await page.press("Extend the deadline", {"amount": "3", "unit": "hours"})
    assert (await ann.get(game))["deadline"] == "2030-03-05T15:00:00Z"
    assert "Ann extended turn 1 by 3 hours" in page.words("#log")


async def test_a_proposal_is_made_and_agreed_to_and_the_record_is_offered(club, ann, surfer):
    game = await club.game()
    await (await surfer.take_seat("Bob")).press("Propose it", {"winners": "Bob"}, within="#act-end")
    anns = Surfer(club)
    await anns.sign_in(ann)
    page = await anns.get(game)
    assert "Bob proposes to end the game, with Bob winning" in page.words()
    assert "Bob won" in (await page.press("Agree")).words(".result")
    record = (await surfer.get(f"{game}/record")).answer.json()
    assert record == await ann.get(f"{game}/record")


async def test_a_team_message_is_shown_to_the_team_alone(club, bob, surfer):
    seats = [
        {"name": "Ann", "team": "x"},
        {"name": "Cy", "team": "x"},
        {"name": "Bob", "team": "y"},
    ]
    game = await club.game(seats)
    page = await surfer.take_seat("Ann")
    await page.press("Send", {"text": "Flank him", "to": "team"})
    assert "Flank him" in (await page.press("Send", {"text": "Peace?"})).words("#talk")
    await surfer.sign_in(bob)
    for path in (game, f"{game}/older/messages"):
        seen = (await surfer.get(path)).html
        assert "Peace?" in seen and "Flank him" not in seen


async def test_a_private_message_needs_a_reader_and_the_hosts_leave(club, ann, cat, surfer):
    game = await club.game(["Ann", "Bob", "Cat"])
    await surfer.sign_in(ann)
    action, fields = (await surfer.get(game)).form("Send in private")
    refused = await surfer.request("POST", action, 422, data=fields | {"text": "Psst"})
    assert refused.words("#private-message") == "Psst"
    page = await surfer.request("POST", action, data=fields | {"text": "Psst", "to": ["Bob"]})
    assert "in private to Bob" in page.words("#talk")
    assert (await cat.get(f"{game}/messages"))["items"] == []
    assert "Send in private" not in (await page.press("Turn private messages off")).buttons
    await surfer.request("POST", action, 403, data=fields | {"text": "Psst", "to": ["Bob"]})


async def test_a_seat_asks_for_a_substitute_keeps_its_place_and_surrenders(club, ann, bob, surfer):
    game = await club.game()
    await surfer.sign_in(bob)
    page = await (await surfer.get(game)).press("Offer my seat")
    assert (await ann.get(game))["seats"][1]["vacant"]
    page = await page.press("Withdraw the offer")
    assert not (await ann.get(game))["seats"][1]["vacant"]
    await page.press("Surrender")
    assert (await ann.get(game))["winners"] == ["Ann"]


async def test_what_happened_leaves_out_routine_events(club, ann, surfer):
    game = await club.game(rules="regimes")
    await ann.post(f"{game}/begin")
    await surfer.sign_in(ann)
    news = (await surfer.get(game)).words("#news")
    assert "produced" in news and "reset penalties" not in news
