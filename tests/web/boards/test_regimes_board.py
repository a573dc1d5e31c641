import pytest
from playwright.sync_api import expect

from tests.web.boards.hex_board import HexBoard, upload
from tests.web.browser import assert_accessible
from turnpost.rules.hexes.geometry import Grid, distance, hex_name, neighbours, straight_line
from turnpost.rules.regimes.steps.logistics import POINTS_FOR

MARKUP = "<img src=x onerror=alert(1)>"
RECORD_NOTES = """() => {
    window.notes = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (time) {
        notes.push(this.frequency.value);
        start.call(this, time);
    };
}"""


def unit(regime, name, at, **more):
    return {"regime": regime, "name": name, "at": at, "troops": {"rifles": 50}} | more


def card(name, target, **effect):
    return (
        {"name": name, "text": MARKUP, "cost": 1, "target": target, "event": name},
        {"name": name, "effects": [effect]},
    )


CARDS = [
    card("Raid", "hex", type="strike", percent=50),
    card("Rally", "unit", type="bolster", morale=10),
    card("Fortify", "own_hex", type="message", text="Dug in."),
    card("Speech", None, type="message", text=MARKUP),
]
STAFF = {"is_hq": True, "troops": {"rifles": 20, "trucks": 5}, "supply": 900}
BORDER = {
    "rules": "regimes",
    "name": MARKUP,
    "map": ["." * 12] * 5,
    "owners": ["A" * 5 + "B" * 7] * 5,
    "regimes": [{"name": "West", "symbol": "A", "points": 9}, {"name": "East", "symbol": "B"}],
    "locations": [{"name": "Home", "at": "0102", "output": 500}, {"name": "Away", "at": "1202"}],
    "units": [
        unit("West", "Army", "0203", **STAFF),
        unit("West", "Corps", "0304", hq="Army", **STAFF),
        unit("West", "Foot", "0503"),
        unit("East", "Guards", "0603"),
        unit("East", "Lurker", "1205"),
    ],
    "cards": [one for one, _ in CARDS],
    "events": [event for _, event in CARDS],
}


@pytest.fixture
def sit(site, visit):
    def sit(scenario, *others, phone=False):
        ann = site.player("Ann")
        chosen = scenario if isinstance(scenario, str) else upload(ann, scenario)
        game = site.game("regimes", [ann, *others], options={"scenario": chosen})
        board = HexBoard(visit.seat(ann, phone=phone), ann, game)
        board.page.evaluate(RECORD_NOTES)
        return board

    return sit


def begin(board):
    board.page.get_by_role("button", name="Begin").click()
    loop = board.root.get_by_role("region", name="Game loop")
    expect(loop).to_be_visible()
    board.catch_up()
    return loop


def test_the_campaign_room_leads_to_the_loop_screen_with_its_steps_and_its_cue(sit):
    board = sit("war-room", phone=True)
    expect(board.root.get_by_role("region", name="Campaign room")).to_contain_text("Five Crowns")
    assert_accessible(board.page)
    board.press("Play Border war")

    loop = begin(board)
    events = board.person.get(f"{board.game}/steps/{board.step}/save")["events"]
    shown = loop.locator("li").evaluate_all("steps => steps.map((step) => step.dataset.step)")
    assert shown == [event["data"]["step"] for event in events if event["kind"] == "loop"]
    expect(loop.locator("[data-step=production]")).to_contain_text("Aldmark produced")
    assert len(board.page.evaluate("notes.splice(0)")) == 3
    assert_accessible(board.page)

    board.press("Mute")
    board.press("Play the turn")
    board.point("0404")
    assert board.marked(12, 8) == set(board.view["reach"]["1st Rifles"])
    board.point("0504")
    board.carry_out("Move")
    assert board.unit("1st Rifles")["at"] == "0504"

    board.press("End Turn")
    board.press("End the turn")
    expect(begin(board)).to_contain_text("Brevia ends its turn")
    assert board.page.evaluate("notes") == []


def test_production_transfers_and_changes_of_hq_are_ordered_by_pointing_and_take_no_step(sit):
    board = sit(BORDER, phone=True)
    begin(board)
    board.press("Play the turn")
    step = board.step

    board.point("0102")
    board.press("Production at Home")
    for price in POINTS_FOR.values():
        expect(board.orders.get_by_text(f"{price} each", exact=True).first).to_be_visible()
    board.orders.get_by_label("Tanks").fill("40")
    board.orders.get_by_label("Deliver to").select_option("Corps")
    expect(board.orders.get_by_role("alert")).to_contain_text("add up to 140%")
    board.orders.get_by_label("Supply").fill("60")
    assert_accessible(board.page)
    board.hold("Set production")

    board.choose("Army")
    board.press("Transfer troops")
    board.point("0503")
    board.orders.get_by_label("How many").fill("7")
    board.hold("Transfer")
    expect(board.root.locator(".hex-entry", has_text="Foot")).to_contain_text("57")
    expect(board.root).to_contain_text("They leave Army a transfer capacity of")

    board.choose("Foot")
    board.press("Change HQ")
    assert board.marked(12, 5) == {"0304"}
    board.point("0304")
    board.hold("Change HQ")
    board.choose("Corps")
    board.press("Make it a top HQ")
    board.hold("Change HQ")

    board.point("0305")
    board.carry_out("Move")
    assert board.step == step + 1
    expect(board.held).to_have_count(0)
    (home,) = board.view["locations"]
    assert (home["produces"], home["hq"]) == ({"supply": 60, "tanks": 40}, "Corps")
    assert board.unit("Foot")["troops"] == {"rifles": 57}
    assert (board.unit("Foot")["hq"], board.unit("Corps")["hq"]) == ("Corps", None)


def test_cards_find_their_targets_while_their_text_stays_text_and_the_fog_holds(sit):
    board = sit(BORDER)
    begin(board)
    board.press("Play the turn")
    board.press("Cards")
    morale = board.unit("Foot")["morale"]

    for name, at in ("Raid", "0603"), ("Rally", "0503"), ("Fortify", "0401"), ("Speech", None):
        board.press(f"Play for 1 point: {name}")
        if name == "Fortify":
            assert max(board.marked(12, 5)) == "0505"
        if at:
            board.point(at)
        board.carry_out("Play the card")

    view = board.view
    assert (view["hand"], view["points"], board.unit("Foot")["morale"]) == ([], 5, morale + 10)
    assert view["contacts"][0]["troops"] == {"rifles": 25}
    expect(board.news).to_contain_text(MARKUP)
    board.press("Situation")
    expect(board.root.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(board.root.locator("img")).to_have_count(0)
    expect(board.root.locator("[data-hex='1205']")).to_have_count(0)
    assert "Lurker" not in board.page.content()


def test_an_attack_is_made_by_keyboard_and_the_end_of_the_game_is_sounded(sit, site):
    bob = site.player("Bob")
    board = sit(BORDER, bob)
    begin(board)

    board.keys("Enter", "n", "n", "n", "ArrowRight", "Enter")
    expect(board.orders).to_contain_text("Likely odds")
    board.carry_out(by=lambda: board.keys("Enter"))
    expect(board.news).to_contain_text("West attacked 0603")

    board.root.get_by_role("button", name="End Turn").press("Enter")
    board.carry_out(by=lambda: board.keys("Enter"))
    loop = board.root.get_by_role("region", name="Game loop")
    expect(loop).to_contain_text("It is East's turn")

    board.page.evaluate("notes.splice(0)")
    bob.post(f"{board.game}/surrender")
    expect(loop.get_by_role("heading")).to_contain_text("Victory for West")
    assert len(board.page.evaluate("notes")) == 6


def test_the_browser_and_the_server_agree_on_hexes_and_on_where_roads_run(site, visit):
    hexes = Grid(6, 6).hexes[7:] + Grid(101, 101).hexes[-4:]
    pairs = [(one, other) for one in hexes for other in hexes if distance(one, other) < 9]
    found = visit(site.url).evaluate(
        """async (pairs) => {
            const { distance, straightLine, neighbours } =
                await import("/static/boards/regimes/hexes/geometry.js");
            return pairs.map(([one, other]) =>
                [distance(one, other), straightLine(one, other), neighbours(one)]);
        }""",
        [[hex_name(at) for at in pair] for pair in pairs],
    )
    assert found == [
        [
            distance(*pair),
            [hex_name(at) for at in straight_line(*pair)],
            [hex_name(at) for at in neighbours(pair[0])],
        ]
        for pair in pairs
    ]
