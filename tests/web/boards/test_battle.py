import pytest
from playwright.sync_api import expect

from tests.web.browser import as_member, assert_accessible, assert_fits, expect_step

MARKUP = "<img src=x onerror=alert(1)>"


def faction(name, unit, defense, ht):
    return {"name": name, "units": [{"name": unit, "offense": 3, "defense": defense, "ht": ht}]}


# Whatever the dice show, the Levy takes two hits a round and the Guard none.
FACTIONS = [faction("Rebels", "Levy", -50, 4), faction("Crown", "Guard", 50, 3)]
STARTED = "place Rebels left\nplace Crown right\nstart"


@pytest.fixture
def gm(site):
    return site.player("Gail")


@pytest.fixture
def game(site, gm):
    return site.game("battle", [gm], options={"factions": FACTIONS})


def button(page, name):
    return page.locator("#board").get_by_role("button", name=name)


def pool(page, name):
    return page.get_by_role("group", name=f"{name} pool")


def unit(page, name):
    return page.locator(".unit", has_text=name)


def expect_screen(page, buttons, *, pools, dice, round):
    expect(page.locator(".controls button:enabled")).to_have_text(buttons)
    expect(page.locator(".pool[aria-disabled=false]")).to_have_count(3 if pools else 0)
    expect(page.locator(".turn-die input:enabled")).to_have_count(2 if dice else 0)
    expect(page.locator(".round:visible")).to_have_text([f"Round {round}"] if round else [])


def test_a_battle_is_fought_by_mouse_with_only_the_right_things_enabled(gm, game, visit):
    page = visit.seat(gm)
    expect_screen(page, [], pools=True, dice=False, round=None)
    page.get_by_role("heading", name="Rebels").drag_to(pool(page, "Left"))
    expect_step(page, 2)
    expect_screen(page, [], pools=True, dice=False, round=None)
    page.get_by_role("heading", name="Crown").drag_to(pool(page, "Right"))
    expect_screen(page, ["Start Battle"], pools=True, dice=False, round=None)

    button(page, "Start Battle").click()
    expect_screen(page, ["Stop Battle", "Fight"], pools=False, dice=True, round=1)
    expect(page.locator("[draggable=true]")).to_have_count(0)
    page.get_by_label("Left die").fill("20")
    page.get_by_label("Right die").fill("1")
    button(page, "Fight").click()
    expect_screen(page, ["Next Round", "Stop Battle"], pools=False, dice=False, round=1)
    view = gm.get(f"{game}/view")
    assert view["dice"] == {"left": 20, "right": 1}
    expect(page.locator(".advice")).to_contain_text("Round 1 goes to Rebels.")
    roll = view["factions"][0]["units"][0]["roll"]
    expect(unit(page, "Levy").locator(".token")).to_have_text([str(roll), "2"])
    expect(unit(page, "Guard").locator(".heart")).to_have_text("0")

    button(page, "Next Round").dblclick()
    expect_screen(page, ["Stop Battle", "Fight"], pools=False, dice=True, round=2)
    expect(page.locator(".token")).to_have_count(0)
    expect(page.get_by_label("Left die")).to_have_value("")
    button(page, "Fight").click()
    expect(unit(page, "Levy")).to_contain_text("4/4")
    expect(unit(page, "Levy").locator(".heart")).to_have_text("2")
    rolled = gm.get(f"{game}/view")["dice"]["left"]
    expect(page.get_by_label("Left die")).to_have_value(str(rolled))
    assert_accessible(page)

    button(page, "Stop Battle").click()
    expect_screen(page, [], pools=True, dice=False, round=None)
    expect(pool(page, "Faction").locator(".faction")).to_contain_text(["0 units", "1 unit"])
    expect(page.locator(".advice")).to_contain_text("Levy")
    expect(button(page, "Send Rebels to the left")).to_be_disabled()
    expect(page.locator("[draggable=true]")).to_contain_text(["Crown"])
    button(page, "Finish the game").click()
    button(page, "Finish for good").click()
    expect(page.locator(".advice")).to_have_text("The game is over.")
    assert gm.get(game)["status"] == "finished"


def test_factions_are_placed_by_touch_and_by_keyboard_on_a_phone(gm, game, visit):
    page = visit.seat(gm, phone=True)
    button(page, "Send Crown to the right").tap()
    expect(pool(page, "Right")).to_contain_text("Crown")
    button(page, "Send Rebels to the right").press("Enter")
    expect(pool(page, "Right")).to_contain_text("Rebels")
    expect(button(page, "Send Rebels to the left")).to_be_focused()
    page.keyboard.press("Enter")
    expect(pool(page, "Left")).to_contain_text("Rebels")
    assert_accessible(page)
    button(page, "Start Battle").press("Enter")
    expect(button(page, "Fight")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_die_that_cannot_be_rolled_holds_up_the_fight(gm, game, visit):
    gm.send(game, STARTED)
    page = visit.seat(gm)
    page.get_by_label("Left die").fill("21")
    button(page, "Fight").click()
    expect(page.get_by_label("Left die")).to_be_focused()
    page.get_by_label("Left die").fill("12")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Left side")).to_contain_text("Die set")
    view = gm.get(f"{game}/view")
    assert (view["phase"], view["dice"]) == ("rolling", {"left": 12, "right": None})


def test_a_watcher_follows_the_battle_and_names_stay_text(site, gm, visit):
    watcher = site.player("Walt")
    factions = [faction(MARKUP, MARKUP, -50, 4), FACTIONS[1]]
    game = site.game("battle", [gm, watcher], options={"factions": factions})
    page = visit.seat(watcher)
    expect(page.locator(".advice")).to_contain_text("You are watching")
    places = [(MARKUP, "left"), ("Crown", "right")]
    placing = [{"type": "place", "faction": name, "side": side} for name, side in places]
    gm.send(game, [*placing, {"type": "start"}, {"type": "fight"}])
    expect(unit(page, MARKUP).locator(".heart")).to_have_text("2")
    expect_screen(page, [], pools=False, dice=False, round=1)
    expect(page.locator("#board").get_by_role("button", disabled=False)).to_have_count(0)
    expect(page.locator("#board img")).to_have_count(0)


def test_the_battle_that_was_fought_is_on_a_phones_screen_with_its_sums(site, gm, visit):
    game = site.game("battle", [gm])
    page = visit.seat(gm, phone=True, viewport={"width": 320, "height": 568})
    button(page, "Send Reavers to the left").tap()
    button(page, "Send Wardens to the right").tap()
    assert_fits(page)
    button(page, "Start Battle").tap()
    left = page.get_by_label("Left side")
    expect(left).to_contain_text("Die + 3 Order + 4 mean offence + 2 more characters")
    gm.send(game, "set left 9; set right 20")
    expect(left).to_contain_text("Die set")

    page.evaluate("scrollTo(0, 0)")
    button(page, "Fight").tap()
    expect(left).to_contain_text("Strength 18")
    expect(left).to_contain_text("9 die + 3 Order + 4 mean offence + 2 more characters")
    reavers, wardens, _ = gm.get(f"{game}/view")["factions"]
    for faction, target in (reavers, 15), (wardens, 10):
        first = faction["units"][0]
        roll, defense = first["roll"], first["defense"]
        sum_ = f"{roll} + {defense} Def = {roll + defense}, needs {target}"
        expect(unit(page, first["name"])).to_contain_text(sum_)
    for _ in "on the open page", "on a fresh one":
        for part in page.locator(".advice"), unit(page, "Axemen"), button(page, "Next Round"):
            expect(part).to_be_in_viewport(ratio=0.95)
        address = page.url
        page.goto("about:blank")
        page.goto(address)
    assert_fits(page)


def test_the_form_refuses_a_faction_with_no_units(gm, site, visit):
    page = as_member(gm, visit)
    page.goto(f"{site.url}/new/battle")
    for _ in "Scouts", "Spearmen":
        page.locator(".rows .rows").last.get_by_role("button", name="Remove").last.click()
    page.get_by_role("button", name="Create").last.click()
    expect(page.locator("#problems")).to_contain_text("Hill Clans needs at least one unit")


def test_a_paused_battle_takes_no_presses_and_says_so(site, gm, game, visit):
    gm.send(game, STARTED)
    page = visit.seat(gm)
    expect_screen(page, ["Stop Battle", "Fight"], pools=False, dice=True, round=1)
    site.admin.post(f"/admin{game}/pause")
    expect(page.locator(".advice")).to_contain_text("The game is paused")
    expect_screen(page, [], pools=False, dice=False, round=1)
    site.admin.post(f"/admin{game}/resume")
    expect_screen(page, ["Stop Battle", "Fight"], pools=False, dice=True, round=1)

    # A press that crosses with the pause is kept.
    def pause_first(route):
        site.admin.post(f"/admin{game}/pause")
        route.continue_()

    page.route("**/orders", pause_first, times=1)
    button(page, "Fight").click()
    expect(page.locator(".advice")).to_contain_text("Your last press is carried out when")
    site.admin.post(f"/admin{game}/resume")
    expect_screen(page, ["Next Round", "Stop Battle"], pools=False, dice=False, round=1)
