from tests.harness.club import FACE_OFF
from tests.harness.post import on_one_database
from tests.harness.results import decided, surrendered

pytestmark = on_one_database


async def test_a_member_follows_a_public_game_and_replays_it(club, surfer, cat):
    running = await club.game(options=FACE_OFF, public=True, name="Running")
    game, private = await surrendered(club, public=True, rated=True), await surrendered(club)
    await surfer.sign_in(cat)
    assert "Waiting for Ann, Bob" in (await surfer.get("/results/running")).words()
    page = await surfer.get(running)
    assert "Awaited" in page.words() and "Alaska" not in page.html
    for path in ("", "/steps/1/replay", "/steps/1/replay.svg", "/record"):
        await surfer.get(private + path, 404)
        await surfer.get(running + path, 409 if path else 200)
    assert (await surfer.get("/results")).words().count("Ann won.") == 1
    assert "2nd 2 Bob Bob surrendered" in (await surfer.get(game)).words()
    page = await surfer.get(f"{game}/steps/2/replay?seat=Bob")
    assert "As Bob saw it" in page.words() and "Alaska" in page.words()
    assert "<svg" in (await surfer.get(page.tree.css_first(".picture").attrs["src"])).html
    assert "1 Ann 1658 ? 1 2 Bob 1342 ? 1" in (await surfer.get("/ratings")).words()


async def test_the_admin_corrects_a_result_and_voids_it(club, admin, surfer, ann):
    game = await decided(club)
    page = await admin.get(f"/admin{game}")
    page = await page.press("Correct it", {"winners": ["Bob"], "reason": "<b>Late</b>"})
    assert "The admin corrected the result: “<b>Late</b>”" in page.words()
    await surfer.sign_in(ann)
    assert "Bob won." in (await surfer.get(game)).words()
    await page.press("Declare it void", {"reason": "A test"})
    assert "declared the result void" in (await surfer.get(game)).words()
    assert "Nobody has a rating" in (await surfer.get("/ratings")).words()


async def test_the_form_makes_a_game_rated_and_public_only_if_asked(club, surfer, ann):
    await surfer.sign_in(ann)
    for ticked in ("", "on"):
        form = await surfer.get("/new/relay")
        typed = {"seats.1.holder": "open", **({"rated": "on", "public": "on"} if ticked else {})}
        page = await form.press("Create the game", typed)
        game = await ann.get(page.path)
        assert game["rated"] == game["public"] == bool(ticked)
        assert ("Public yes" if ticked else "Public no") in page.words()
