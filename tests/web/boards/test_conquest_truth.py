"""The conquest board says what is so, and orders what it shows."""

import re

import pytest
from playwright.sync_api import expect

from tests.shared import DATA, needs_shared_data
from tests.web.boards.conquest_page import open_board, position
from tests.web.browser import assert_accessible, expect_step
from turnpost.engine.colours import seat_colours

NARROW = {"phone": True, "viewport": {"width": 320, "height": 640}}


@pytest.fixture
def ann(site):
    return site.player("Ann")


@pytest.fixture
def bo(site):
    return site.player("Bo")


def test_a_stack_is_split_and_each_field_shows_what_is_ordered(site, visit, ann, bo):
    start = position(Alaska=("Ann", 6), Egypt=("Bo", 1))
    game = site.game("conquest", [ann, bo], options={"position": start, "base_income": 9})
    board = open_board(visit, ann, game)
    armies, deploy = board.field("Armies"), "Deploy 9 in Alaska"

    def type_over(text):
        armies.select_text()
        board.page.keyboard.type(text)

    board.click("Alaska")
    type_over("12")
    expect(armies).to_have_value("9")
    expect(board.field("This order")).to_contain_text("The most is 9 armies.")
    type_over("0")
    expect(board.field("This order")).to_contain_text("still for 9 armies")
    armies.blur()
    expect(armies).to_have_value("9")

    board.click("Alaska", "Yukon", "Alaska", "Kamchatka")
    type_over("4")
    split = ["Move 10 from Alaska to Yukon", "Move 4 from Alaska to Kamchatka"]
    board.expect_orders(deploy, *split)
    expect(board.orders.last).to_contain_text("Captures")
    expect(board.button("Move order 2 up")).to_be_disabled()
    expect(board.button("Move order 3 up")).to_be_enabled()
    assert_accessible(board.page)
    board.field("Percent").check()
    type_over("150")
    expect(armies).to_have_value("100")
    assert [(one["armies"], one.get("percent")) for one in board.saved()][1:] == [
        (10, None),
        (100, True),
    ]

    board.button("Remove order 2").dblclick()
    board.expect_orders(deploy, "Move 100% from Alaska to Kamchatka")
    board.button("Undo").click()
    board.expect_orders(deploy, split[0], "Move 100% from Alaska to Kamchatka")
    board.button("Undo").click()
    board.button("Undo").click()
    assert [one["armies"] for one in board.saved()] == [9, 14]

    board.page.context.set_offline(True)
    board.button("Remove order 2").click()
    board.click("Alaska", "Alberta")
    board.expect_orders(deploy, "Move 14 from Alaska to Alberta")


def test_a_chain_into_the_fog_and_the_replay_of_it(site, visit):
    red, blue = site.player("Red"), site.player("Blue")
    start = position(Alaska=("Red", 30), Kamchatka=("Blue", 1), Egypt=("Blue", 70))
    options = {"position": start, "multi_attack": True, "hands": {"Red": {"spy": 1}}}
    game = site.game("conquest", [red, blue], options=options)
    board = open_board(visit, red, game)
    for painted in (
        board.marker("Alaska").locator(".emblem"),
        board.page.locator("#standing .badge"),
    ):
        assert seat_colours(["Red"])[0] in painted.evaluate("(one) => one.outerHTML")
    board.deploy_all("Alaska")
    board.click("Alaska", "Kamchatka", "Kamchatka", "Yakutia", "Yakutia", "Siberia")
    expect(board.orders.last).to_contain_text("If you take Yakutia, the survivors go on.")
    expect(board.page.locator(".arrow.attack")).to_have_count(3)
    board.button("Play spy").click()
    board.button("Confirm").click()
    blue.send(game, "deploy 5 Egypt")
    board.commit(then_step=2)

    expect(board.field("The last turn")).to_contain_text("Siberia")
    board.button("Watch it").click()
    told = board.page.locator(".told")
    expect(told).to_have_text("Before the first order.")
    expect(board.armies("Egypt")).to_have_text("")
    board.button("Next order").click()
    expect(told).to_contain_text("It showed Egypt (Blue, 70 armies).")
    expect(board.armies("Egypt")).to_have_text("70")
    board.root.get_by_text("Red captured Kamchatka").click()
    expect(told).to_contain_text(re.compile(r"fell\. The land was Blue's\.$"))
    board.button("Next order").click()
    expect(told).to_contain_text("The land was neutral.")


def test_a_replay_gives_the_spied_on_no_land_before_they_took_it(site, visit, ann, bo):
    start = position(Alaska=("Ann", 1), Brazil=("Bo", 9), Peru=("Bo", 3), Japan=("Bo", 7))
    game = site.game(
        "conquest", [ann, bo], options={"position": start, "hands": {"Ann": {"spy": 1}}}
    )
    ann.send(game, "play spy Bo\ndeploy 5 Alaska")
    bo.send(game, "deploy 5 Peru\nmove 8 Brazil to Amazon")
    board = open_board(visit, ann, game)
    board.button("Watch it").click()
    told = board.page.locator(".told")
    expect(told).to_have_text("Before the first order.")
    board.button("Next order").click()
    expect(told).to_contain_text("Peru (Bo, 3 armies)")
    expect(told).not_to_contain_text("Amazon (")
    expect(told).to_contain_text("By the end of the turn it also showed Amazon.")
    expect(board.armies("Amazon")).to_have_text("")


def test_a_replay_names_no_loser_whom_the_fog_hid(site, visit, ann, bo):
    cy = site.player("Cy")
    start = position(Alaska=("Ann", 60), Yukon=("Ann", 1), Alberta=("Bo", 9), Nunavut=("Cy", 30))
    game = site.game(
        "conquest",
        [ann, bo, cy],
        options={"position": start, "fog": "complete", "hands": {"Ann": {"order_delay": 1}}},
    )
    bo.send(game, "deploy 5 Alberta\nmove 5 Alberta to Yukon")
    cy.send(game, "deploy 5 Nunavut\nmove 1 Nunavut to Greenland\nmove 20 Nunavut to Yukon")
    ann.send(game, "deploy 5 Alaska\nplay order delay\nmove 50 Alaska to Yukon")
    moments = open_board(visit, ann, game).root.locator(".moments li")
    moments.page.get_by_role("button", name="Watch it").click()
    expect(moments.filter(has_text="captured Yukon")).to_contain_text(
        ["The land was Ann's.", "The fog hid whose land it was."]
    )


@needs_shared_data
def test_no_start_is_left_under_the_zoom_buttons(site, visit, ann, bo):
    map = ann.post("/maps", content=(DATA / "maps/warzone_medium_earth.json").read_bytes())
    starts = "Mauritania", "Beijing", "Chita"
    start = position(**dict.fromkeys(starts, ("Ann", 4)), Brazil=("Bo", 4))
    game = site.game("conquest", [ann, bo], options={"map": map["id"], "position": start})
    board = open_board(visit, ann, game, **NARROW)
    buttons = board.page.locator(".zoom-tools").bounding_box()
    for name in starts:
        board.shows(name)
        marker = board.marker(name).locator(".emblem").bounding_box()
        assert marker["x"] + marker["width"] < buttons["x"]


def test_a_team_shares_its_hand_and_a_fallen_teammate_reads_no_error(site, visit, ann, bo):
    cy = site.player("Cy")
    teams = {ann: "West", cy: "West", bo: "East"}
    seats = [{"name": one.name, "email": one.email, "team": team} for one, team in teams.items()]
    start = position(Alaska=("Ann", 1), Peru=("Cy", 4), Kamchatka=("Bo", 50))
    options = {"position": start, "hands": {"Ann": {"spy": 3}}, "hand_limit": 1}
    game = site.game("conquest", seats, options=options)
    for one in teams:
        one.post(f"{game}/join")
    board = open_board(visit, ann, game)
    cards = board.field("Cards")
    expect(cards).to_contain_text("2 more must be played")
    cy.send(game, "deploy 5 Peru\nmove 6 Peru to Amazon\ndiscard spy")
    for text in ("1 more must be played", "Spy ×2", "1 reserved by Cy"):
        expect(cards).to_contain_text(text)
    expect(board.page.locator(".arrow.attack")).to_have_count(1)

    board.button("Play spy").click()
    expect(board.field("Target")).to_have_value("Bo")
    board.button("Confirm").click()
    expect(cards).not_to_contain_text("over its limit")
    board.deploy_all("Alaska")
    bo.send(game, "deploy 5 Kamchatka\nmove 50 Kamchatka to Alaska")
    board.button("Commit").click()
    expect_step(board.page, 2)
    expect(board.prompt).to_have_text("You are out of the game.")
    expect(board.field("Teammates' orders")).to_be_hidden()


def test_a_narrow_phone_shows_the_starts_the_bonus_and_the_turn(site, visit, ann, bo):
    options = {"distribution": "manual", "starts": 2, "preset": "all_cards", "base_income": 100}
    game = site.game("conquest", [ann, bo], options=options | {"hands": {"Ann": {"airlift": 1}}})
    board = open_board(visit, ann, game, **NARROW)
    board.field("Territory by name").focus()
    board.type("Peru", "Japan")
    bo.send(game, "pick Egypt\npick Iceland")
    board.commit(then_step=2)
    board.shows("Peru"), board.shows("Japan")
    board.page.reload()
    board.shows("Peru"), board.shows("Japan")
    assert board.marker("Peru").locator(".emblem").bounding_box()["width"] > 14

    board.page.locator(".bonuses li button").last.tap()
    expect(board.page.locator(".map .lit")).to_be_in_viewport(ratio=0.5)

    for typed in (["Peru", "100"], ["Peru", "Amazon"]):
        board.field("Territory by name").focus()
        board.type(*typed)
    assert board.page.evaluate("document.documentElement.scrollWidth") == 320
    bo.send(game, "deploy 100 Egypt")
    board.commit(then_step=3)
    for _ in "on the open page", "on a fresh one":
        expect(board.field("The last turn")).to_contain_text("Turn 1 was played.")
        expect(board.field("The last turn")).to_be_in_viewport(ratio=0.9)
        expect(board.page.locator(".stage")).to_be_in_viewport(ratio=0.9)
        board.page.goto(board.page.url)
    assert board.page.locator(".legend").evaluate("(one) => one.scrollWidth <= one.clientWidth")
    board.button("Watch it").tap()
    expect(board.page.locator(".told")).to_have_text("Before the first order.")
    assert board.page.evaluate("document.documentElement.scrollWidth") == 320
