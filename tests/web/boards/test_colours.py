"""A seat that is named after a colour is painted in it. `conquest` has its own test."""

import pytest
from playwright.sync_api import expect

from tests.web.browser import expect_step
from turnpost.engine.colours import seat_colours

NAMES = ["Green", "Purple"]
COLOURS = seat_colours(NAMES)
OWNER = "(one) => one.style.getPropertyValue('--owner')"


@pytest.mark.parametrize("rules", ["front", "regimes"])
def test_on_a_hex_board_and_in_the_players_table(site, visit, rules):
    green, purple = map(site.player, NAMES)
    game = site.game(rules, [green, purple])
    page = visit.seat(green)
    if rules == "regimes":
        page.get_by_role("button", name="Begin").click()
    expect_step(page, green.get(game)["step"])

    badges = page.get_by_role("region", name="Seats").locator(".badge circle")
    for badge, colour in zip(badges.all(), COLOURS, strict=True):
        expect(badge).to_have_attribute("fill", colour)
    painted = [one.evaluate(OWNER) for one in page.locator(".hex-banner .hex-badge").all()]
    assert tuple(dict.fromkeys(painted)) == COLOURS
    assert page.locator(".hex-entry [style*='--owner']").first.evaluate(OWNER) == COLOURS[0]
