from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness.club import FACE_OFF, HOLD
from tests.web.browser import assert_accessible, expect_step


class Table:
    def __init__(self, site, visit, **options):
        self.site, self.ann, self.bob = site, site.player("Ann"), site.player("Bob")
        self.game = site.game("conquest", [self.ann, self.bob], options=FACE_OFF)
        self.page = page = visit(self.ann.link(), **options)
        page.context.route(
            "**/boards/conquest/board.js",
            lambda route: route.fulfill(path=Path(__file__).with_name("plain_board.js")),
        )
        page.get_by_role("button").click()
        expect_step(page, 1)

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).click()

    def shows(self, text):
        expect(self.page.get_by_text(text)).to_be_visible()

    def stored(self, step=1):
        return [o["armies"] for o in self.ann.get(f"{self.game}/steps/{step}/orders")["orders"]]

    def viewport(self):
        return [float(n) for n in self.page.locator("#map").get_attribute("viewBox").split()]


@pytest.fixture
def table(site, visit):
    return Table(site, visit)


def test_a_draft_is_rearranged_saved_committed_and_followed_by_the_next_step(table):
    table.press("Deploy 2", "Deploy abroad", "Deploy 3")
    expect(table.page.locator(".order-list li:nth-child(2) .problem")).to_be_visible()
    expect(table.page.locator(".commit-bar .problem")).to_contain_text("over your income")
    table.press("Remove order 2")
    table.page.get_by_role("button", name="Move order 2 up").press("Enter")
    expect(table.page.get_by_role("button", name="Move order 1 down")).to_be_focused()
    table.shows("Draft saved")
    assert table.stored() == [3, 2]
    assert_accessible(table.page)

    table.press("Zoom in", "Commit", "Take back", "Commit")
    expect(table.page.get_by_role("button", name="Take back")).to_be_enabled()
    zoomed = table.viewport()
    table.bob.send(table.game, HOLD["Bob"])
    expect_step(table.page, 2)
    table.shows("No orders yet.")
    assert table.viewport() == zoomed
    expect(table.page.locator("#notices")).to_be_empty()


def test_a_draft_outlasts_a_lost_connection_and_a_reload(table):
    page = table.page
    page.context.set_offline(True)
    table.press("Deploy 2")
    table.shows("Your draft hasn't reached the server")
    table.shows("The connection is lost")
    table.press("Commit", "Stop trying")
    table.shows("Your orders may not be committed")

    page.route("**/orders", lambda route: route.abort())
    page.context.set_offline(False)
    page.reload()
    table.shows("Your draft hasn't reached the server")
    assert table.stored() == []
    page.unroute("**/orders")
    expect(page.locator("#notices")).to_be_empty()
    assert table.stored() == [2]


def test_a_step_that_closed_meanwhile_is_said_and_the_draft_is_offered_again(table):
    table.page.context.set_offline(True)
    table.press("Deploy 3")
    table.site.admin.post(f"/admin{table.game}/force", {"step": 1})
    table.page.context.set_offline(False)
    table.shows("before you committed, and no orders of yours were played")
    table.press("Use it as my draft")
    table.shows("Draft saved")
    assert table.stored(2) == [3]


def test_the_map_is_panned_and_zoomed_by_mouse_keys_and_fingers(site, visit):
    table = Table(site, visit, phone=True)
    page, whole = table.page, table.viewport()
    page.locator("#map").press("+")
    closer = table.viewport()
    assert closer[2] == pytest.approx(whole[2] / 1.4)
    page.locator("#map").press("ArrowRight")
    assert table.viewport()[0] > closer[0]

    box = page.locator("#map").bounding_box()
    x, y, before = box["x"] + 150, box["y"] + 200, table.viewport()
    page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + 60, y, steps=3), page.mouse.up()
    assert table.viewport()[0] < before[0]
    table.shows("No orders yet.")
    page.touchscreen.tap(x, y)
    table.shows("1 armies")

    screen = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchEnd", None)):
        fingers = [{"x": x + way * apart, "y": y} for way in (-1, 1) if apart]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert table.viewport()[2] == pytest.approx(before[2] / 2)
    page.locator("#map").press("0")
    assert table.viewport() == pytest.approx(whole)


def test_revealing_a_point_pans_only_if_it_is_out_of_sight(table):
    whole = table.viewport()
    table.press("Reveal the corner")
    assert table.viewport() == whole
    table.press("Zoom in", "Zoom in", "Zoom in", "Reveal the corner")
    left, top, across, down = table.viewport()
    assert left < 99 < left + across and top < 99 < top + down
