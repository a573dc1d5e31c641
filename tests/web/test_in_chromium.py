import re
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.processes import turnpost
from tests.web.browser import as_member, assert_accessible, press


def by_text(page):
    page.get_by_role("link", name="Play by text").click()
    page.wait_for_url("**view=text")


def test_the_first_link_leads_to_a_game_against_a_bot_and_every_page_is_accessible(site, visit):
    page = visit(re.search(r"http\S+/sign-in/\w+", site.process.output)[0], phone=True)
    press(page, "Sign in")
    assert_accessible(page)
    press(page, "Play a bot at Conquest")
    expect(page.locator("#standing")).to_contain_text("Your move")

    game = page.url.removeprefix(site.url)
    for path in ("/", "/new/conquest", "/settings", f"{game}?view=text", f"/admin{game}", "/admin"):
        page.goto(site.url + path)
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path

    page.goto(f"{site.url}/new/conquest")
    page.get_by_label("Preset").select_option("blitz")
    expect(page.get_by_label("Base income")).to_have_value("10")
    page.get_by_label("Name of the game").press("Enter")
    expect(page.locator("#settings")).to_contain_text("blitz")


@pytest.mark.parametrize("width", [320, 390])
def test_the_admins_header_fits_a_phone_in_a_wide_font(site, visit, width):
    def widen(route):
        # The spacing makes the letters wide whichever fonts the machine has.
        wide = ".masthead a { font-family: monospace !important; letter-spacing: 0.4em }"
        route.fulfill(content_type="text/css", body=route.fetch().text() + wide)

    link = turnpost(site.process.folder, "admin", "link").stdout.strip()
    page = visit(
        site.url + urlsplit(link).path, phone=True, viewport={"width": width, "height": 800}
    )
    page.route("**/turnpost.css", widen)
    press(page, "Sign in")
    page.wait_for_url(f"{site.url}/")
    places = ["Games", "Club", "Help", "Settings", "Admin"]
    expect(page.locator(".masthead nav a")).to_have_text(places)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_two_browsers_play_a_no_luck_turn_from_their_mailed_links(site, visit):
    ann, bob = site.player("Ann"), site.player("Bob")
    site.game(
        "conquest", [ann, bob], join=False, options=FACE_OFF | {"move_order": "no_luck_cycle"}
    )
    secret = ann.link().rpartition("/")[2]
    anns = visit.seat(ann)
    expect(anns.get_by_role("heading", name="In the lobby")).to_be_visible()
    bobs = visit.seat(bob, phone=True, java_script_enabled=False)
    expect(anns.get_by_role("dialog")).to_be_visible()
    assert "Alaska" not in anns.content() and anns.evaluate("document.referrer") == ""
    assert_accessible(anns)

    press(anns, "Begin")
    by_text(anns)
    press(bobs, "Begin")
    for page, name in ((bobs, "Bob"), (anns, "Ann")):
        page.get_by_label("One order on each line").fill(HOLD[name])
        press(page, "Commit")
    expect(anns.locator("#standing")).to_contain_text("You move 1st this turn")
    anns.locator("#move-order summary").click()
    expect(anns.locator("#move-order li")).to_have_text(["Ann", "Bob"])
    expect(anns.locator("#time-2 summary")).to_have_attribute("title", re.compile("Began.*\nEnded"))
    assert secret not in site.process.output


def test_typed_orders_and_messages_outlast_updates_a_reload_and_a_closed_step(site, visit):
    ann, bob = site.player("Ann"), site.player("Bob")
    game = site.game("conquest", [ann, bob], options=FACE_OFF)
    page = visit.seat(ann)
    by_text(page)
    page.locator("#orders").fill("deploy 5 Ala")
    page.get_by_label("Your message").fill("Half a thou")
    bob.post(f"{game}/messages", {"text": "<b>Hello</b>"})
    expect(page.locator(".said")).to_have_text("<b>Hello</b>")
    page.keyboard.type("ght")
    press(page, "Send")
    expect(page.locator(".said").first).to_have_text("Half a thought")
    expect(page.get_by_label("Your message")).to_have_value("")

    page.reload()
    site.admin.post(f"/admin{game}/force", {"step": 1})
    expect(page.get_by_text("The game moved on before you committed")).to_be_visible()
    expect(page.locator("#orders")).to_have_value("deploy 5 Ala")


def test_a_private_message_keeps_its_readers_over_an_update(site, visit):
    ann, bob, cat = (site.player(name) for name in ("Ann", "Bob", "Cat"))
    game = site.game("relay", [ann, bob, cat])
    page = visit.seat(ann, phone=True)
    page.get_by_text("Write in private").click()
    page.locator("#say-in-private").get_by_label("Cat").check()
    page.get_by_label("Your private message").fill("Get Bob")
    bob.post(f"{game}/messages", {"text": "Hello"})
    expect(page.locator(".said")).to_have_text("Hello")
    press(page, "Send in private")
    expect(page.locator("#talk li").first).to_contain_text("in private to Cat")
    assert [one["text"] for one in bob.get(f"{game}/messages")["items"]] == ["Hello"]
    assert_accessible(page)


def test_a_relay_is_played_by_upload_and_download(site, visit):
    ann, bob = site.player("Ann"), site.player("Bob")
    site.game("relay", [ann, bob])
    anns, bobs = visit.seat(ann), visit.seat(bob, phone=True)
    save = {"name": "turn 1.sav", "mimeType": "application/octet-stream", "buffer": b"\0one" * 999}
    anns.get_by_label("Your save file").set_input_files(save)
    anns.context.set_offline(True)
    press(anns, "Upload")
    expect(anns.get_by_text("The connection was lost")).to_be_visible()
    anns.context.set_offline(False)
    press(anns, "Upload")

    with bobs.expect_download() as download:
        bobs.get_by_role("link", name="Download turn 1.sav").click()
    assert download.value.path().read_bytes() == save["buffer"]
    assert_accessible(bobs)
    bobs.get_by_label("Your save file").set_input_files(save)
    press(bobs, "Upload")
    expect(bobs.get_by_text("did you save your turn?")).to_be_visible()
    bobs.get_by_label("Your save file").set_input_files(save | {"buffer": b"two"})
    bobs.get_by_label("Orders, if any").fill("winners Ann")
    press(bobs, "Upload")
    expect(anns.get_by_role("heading", name="Ann won.")).to_be_visible()


def test_a_guest_who_never_set_a_zone_reads_the_deadline_in_the_browsers(site, visit):
    ann = site.player("Ann")
    game = site.game("relay", [ann, site.player("Bob")], clock={"limit": "P3D"})
    page = visit.seat(ann, timezone_id="Asia/Tokyo")
    for _ in range(2):
        due = datetime.fromisoformat(ann.get(game)["deadline"]).astimezone(ZoneInfo("Asia/Tokyo"))
        expect(page.locator("#standing time")).to_contain_text(f"{due:%H:%M} GMT+9")
        site.admin.post(f"/admin{game}/extend", {"step": 1, "by": "PT1H"})


def test_the_progress_bar_moves_while_a_file_goes_up(site, visit):
    ann = site.player("Ann")
    site.game("relay", [ann, site.player("Bob")])
    page = visit.seat(ann)
    save = {"name": "big.sav", "mimeType": "application/octet-stream", "buffer": bytes(2**21)}
    page.get_by_label("Your save file").set_input_files(save)
    line = page.context.new_cdp_session(page)
    line.send("Network.enable")
    # So slow that the upload can't end before the bar has been seen, however busy the machine is.
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 20_000}
    line.send("Network.emulateNetworkConditions", slow)
    press(page, "Upload")
    bar, part_way = page.get_by_role("progressbar"), re.compile(r"^0\.\d+$")
    expect(bar).to_have_attribute("value", part_way)
    first = bar.get_attribute("value")
    expect(bar).not_to_have_attribute("value", first)
    assert float(first) < float(bar.get_attribute("value")) < 1


def test_factions_are_edited_as_rows_or_as_json(site, visit):
    ann = site.player("Ann")
    page = as_member(ann, visit, phone=True)
    page.goto(f"{site.url}/new/battle")
    page.get_by_role("button", name="Remove this faction").first.click()
    press(page, "Add faction")
    page.keyboard.type("300")
    page.get_by_role("button", name="Add unit").last.click()
    unit = page.get_by_role("group", name="Unit", exact=True).last
    for field, text in {"Unit name": "<b>Ogre", "Offense": "7", "Defense": "-1", "Ht": "x"}.items():
        unit.get_by_label(field).fill(text)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    press(page, "Create the game")
    expect(page.locator("#problems")).to_contain_text("Faction 3, unit 1, ht")

    press(page, "Edit as JSON")
    box = page.locator("[name='options.factions']")
    typed = box.input_value()
    box.fill(typed[:-1])
    press(page, "Edit as rows")
    expect(page.get_by_text("not a list of them")).to_be_visible()
    box.fill(typed)
    press(page, "Edit as rows")
    unit.get_by_label("Ht").fill("4")
    press(page, "Create the game")
    page.wait_for_url("**/games/*")
    factions = ann.get(page.url.removeprefix(site.url))["options"]["factions"]
    assert [faction["name"] for faction in factions] == ["Wardens", "Hill Clans", "300"]
    assert factions[2]["units"] == [{"name": "<b>Ogre", "offense": 7, "defense": -1, "ht": 4}]


def test_a_page_on_another_port_cannot_surrender_even_with_the_form_key(site, visit):
    ann = site.player("Ann")
    game = site.game("conquest", [ann, {"name": "Bot", "bot": True}])
    page = visit.seat(ann, java_script_enabled=False)
    key = page.locator("[name=form_key]").first.input_value()

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200), self.send_header("Content-Type", "text/html")
            self.end_headers()
            form = f'<form method="post" action="{site.url}{game}/surrender">'
            self.wfile.write(f'{form}<button name="form_key" value="{key}">Go'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{neighbour.server_port}")
        press(page, "Go")
        expect(page.get_by_role("alert")).to_contain_text("came from another site")
        page.close()
        neighbour.shutdown()
    visit.complaints[:] = [one for one in visit.complaints if "status of 403" not in one]
    assert ann.get(game)["status"] == "playing"
