"""An order whose answer is lost is played once, and the page says how it went."""

from playwright.sync_api import expect

from tests.harness.club import FACE_OFF
from tests.web.boards.hex_board import HexBoard
from tests.web.browser import expect_step


def lose_next_commit(page, *, arrives, meanwhile=lambda: None):
    def lose(route):
        request = route.request
        if lost or request.method != "PUT" or request.post_data_json.get("commit") is False:
            return route.fallback()
        lost.append(route.fetch() if arrives else None)
        meanwhile()
        return route.abort()

    lost = []
    page.route("**/orders", lose)


def test_on_a_hex_board(site, visit):
    ann, bob = site.player("Ann"), site.player("Bob")
    game = site.game("front", [ann, bob])
    ann.send(game, "end phase")
    bob.send(game, "end phase")
    board = HexBoard(visit.seat(ann), ann, game)
    notices = board.page.locator("#notices")

    def move(start, to):
        board.point(start)
        board.point(to)
        board.press("Move")

    lose_next_commit(board.page, arrives=False)
    move("0605", "0705")
    expect(notices).to_contain_text("your orders arrived, once")
    assert (board.unit("1st Armour")["at"], board.step) == ("0705", 4)

    elsewhere = "move 2nd Infantry -> 0706"
    lose_next_commit(board.page, arrives=False, meanwhile=lambda: ann.send(game, elsewhere))
    expect(board.prompt).not_to_contain_text("Carrying out")
    move("0609", "0709")
    expect(notices).to_contain_text("Your orders weren't played")
    assert board.unit("3rd Infantry")["at"] == "0609"

    lose_next_commit(board.page, arrives=True)
    board.press("Next Phase")
    board.press("End the phase")
    expect(notices).to_contain_text("your orders arrived, once")
    expect(board.prompt).to_contain_text("Your combat phase")
    assert (board.view["phase"], board.step) == ("combat", 6)


def test_on_the_battle_screen(site, visit):
    gm = site.player("Gail")
    game = site.game("battle", [gm])
    gm.send(game, "place Reavers left; place Wardens right; start")
    page = visit.seat(gm)
    lose_next_commit(page, arrives=True)
    page.get_by_role("button", name="Fight").click()
    expect(page.locator("#notices")).to_contain_text("your orders arrived, once")
    assert gm.get(game)["step"] == 3


def test_on_a_board_with_a_draft_whose_commit_ends_the_turn(site, visit):
    ann = site.player("Ann")
    game = site.game("conquest", [ann, {"name": "Bob", "bot": True}], options=FACE_OFF)
    draft = [{"type": "deploy", "territory": "Alaska", "armies": 5}]
    ann.call("PUT", f"{game}/steps/1/orders", {"orders": draft, "commit": False})
    page = visit.seat(ann)
    lose_next_commit(page, arrives=True)
    page.get_by_role("button", name="Commit").click()
    expect(page.locator("#notices p")).to_contain_text(["your orders arrived, once"])
    expect_step(page, 2)
    expect(page.locator("#notices p")).to_have_count(1)
    assert ann.get(game)["step"] == 2


def test_a_message_is_posted_once_unless_it_is_written_twice(site, visit):
    ann = site.player("Ann")
    game = site.game("relay", [ann, site.player("Bob")])
    page = visit.seat(ann, phone=True)
    text, send = page.get_by_label("Your message"), page.get_by_role("button", name="Send")
    page.route("**/messages", lambda route: (route.fetch(), route.abort()), times=1)
    text.fill("Truce?")
    send.click()
    expect(page.locator(".said")).to_have_text(["Truce?"])
    # The page has been updated by now, and that mustn't take the warning away.
    expect(page.locator("#notices")).to_contain_text("may not have arrived")
    expect(page.locator("#notices p")).to_be_in_viewport()
    send.click()
    expect(text).to_have_value("")
    assert len(ann.get(f"{game}/messages")["items"]) == 1

    text.fill("Truce?")
    send.click()
    expect(page.locator(".said")).to_have_text(["Truce?", "Truce?"])


def test_a_file_that_has_arrived_is_not_asked_for_again(site, visit):
    ann = site.player("Ann")
    site.game("relay", [ann, site.player("Bob")])
    page = visit.seat(ann)
    page.route("**/steps/1/save*", lambda route: (route.fetch(), route.abort()))
    save = {"name": "one.sav", "mimeType": "application/octet-stream", "buffer": b"one"}
    page.get_by_label("Your save file").set_input_files(save)
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Your file is passed on")).to_be_visible()
    expect(page.locator("#notices p")).to_have_count(0)
