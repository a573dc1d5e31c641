"""A player's hands on a hex board."""

import json

from playwright.sync_api import expect

from tests.web.browser import expect_step

ON_SCREEN = """async (hex) => {
    const { centre } = await import("/static/boards/front/hexes/geometry.js");
    const map = document.querySelector(".hex-map");
    const { x, y } = new DOMPoint(...centre(hex)).matrixTransform(map.getScreenCTM());
    return [x, y, map.contains(document.elementFromPoint(x, y))];
}"""
MARKED = """async (hexes) => {
    const { centre } = await import("/static/boards/front/hexes/geometry.js");
    const paths = [...document.querySelectorAll(".hex-area .inside path")];
    return hexes.filter((hex) => paths.some((p) => p.isPointInFill(new DOMPoint(...centre(hex)))));
}"""


def upload(person, scenario):
    return person.post("/scenarios", content=json.dumps(scenario))["id"]


class HexBoard:
    def __init__(self, page, person, game):
        self.page, self.person, self.game = page, person, game
        self.root = page.locator("#board")
        self.orders = self.root.get_by_role("region", name="Orders")
        self.prompt = self.root.locator(".hex-prompt")
        self.held = self.root.get_by_role("region", name="Not sent yet").get_by_role("listitem")
        self.news = self.root.get_by_role("log")
        self.map = self.root.get_by_role("application")

    @property
    def view(self):
        return self.person.get(f"{self.game}/view")

    @property
    def step(self):
        return self.person.get(self.game)["step"]

    def unit(self, name):
        return next(unit for unit in self.view["units"] if unit["name"] == name)

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def settle(self):
        """Wait for whatever the board has asked of the rules."""
        expect(self.root.locator(".hex-orders[aria-busy=true]")).to_have_count(0)

    def choose(self, name):
        self.root.locator(".hex-panel .hex-entry", has_text=name).click()
        self.settle()

    def on_screen(self, at):
        self.map.scroll_into_view_if_needed()
        x, y, in_sight = self.page.evaluate(ON_SCREEN, at)
        if not in_sight:
            self.press("Show everything")
            x, y, _ = self.page.evaluate(ON_SCREEN, at)
        return x, y

    def point(self, at):
        touch = self.page.evaluate("navigator.maxTouchPoints")
        (self.page.touchscreen.tap if touch else self.page.mouse.click)(*self.on_screen(at))
        self.settle()

    def marked(self, columns, rows):
        hexes = [f"{c:02}{r:02}" for c in range(1, columns + 1) for r in range(1, rows + 1)]
        return set(self.page.evaluate(MARKED, hexes))

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def carry_out(self, verb=None, by=None):
        """Press the proposal's button, or do `by`, and wait until the next order can be given."""
        step = self.root.get_attribute("data-step")
        by() if by else self.orders.get_by_role("button", name=verb, exact=True).click()
        expect(self.root).not_to_have_attribute("data-step", step)
        expect(self.prompt).not_to_contain_text("Carrying out")

    def hold(self, verb=None, by=None):
        """Confirm a secret order, and wait until it is listed."""
        listed = self.held.count()
        by() if by else self.orders.get_by_role("button", name=verb, exact=True).click()
        expect(self.held).to_have_count(listed + 1)

    def catch_up(self):
        expect_step(self.page, self.step)
