"""One seat's draft, on two devices and past its deadline."""

import pytest
from playwright.sync_api import expect

from tests.web.browser import expect_step
from tests.web.test_board_contract import Table


@pytest.fixture
def table(site, visit):
    return Table(site, visit)


def save_elsewhere(table, *armies, step=1):
    orders = [{"type": "deploy", "territory": "Alaska", "armies": one} for one in armies]
    table.ann.call("PUT", f"{table.game}/steps/{step}/orders", {"orders": orders, "commit": False})


def expect_list(table, *armies):
    expect(table.page.locator(".order-text")).to_have_text([f"{one} armies" for one in armies])


def test_a_board_left_open_takes_in_the_newer_draft_and_offers_its_own(table):
    save_elsewhere(table, 1, 4)
    table.press("Deploy 2")
    table.shows("changed on another page or device")
    expect_list(table, 1, 4)
    assert table.stored() == [1, 4]
    table.press("Use it as my draft", "Deploy 3")
    table.shows("Draft saved")
    assert table.stored() == [2, 3]

    save_elsewhere(table, 5)
    table.press("Commit")
    expect_list(table, 5)
    table.shows("Nothing was committed")
    assert "Ann" in table.ann.get(table.game)["waiting_for"]
    expect(table.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_commit_that_is_sent_again_replaces_no_draft_saved_meanwhile(table):
    table.press("Deploy 2", "Deploy 3")
    table.shows("Draft saved")
    table.page.route("**/orders", lambda route: route.abort())
    table.press("Commit")
    table.shows("may not have arrived")
    save_elsewhere(table, 5)
    with table.page.expect_response("**/board?*"):
        table.bob.post(f"{table.game}/messages", {"text": "Hurry up"})
    table.shows("Hurry up")
    table.page.unroute("**/orders")
    table.shows("Nothing was committed")
    assert table.stored() == [5]


def test_a_save_whose_answer_is_lost_is_not_taken_for_another_devices(table):
    table.page.route("**/orders", lambda route: (route.fetch(), route.abort()), times=1)
    table.press("Deploy 2")
    table.shows("Your draft hasn't reached the server")
    table.press("Deploy 3")
    table.shows("Draft saved")
    assert table.stored() == [2, 3]
    expect(table.page.locator("#notices")).to_be_empty()


def test_the_draft_that_stands_is_named_and_so_is_what_became_of_it(table):
    def time_runs_out(step):
        table.site.admin.post(f"/admin{table.game}/force", {"step": step})
        expect_step(table.page, step + 1)

    notices = table.page.locator("#notices")
    table.press("Deploy 2", "Deploy 3")
    table.shows("Draft saved")
    table.press("Deploy abroad")
    table.shows("Your last saved draft, of 2 orders, still stands")
    table.press("Go back to it")
    expect_list(table, 2, 3)
    table.press("Undo")
    table.shows("Not saved: mend")
    time_runs_out(1)
    expect(notices).to_contain_text("your saved draft was played. The list that you had here is")

    table.press("Discard it", "Deploy 2", "Deploy 3")
    table.shows("Draft saved")
    time_runs_out(2)
    expect(notices.locator("p")).to_have_text(
        "The game moved on before you committed, and your saved draft was played."
    )

    table.press("Dismiss", "Deploy 2")
    table.shows("Draft saved")
    time_runs_out(3)
    expect(notices).to_contain_text("no orders of yours were played")


def test_text_typed_over_an_older_list_replaces_the_newer_only_once_that_is_shown(table):
    page = table.page
    page.get_by_role("link", name="Play by text").click()
    page.wait_for_url("**view=text")
    page.locator("#orders").fill("deploy 2 Alaska")
    save_elsewhere(table, 5)
    page.reload()
    table.press("Save as a draft")
    expect(page.locator("#stored")).to_contain_text("deploy 5 Alaska")
    assert table.stored() == [5]
    table.press("Save as a draft")
    table.shows("Your draft is saved")
    assert table.stored() == [2]
