from tests.harness.club import FACE_OFF
from tests.web.browser import as_admin, assert_accessible, assert_fits


def test_results_replays_and_ratings_fit_a_narrow_phone_and_are_accessible(site, visit):
    ann, bob, cat = map(site.player, ("Ann", "Bob", "Cat" * 20))
    game = site.game("conquest", [ann, bob], options=FACE_OFF, rated=True, public=True)
    bob.post(f"{game}/substitute")
    cat.post(f"{game}/join")
    cat.post(f"{game}/surrender")
    page = as_admin(site, visit, viewport={"width": 320, "height": 640})
    replay, player = f"{game}/steps/2/replay", f"/players/{ann.id}"
    for path in ("/results", "/ratings", player, game, replay, f"/admin{game}"):
        assert page.goto(site.url + path).ok
        assert_fits(page)
        assert_accessible(page)
