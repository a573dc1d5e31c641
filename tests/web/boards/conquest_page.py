"""The conquest board, as a player handles it."""

import re

from playwright.sync_api import expect

from tests.web.browser import expect_step


def position(**lands):
    """From `Alaska=("Ann", 10)`."""
    return [
        {"territory": name.replace("_", " "), "owner": owner, "armies": armies}
        for name, (owner, armies) in lands.items()
    ]


class Board:
    def __init__(self, page, person, game):
        self.page, self.person, self.game = page, person, game
        self.root = page.locator("#board")
        self.prompt = page.locator(".prompt")
        self.orders = page.locator(".order-text")
        chart = person.get(f"/maps/{person.get(game)['options']['map']}")
        self.names = [territory["name"] for territory in chart["territories"]]

    def marker(self, name):
        return self.page.locator(f".marker[data-land='{self.names.index(name)}']")

    def armies(self, name):
        return self.marker(name).locator(".armies")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.root.get_by_label(label, exact=True)

    def click(self, *names):
        for name in names:
            self.marker(name).locator(".reach").click()

    def type(self, *texts):
        """Into whatever has the focus, each followed by Enter."""
        for text in texts:
            self.page.keyboard.insert_text(text)
            self.page.keyboard.press("Enter")

    def deploy_all(self, name):
        self.click(name)
        self.button("All").click()

    def commit(self, then_step=None):
        self.button("Commit").click()
        if then_step:
            expect_step(self.page, then_step)
            expect(self.button("Commit")).to_be_enabled()
        else:
            expect(self.button("Take back")).to_be_enabled()

    def expect_orders(self, *texts):
        """Without their outlooks."""
        expect(self.orders).to_have_text([re.compile(f"^{text}([A-Z].*)?$") for text in texts])

    def shows(self, name):
        """Whether a territory is within the map's frame, and that on the screen."""
        expect(self.marker(name).locator(".reach")).to_be_in_viewport(ratio=0.9)

    def saved(self):
        """The draft as the server has it."""
        expect(self.root.get_by_text("Draft saved")).to_be_visible()
        step = self.person.get(self.game)["step"]
        return self.person.get(f"{self.game}/steps/{step}/orders")["orders"]


def open_board(visit, person, game, **options):
    page = visit.seat(person, **options)
    expect_step(page, person.get(game)["step"])
    return Board(page, person, game)
