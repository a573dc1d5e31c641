from playwright.sync_api import expect

from tests.examples.plugins import EXAMPLE, with_plugin
from tests.harness.processes import Process
from tests.web.browser import Site, assert_accessible, expect_step


def test_a_turn_of_the_installed_example_is_played_by_clicking(tmp_path, installed, visit):
    with Process(tmp_path, extra_env=with_plugin(installed[EXAMPLE])) as process:
        site = Site(process)
        ann, bob = site.player("Ann"), site.player("Bob")
        game = site.game("sealed_bids", [ann, bob], options={"coins": 8})
        lot = ann.get(f"{game}/view")["lot"]
        page = visit.seat(ann, phone=True)
        board = page.locator("#board")
        expect(board.get_by_role("heading")).to_have_text(f"This lot is worth {lot}")
        expect(board.get_by_role("listitem").first).to_have_css("border-top-width", "2px")
        for label in ("+5", "+1", "+1", "−1"):
            board.get_by_role("button", name=label).click()
        expect(board.get_by_role("status")).to_have_text("You bid 6 of your 8 coins.")
        expect(board.get_by_role("button", name="+5")).to_be_disabled()
        assert_accessible(page)

        bob.send(game, "bid 5")
        board.get_by_role("button", name="Commit").click()
        expect_step(page, 2)
        expect(board.get_by_role("status")).to_have_text("You bid 0 of your 2 coins.")
        expect(board.get_by_role("listitem")).to_have_text([f"Ann: {lot}", "Bob: 0"])
        page.close()
