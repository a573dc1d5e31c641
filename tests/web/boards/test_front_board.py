import pytest
from playwright.sync_api import expect

from tests.harness.processes import wait_until
from tests.rules.front.field import blue, red, scenario
from tests.web.boards.hex_board import HexBoard, upload
from tests.web.browser import assert_accessible
from turnpost.rules.front.tables import MISSIONS
from turnpost.rules.front.viewing import MAX_LISTED_REACHES

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def sit(site, visit):
    """Ann's board and her opponent, after the phases that both are to pass."""

    def sit(material=None, passed="", phone=False):
        ann, bob = site.player("Ann"), site.player("Bob")
        options = {"scenario": upload(ann, material)} if material else {}
        game = site.game("front", [ann, bob], options=options)
        for letter in passed:
            pass_phase({"a": ann, "b": bob, "c": ann}[letter], game)
        board = HexBoard(visit.seat(ann, phone=phone), ann, game)
        board.catch_up()
        return board, bob

    return sit


def pass_phase(person, game):
    step = person.get(game)["step"]
    person.send(game, "end phase")
    wait_until(lambda: person.get(game)["step"] > step)


def test_a_turn_is_played_by_touch_with_the_odds_shown_before_the_attack(sit):
    board, bob = sit(passed="ab", phone=True)
    expect(board.root.locator("[aria-current=step]")).to_contain_text("Westmark: Move")

    board.point("0605")
    assert board.marked(14, 10) == set(board.unit("1st Armour")["reach"])
    board.point("0705")
    expect(board.orders).to_contain_text("can't be undone")
    assert board.unit("1st Armour")["at"] == "0605"
    board.carry_out("Move")
    expect(board.news).to_contain_text("1st Armour moved from 0605 to 0705")

    board.press("Next Phase")
    board.carry_out("End the phase")
    board.choose("Heavy Guns")
    board.press("Assign Heavy Guns")
    board.point("0705")
    board.hold("Assign")

    board.point("0805")
    odds = board.orders.locator(".hex-odds").inner_text()
    assert odds == "1.5:1"
    assert_accessible(board.page)
    board.carry_out("Attack")
    expect(board.news).to_contain_text(f"with 1st Armour, Heavy Guns, at {odds}")

    board.press("Next Phase")
    board.orders.get_by_label("Name of Bob's save file").fill("week-one.json")
    board.carry_out("End the phase")
    expect(board.prompt).to_contain_text("It is Bob's move phase")
    expect(board.root.get_by_role("button", name="Next Phase")).to_be_disabled()
    wait_until(lambda: any("week-one.json" in mail.files for mail in bob.mails()))


def test_every_mission_can_be_given_by_pointing_and_the_enemy_cannot_count_them(sit):
    flights = {
        "patrol": ("fighter", "0806"),
        "hunt_aircraft": ("fighter", "0906"),
        "hunt_ships": ("bomber", "0802"),
        "bomb": ("bomber", "1006"),
        "support": ("bomber", "1106"),
        "recon": ("scout plane", "1608"),
        "supply": ("transport plane", "1208"),
        "rebase": ("fighter", "0203"),
    }
    voyages = {
        "patrol": ("warship", "1001"),
        "supply": ("transport ship", "0703"),
        "fire_support": ("warship", "0803"),
        "transport": ("transport ship", "0903"),
        "return_to_port": ("warship", "0203"),
    }
    assert (tuple(flights), tuple(voyages)) == (MISSIONS["air"], MISSIONS["naval"])
    plans = [(mission, kind, "0508", to) for mission, (kind, to) in flights.items()]
    plans += [
        (mission, kind, "0502" if kind == "warship" else "0203", to)
        for mission, (kind, to) in voyages.items()
    ]
    units = [blue(f"Unit {n:02}", kind, at) for n, (_, kind, at, _) in enumerate(plans)]
    board, bob = sit(scenario(*units, blue("Marines", "infantry", "0203")))
    before = bob.get(board.game)

    for n, (mission, _, _, to) in enumerate(plans):
        board.choose(f"Unit {n:02}")
        board.press(mission.replace("_", " ").capitalize())
        board.point(to)
        board.hold("Give the mission")
    wait_until(
        lambda: len(board.person.get(f"{board.game}/steps/1/orders")["orders"]) == len(plans)
    )
    assert bob.get(board.game) == before

    board.page.reload()
    expect(board.held).to_have_count(len(plans))
    expect(board.root.locator(".hex-entry", has_text="Unit 03")).to_contain_text("bomb 1006")
    assert_accessible(board.page)
    board.press("Next Phase")
    board.carry_out("End the phase")
    assert bob.get(board.game)["step"] == before["step"] + 1

    given = board.view["units"][: len(plans)]
    assert [(unit["mission"], unit["target"]) for unit in given] == [(m, to) for m, *_, to in plans]
    assert [unit["cargo"] for unit in given if unit["cargo"]] == [[board.unit("Marines")["id"]]]


def test_replacements_and_a_reinforcement_are_ordered_by_keyboard(sit):
    worn = blue("Worn", "infantry", "0405", 2, full=6)
    board, _ = sit(scenario(worn, blue("Fresh", "infantry", "0106", arrives="1940-01-02")))

    board.map.focus()
    board.keys("n")
    expect(board.prompt).to_contain_text("for Fresh to enter at")
    board.keys(*["ArrowRight"] * 4, "ArrowDown", "ArrowDown", "Enter")
    board.hold(by=lambda: board.keys("Enter"))
    expect(board.held).to_contain_text("Fresh enters at 0508")

    expect(board.map).to_be_focused()
    board.keys("ArrowLeft", *["ArrowUp"] * 3, "Enter")
    board.root.get_by_role("button", name="Replacements").press("Enter")
    board.settle()
    board.keys("Shift+Tab", "ArrowUp", "Tab")
    board.hold(by=lambda: board.keys("Enter"))
    expect(board.root).to_contain_text("They leave 1 replacement point.")

    board.root.get_by_role("button", name="Remove order 1").dblclick()
    expect(board.held).to_have_count(1)
    board.press("Undo")
    expect(board.held).to_have_count(2)
    board.press("Remove order 1")
    board.press("Next Phase")
    board.carry_out("End the phase")
    assert board.unit("Fresh")["at"] == "0106"
    assert (board.unit("Worn")["strength"], board.view["replacements"]) == (5, 1)


def test_names_stay_text_and_the_fog_keeps_its_secrets(sit):
    units = (
        blue(MARKUP, "infantry", "1006"),
        red(f"{MARKUP} seen", "infantry", "1106"),
        red("Lurker", "armour", "1808"),
    )
    board, _ = sit(scenario(*units, briefing=MARKUP), passed="abc")

    board.point("1106")
    expect(board.orders).to_contain_text(MARKUP)
    board.carry_out(by=lambda: board.point("1106"))
    expect(board.news).to_contain_text(f"attacked {MARKUP} seen")
    board.press("Situation")

    expect(board.root.locator("img")).to_have_count(0)
    expect(board.root.locator("[data-hex='1808']")).to_have_count(0)
    assert "Lurker" not in board.page.content()
    assert_accessible(board.page)


def test_a_double_click_or_a_second_look_at_a_friend_gives_no_order(sit):
    board, _ = sit(passed="ab")
    step = board.step

    board.point("0605")
    board.page.mouse.dblclick(*board.on_screen("0705"))
    expect(board.prompt).to_have_text("Move 1st Armour to 0705?")
    board.point("0604")
    board.point("0604")

    expect(board.prompt).to_contain_text("to move 1st Infantry")
    assert board.step == step


def test_an_army_too_large_for_listed_reaches_asks_for_each_units(sit):
    hexes = [f"{column:02}{row:02}" for column in range(1, 14) for row in range(3, 11)]
    hexes.remove("0110")
    host = [blue(f"Host {n}", "infantry", hexes[n // 3]) for n in range(MAX_LISTED_REACHES)]
    woods = ["~" * 24, "~" * 24, *["." * 20 + "ffff"] * 8]
    board, _ = sit(scenario(*host, blue("Scout", "infantry", "2005"), map=woods), passed="ab")
    assert board.unit("Scout")["reach"] is None

    board.choose("Scout")
    assert {"2205", "2405"} & board.marked(24, 10) == {"2205"}
    board.point("2205")
    board.carry_out("Move")
    assert board.unit("Scout")["at"] == "2205"


def test_a_board_left_open_plays_no_list_over_secret_orders_given_elsewhere(sit):
    board, _ = sit(scenario(blue("Worn", "infantry", "0405", 2, full=6)))
    board.press("Next Phase")
    draft = [{"type": "replace", "unit": board.unit("Worn")["id"], "steps": 1}]
    board.person.call("PUT", f"{board.game}/steps/1/orders", {"orders": draft, "commit": False})
    board.press("End the phase")
    expect(board.held).to_contain_text("1 step for Worn")
    expect(board.page.locator("#notices")).to_contain_text("Nothing was committed")
    assert board.step == 1

    board.press("Next Phase")
    board.carry_out("End the phase")
    assert board.unit("Worn")["strength"] == 3
