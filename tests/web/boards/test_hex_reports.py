"""What happened is kept, comes worst first, and is on the screen of the smallest phone."""

from playwright.sync_api import expect

from tests.rules.front.field import blue, red, scenario
from tests.rules.regimes.world import EASTON, WESTON, document, hq, unit
from tests.web.boards.hex_board import HexBoard, upload
from tests.web.browser import assert_accessible, assert_fits

SMALLEST = {"phone": True, "viewport": {"width": 320, "height": 568}}


def on_screen(locator):
    expect(locator).to_be_in_viewport(ratio=0.95)


def test_front(site, visit):
    ann, bob = site.player("Ann"), site.player("Bob")
    units = blue("Foot", "infantry", "0405"), blue("Lost", "infantry", "2008")
    raiders = [red("Raider", "armour", "0708"), *(red(f"R{n}", "infantry", "0606") for n in "123")]
    material = scenario(*units, *raiders, briefing="Hold Bluefield.")
    game = site.game("front", [ann, bob], options={"scenario": upload(ann, material)})
    board = HexBoard(visit.seat(ann, **SMALLEST), ann, game)
    page, goal = board.page, board.root.get_by_role("region", name="The goal")
    expect(goal).to_contain_text("Hold Bluefield.")
    on_screen(goal)
    board.press("Got it")
    page.reload()
    expect(board.prompt).to_contain_text("Your deploy phase")
    expect(goal).to_be_hidden()

    board.choose("Foot")
    ann.send(game, "end phase")
    bob.send(game, "end phase")
    expect(board.prompt).to_contain_text("Your move phase")
    for _ in "move", "combat":
        ann.send(game, "end phase")
    moves = [f"move R{n} -> 0605" for n in "123"]
    bob.send(game, "\n".join([*moves, "move Raider -> 0508", "end phase"]))
    board.catch_up()
    page.locator("#elsewhere").scroll_into_view_if_needed()
    bob.send(game, "end phase")
    worst = ["Bob took Bluefield", "Lost is out of supply"]
    expect(board.news.locator("p").nth(1)).to_contain_text(worst[1])
    expect(board.news.locator("p").first).to_contain_text(worst[0])
    on_screen(board.news)

    ann.send(game, "end phase")
    bob.send(game, "end phase")
    board.catch_up()
    board.choose("Foot")
    board.point("0305")
    board.carry_out("Move")
    on_screen(board.news)
    page.reload()
    expect(board.news.locator("p")).to_contain_text(["Foot moved", *worst])
    happened = page.get_by_label("Events since your last turn").get_by_role("listitem")
    expect(happened).to_contain_text([worst[0], "Foot moved"])
    board.press("Reports")
    reports = board.root.locator(".hex-reports li")
    expect(reports).to_contain_text([*worst, "Foot moved", "R3 moved", "R1 moved"])
    expect(reports.first).to_contain_text(worst[0])
    assert_fits(page)
    assert_accessible(page)


def test_regimes(site, visit):
    ann, bob = site.player("Ann"), site.player("Bob")
    towns = [WESTON, EASTON, {"name": "Border", "at": "0801"}]
    units = [hq(supply=900), unit("Foot", "0403"), unit("Raider", "0901", "East")]
    material = document(locations=towns, units=units, briefing="Hold the border.")
    game = site.game("regimes", [ann, bob], options={"scenario": upload(ann, material)})
    board = HexBoard(visit.seat(ann, **SMALLEST), ann, game)
    page, begin = board.page, board.page.get_by_role("button", name="Begin")
    on_screen(begin)
    begin.click()
    on_screen(board.root.get_by_role("region", name="The goal"))
    board.press("Play the turn")
    board.choose("Foot")
    board.press("End Turn")
    board.press("End the turn")
    board.press("To the map")

    page.locator("#elsewhere").scroll_into_view_if_needed()
    bob.post(f"{game}/begin")
    bob.send(game, "move Raider -> 0801\nend turn")
    on_screen(begin)
    begin.click()
    worst = board.root.get_by_role("region", name="News").locator("p").first
    expect(worst).to_have_text("East took Border.")
    on_screen(worst)
    on_screen(board.root.get_by_role("button", name="Play the turn"))
    assert_fits(page)

    board.press("Play the turn")
    expect(board.prompt).to_contain_text("Your turn.")
    board.choose("Foot")
    board.point("0503")
    board.carry_out("Move")
    on_screen(board.news)
    page.reload()
    expect(board.news).to_contain_text("East took Border.")
    board.press("Reports")
    expect(board.root.locator(".hex-reports li").first).to_have_text("East took Border.")
    board.press("Towns")
    board.choose("Weston")
    assert_fits(page)
    board.press("Loop")
    expect(worst).to_have_text("East took Border.")
