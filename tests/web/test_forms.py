"""Every form keeps what was chosen, and a harmful one names its target and asks first."""

from tests.harness.club import TRIO, statuses

REPLACE = "Give a seat to another player"


async def test_a_refused_form_keeps_its_seat_and_so_shuts_out_the_right_player(club, ann, surfer):
    game = await club.lobby(TRIO)
    await surfer.sign_in(ann)
    page = await surfer.get(game)
    assert page.form(REPLACE)[1]["seat"] == ""
    page = await page.press(REPLACE, {"seat": "Cat", "email": "bob@club.test"}, 409)
    assert page.tree.css_first("#act-replace[open]")
    assert (page.value("seat"), page.value("email")) == ("Cat", "bob@club.test")

    question = await page.press(REPLACE, {"email": "dee@club.test"}, answer=None)
    assert "Cat's seat to dee@club.test" in question.words("h1")
    await club.players["Cat"].get(game)
    await question.press("Yes")
    await club.players["Cat"].get(game, 404)
    await club.players["Bob"].get(game)


async def test_no_gives_the_form_back_and_leaves_the_others_and_the_game_alone(club, admin):
    game = await club.game(TRIO)
    page = await admin.get(f"/admin{game}")
    question = await page.press("End the game", {"winners": ["Ann", "Cat"]}, answer=None)
    assert "Ann and Cat" in question.words("h1")
    page = await question.press("No, go back")
    assert page.form("End the game")[1]["winners"] == ["Ann", "Cat"] and not page.words("#problems")

    page = await page.press("Boot a seat", {"seat": "Bob"}, answer="No, go back")
    assert page.form("Boot a seat")[1]["seat"] == "Bob"
    assert page.form("Hand a seat to a bot")[1]["seat"] == ""
    assert statuses(await club.admin.get(game)) == ["joined"] * 3


async def test_lists_boxes_and_text_come_back_as_they_were_sent(club, ann, admin, surfer):
    game = await club.game()
    clock = {"clock": "schedule", "clock.mon": "", "clock.vacations": "no", "clock.notice": "<&"}
    page = await (await admin.get(f"/admin{game}")).press("Change the clock", clock, 422)
    assert clock.items() <= page.form("Change the clock")[1].items()
    assert "on" in page.value("clock.tue")

    await surfer.sign_in(ann)
    hook = {"url": "ftp://club.test", "form": "discord"}
    page = await (await surfer.get("/settings")).press("Add", hook, 422)
    assert hook.items() <= page.form("Add")[1].items()
    text = "\r\n</textarea>\r\n\x07 "
    page = await (await surfer.get(game)).press("Send", {"text": text}, 422)
    assert page.value("text") == text


async def test_cancelling_and_starting_without_somebody_ask_first(club, ann, surfer):
    game = await club.lobby(TRIO, name="Friday")
    await surfer.sign_in(ann)
    page = await surfer.get(game)
    question = await page.press("Start without them", answer=None)
    assert question.words("h1") == "Start Friday without Bob, Cat?"
    question = await page.press("Cancel the game", answer=None)
    assert question.words("h1") == "Cancel Friday?" and (await ann.get(game))["status"] == "lobby"
    assert "was cancelled" in (await question.press("Yes")).words()


async def test_agreeing_to_harm_and_offering_a_seat_ask_first(club, ann, bob, surfer):
    game = await club.game(name="Friday {1}")
    await bob.post(f"{game}/proposals", {"act": "end", "winners": ["Bob"]})
    await surfer.sign_in(ann)
    page = await surfer.get(game)
    for button, question in {
        "Agree": "Agree to end the game, with Bob winning?",
        "Offer my seat": "Offer Ann's seat in Friday {1}?",
        "Surrender": "Surrender as Ann in Friday {1}?",
    }.items():
        assert (await page.press(button, answer=None)).words("h1") == question
    assert (await ann.get(game))["status"] == "playing"


async def test_red_buttons_ask_and_no_two_forms_with_fields_share_a_name(club, ann, admin, surfer):
    game, lobby = await club.game(TRIO, clock={"limit": "P1D"}), await club.lobby()
    await surfer.sign_in(ann)
    pages = [await surfer.get(path) for path in (game, lobby, "/settings")]
    pages += [await admin.get(f"/admin{path}") for path in (game, f"/players/{ann.id}")]
    for page in pages:
        forms = page.tree.css("form[method=post]")
        assert all(f.css("[name=form_question]") for f in forms if f.css(".danger")), page.path
        filled = [f for f in forms if f.css("select, textarea, input:not([type=hidden])")]
        names = [form.css_first("[name=form_name]").attrs["value"] for form in filled]
        assert len(names) == len(set(names)), page.path


async def test_the_admin_cannot_lock_themselves_out(club, admin):
    page = await admin.get("/admin/players/admin")
    assert "Disable" not in page.buttons
    await club.admin.json("PATCH", "/admin/players/admin", {"disabled": True}, 409)
    question = await page.press("Erase their personal data", answer=None)
    assert "you are signed out too" in question.words()
    await question.press("Yes", status=401)
    await admin.sign_in_as_admin()
    await admin.get("/admin")


async def test_a_refusal_is_in_plain_words(club, ann, admin, surfer):
    game = await club.game(clock={"limit": "P1D"})
    await surfer.sign_in(ann)
    settings, acts = await surfer.get("/settings"), await admin.get(f"/admin{game}")
    limit, days = {"clock": "limit"}, "must be from 1 second to 366 days."
    for page, button, typed, said in [
        (settings, "Save", {"start": "22:00"}, "Quiet hours, end: this is missing."),
        (settings, "Save", {"start": "22:00", "end": "7"}, "a time of day, such as 20:00."),
        (settings, "Go on vacation", {"days": "x"}, "Days: must be a whole number."),
        (settings, "Change", {"email": "ann"}, "Email: must be one mail address"),
        (acts, "Extend the deadline", {"amount": "400"}, f"By: {days}"),
        (acts, "Extend the deadline", {"amount": "9" * 9, "unit": "hours"}, f"By: {days}"),
        (acts, "Change the clock", limit | {"clock.misses": "101"}, "misses: must be at most 100."),
        (acts, "Change the clock", limit | {"clock.misses": "2"}, "is never booted"),
    ]:
        assert said in (await page.press(button, typed, 422)).words("#problems")
