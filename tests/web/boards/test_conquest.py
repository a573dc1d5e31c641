import json
import re

import pytest
from playwright.sync_api import expect

from tests.web.boards.conquest_page import Board, open_board, position
from tests.web.browser import assert_accessible, expect_step
from turnpost.rules.conquest.fields import CARDS

MARKUP = "<img src=x onerror=alert(1)>"
APART = position(Alaska=("Ann", 10), Alberta=("Ann", 3), Egypt=("Bo", 777))


@pytest.fixture
def ann(site):
    return site.player("Ann")


@pytest.fixture
def bo(site):
    return site.player("Bo")


def test_a_game_is_won_by_clicking_and_watched_again(site, visit, ann, bo):
    start = position(Alaska=("Ann", 20), Yakutia=("Bo", 1))
    game = site.game("conquest", [ann, bo], options={"position": start})
    board = open_board(visit, ann, game)
    board.click(*["Alaska"] * 5)
    expect(board.armies("Alaska")).to_have_text("25")
    board.click("Alaska", "Kamchatka")
    expect(board.orders.last).to_contain_text("Captures: lose 1, kill 2 of 2.")
    expect(board.page.locator(".arrow.attack")).to_have_count(1)
    assert_accessible(board.page)
    bo.send(game, "deploy 5 Yakutia")
    board.commit(then_step=2)

    expect(board.armies("Kamchatka")).to_have_text("23")
    board.deploy_all("Kamchatka")
    board.click("Kamchatka", "Yakutia")
    bo.send(game, "deploy 5 Yakutia")
    board.button("Commit").click()
    expect(board.prompt).to_contain_text("Victory!")
    assert ann.get(game)["winners"] == ["Ann"]

    board.button("Watch past turns").click()
    expect(board.root.get_by_role("heading", name="Turn 2")).to_be_visible()
    board.button("Earlier turn").click()
    expect(board.armies("Alaska")).to_have_text("20")
    board.button("Next order").click()
    board.page.keyboard.press("ArrowRight")
    expect(board.armies("Alaska")).to_have_text("25")
    board.button("Next order").click()
    expect(board.page.locator(".told")).to_contain_text("Ann captured Kamchatka from Alaska")
    expect(board.armies("Alaska")).to_have_text("1")
    expect(board.armies("Kamchatka")).to_have_text("23")
    board.button("Back to the present").click()
    expect(board.armies("Yakutia")).to_have_text("19")


def test_two_browsers_play_no_luck_from_their_mailed_links(site, visit, ann, bo):
    options = {"move_order": "no_luck_cycle", "distribution": "manual", "starts": 1}
    game = site.game("conquest", [ann, bo], options=options)
    slow, fast = (Board(visit.seat(one), one, game) for one in (ann, bo))
    for board, picks in ((slow, ["Brazil", "China", "India", "China"]), (fast, ["Brazil"])):
        expect(board.page.get_by_role("dialog")).to_be_visible()
        assert "Brazil" not in board.page.content()
        board.page.get_by_role("button", name="Begin").click()
        board.click(*picks)
    expect(slow.orders).to_have_text(["Pick Brazil", "Pick India"])
    expect(slow.marker("India").locator(".note")).to_have_text("#2")
    fast.commit()
    slow.commit(then_step=2)
    expect_step(fast.page, 2)

    # The faster seat got the pick that both wanted, and so moves last on turn 1.
    expect(slow.page.get_by_text("You move 1st this turn")).to_be_visible()
    expect(fast.page.get_by_text("You move 2nd this turn")).to_be_visible()
    expect(slow.page.locator("#players td:last-child")).to_have_text(["1st", "2nd"])
    expect(slow.page.locator("#players [title^=Began]")).to_have_count(2)
    slow.deploy_all("India")
    fast.deploy_all("Brazil")
    fast.commit()
    slow.commit(then_step=3)
    assert [event["seat"] for event in ann.get(f"{game}/steps/2/report")["events"]] == ["Ann"]
    expect(fast.armies("Brazil")).to_have_text("9")


def test_a_list_is_given_by_keyboard_rearranged_kept_and_taken_back(site, visit, ann, bo):
    game = site.game("conquest", [ann, bo], options={"position": APART})
    board = open_board(visit, ann, game)
    board.field("Territory by name").focus()
    board.type("alaska", "5", "Alas", "yuk", "3", "Alaska", "Alberta")
    board.field("Percent").press("Space")
    board.field("Armies").fill("50")
    board.field("Mode").select_option("transfer")
    board.button("Move order 3 up").press("Enter")
    expect(board.button("Move order 2 up")).to_be_disabled()
    half = {"armies": 50, "percent": True, "mode": "transfer"}
    wanted = [
        {"type": "deploy", "territory": 1, "armies": 5},
        {"type": "move", "from": 1, "to": 5, **half},
        {"type": "move", "from": 1, "to": 2, "armies": 3},
    ]
    assert all(a.items() <= b.items() for a, b in zip(wanted, board.saved(), strict=True))

    board.page.reload()
    expect(board.orders).to_contain_text(["Deploy 5", "Transfers 7 armies.", "Captures"])
    board.commit()
    assert ann.get(game)["waiting_for"] == ["Bo"]
    board.click("Alberta", "Ontario")
    expect(board.orders).to_have_count(3)
    board.button("Take back").press("Enter")
    expect(board.button("Commit")).to_be_enabled()
    assert ann.get(game)["waiting_for"] == ["Ann", "Bo"]


def test_the_expected_losses_are_those_of_the_turn(site, visit, ann, bo):
    start = position(
        Alberta=("Ann", 40),
        Alaska=("Ann", 9),
        Yukon=("neutral", 10),
        Ontario=("neutral", 15),
        California=("neutral", 1),
        Egypt=("Bo", 1),
    )
    options = {
        "position": start,
        "multi_attack": True,
        "fog": "none",
        "hands": {"Ann": {"bomb": 1}},
    }
    game = site.game("conquest", [ann, bo], options=options)
    ann.send(
        game,
        """deploy 5 Alaska
        move 50% Alaska to Yukon
        move 11 Alberta to Yukon
        move 1 Alberta to California
        move 99 Alberta to Ontario
        move all Ontario to Quebec
        play bomb Ontario""",
    )
    board = open_board(visit, ann, game)
    told = board.page.locator(".order-text .outlook").all_inner_texts()
    bo.send(game, "deploy 5 Egypt")
    expect_step(board.page, 2)
    fights = [
        e["data"] for e in ann.get(f"{game}/steps/1/report")["events"] if e["kind"] == "attack"
    ]
    assert len(fights) == 5
    assert [re.match(r"(\w+): lose (\d+), kill (\d+)", text).groups() for text in told] == [
        (
            "Captures" if f["captured"] else "Fails",
            str(f["attackers_lost"]),
            str(f["defenders_lost"]),
        )
        for f in fights
    ]


def test_every_card_is_played_by_pointing(site, visit, ann, bo):
    hands = {"Ann": dict.fromkeys(CARDS, 1) | {"spy": 2}}
    start = APART + position(Peru=("Ann", 2), Brazil=("Ann", 2), Mexico=("Ann", 2))
    game = site.game("conquest", [ann, bo], options={"position": start, "hands": hands})
    board = open_board(visit, ann, game)
    # A list is chosen from, and anything else is clicked on the map.
    targets = {
        "blockade": ["Peru"],
        "emergency_blockade": ["Brazil"],
        "airlift": ["Alaska", "Alberta"],
        "gift": ["Mexico", ["Bo"]],
        "bomb": ["Yukon"],
        "spy": [["Bo"]],
        "reconnaissance": ["China"],
        "surveillance": [["Europe"]],
        "diplomacy": [["Ann"], ["Bo"]],
        "sanctions": [["Bo"]],
    }
    for card in CARDS:
        board.button(f"Play {card.replace('_', ' ')}").click()
        for target in targets.get(card, ()):
            if isinstance(target, list):
                board.field("Target").select_option(target)
                board.button("Confirm").click()
            else:
                board.click(target)
    board.button("Discard spy").click()
    expect(board.button("Play spy")).to_be_disabled()
    board.deploy_all("Alaska")
    bo.send(game, "deploy 5 Egypt")
    board.commit(then_step=2)

    events = ann.get(f"{game}/steps/1/report")["events"]
    played = [e["data"] for e in events if e["kind"] == "card" and "failed" not in e["data"]]
    assert sorted(data["card"] for data in played) == sorted(CARDS)
    assert ann.get(f"{game}/view")["cards"] == {}
    for name, armies in {"Alaska": "11", "Alberta": "12", "Yukon": "1", "Egypt": "782"}.items():
        expect(board.armies(name)).to_have_text(armies)
    expect(board.field("Cards")).to_contain_text("Diplomacy by Ann: Ann and Bo, until turn 3.")


def test_a_phone_shows_a_teammates_orders_and_nothing_that_the_fog_hides(site, visit, ann, bo):
    cy = site.player("Cy")
    teams = {ann: "West", cy: "West", bo: "East"}
    seats = [{"name": one.name, "email": one.email, "team": team} for one, team in teams.items()]
    start = APART + position(Yukon=("Cy", 4))
    game = site.game("conquest", seats, options={"position": start})
    for one in teams:
        one.post(f"{game}/join")
    board = open_board(visit, ann, game, phone=True)
    cy.send(game, "deploy 5 Yukon\nmove 6 Yukon to Nunavut")
    expect(board.field("Teammates' orders")).to_contain_text("Move 6 from Yukon to Nunavut")
    expect(board.page.locator(".arrow")).to_have_count(1)
    expect(board.field("Bonuses")).to_contain_text("+3 Arctic America 1 of 4")
    board.marker("Alaska").locator(".reach").tap()
    expect(board.orders).to_have_text(["Deploy 1 in Alaska"])
    shapes = [
        board.marker(n).locator(".emblem path").get_attribute("d") for n in ("Alaska", "Yukon")
    ]
    assert shapes[0] != shapes[1]

    board.button("Show everything").tap()
    board.marker("Egypt").locator(".reach").tap()
    expect(board.page.locator(".inspector")).to_contain_text("Hidden by fog")
    assert "777" not in board.root.text_content()
    expect(board.marker("Egypt").locator(".emblem")).to_have_count(0)
    assert board.page.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(board.page)


def grid(side, first_id):
    """A Warzone map whose first three territories share a name."""

    def territory(n):
        near = [n - side, n + side, *[m for m in (n - 1, n + 1) if m // side == n // side]]
        return {
            "id": first_id + n,
            "name": MARKUP if n < 3 else f"Field {n}",
            "connectedTo": [first_id + m for m in near if 0 <= m < side**2],
            "coords": f"{n % side * 10},{n // side * 10}",
        }

    bonus = {"id": first_id, "name": MARKUP, "value": 1, "territoryIDs": [first_id + 1, first_id]}
    territories = [territory(n) for n in range(side**2)]
    return json.dumps({"name": MARKUP, "territories": territories, "bonuses": [bonus]})


def test_a_map_of_thousands_with_long_ids_and_markup_in_its_names_is_played(site, visit, ann, bo):
    first = 10**25
    chart = site.admin.post("/maps", content=grid(45, first))
    start = [
        {"territory": first + 1, "owner": "Ann", "armies": 9},
        {"territory": first + 2000, "owner": "Bo", "armies": 1},
    ]
    game = site.game("conquest", [ann, bo], options={"map": chart["id"], "position": start})
    deploy = {"type": "deploy", "territory": first + 1, "armies": 5}
    ann.call("PUT", f"{game}/steps/1/orders", {"orders": [deploy], "commit": False})
    board = open_board(visit, ann, game)
    expect(board.orders).to_have_text([f"Deploy 5 in {MARKUP} (#{first + 1})"])
    assert board.page.locator(".marker").count() < 500

    board.field("Territory by name").focus()
    board.type("Field")
    expect(board.root.get_by_text("Which one:")).to_be_visible()
    board.page.locator(".marker[data-land='1'] .reach").click()
    board.click("Field 46")
    bo.send(game, "deploy 5 Field 2000")
    board.commit(then_step=2)
    expect(board.armies("Field 46")).to_have_text("12")
    board.button("Watch past turns").click()
    board.root.get_by_text("Ann captured Field 46").click()
    expect(board.page.locator(".arrow.attack")).to_have_text("13")
    expect(board.page.locator("#board img")).to_have_count(0)
