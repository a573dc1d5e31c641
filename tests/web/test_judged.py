"""A judge's game in a real browser."""

from playwright.sync_api import expect

from tests.harness import judges
from tests.web.browser import as_admin, assert_accessible, assert_fits, press

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10" width="400" height="100">'
    '<style>circle { fill: teal }</style><circle cx="20" cy="5" r="4"/>'
    "<script>document.title = 1</script></svg>"
)
MORE = rf"""
echo '{PICTURE}' > reports/all/map.svg
echo '<script>document.title = 1</script>' > reports/all/news.html
printf 'a\0b' > 'reports/all/a b#.trn'
"""


def test_reports_are_read_beside_the_editor_and_orders_are_checked(site, visit):
    judges.install(site.process.folder / "data", MORE)
    ann, bob = site.player("Ann"), site.player("Bob")
    game = site.game("judge", [ann, bob], options={"judge": "tally"})
    page = visit.seat(ann)
    expect(page.locator("#standing")).to_contain_text("Tally")
    position, editor = page.locator("#position"), page.locator("#orders")
    expect(position.get_by_text("Seat 0 after 0 lines")).to_be_visible()
    expect(position.get_by_role("img", name="map.svg")).to_have_js_property("naturalWidth", 400)
    position.get_by_text("news.html").click()
    expect(position.get_by_text("<script>document.title = 1</script>")).to_be_visible()
    for name in ("map.svg", "news.html", "a b#.trn"):
        link = position.get_by_role("link", name=f"Download {name}").get_attribute("href")
        headers = page.request.get(site.url + link).headers
        assert headers["content-disposition"].startswith("attachment")
        assert headers["content-security-policy"].startswith("sandbox")

    editor.fill("BAD\n  move")
    press(page, "Commit")
    expect(page.get_by_role("alert")).to_contain_text("line 1: BAD is no order")
    expect(editor).to_have_value("BAD\n  move")
    for text in ("first\n", "go\n  north\n"):
        editor.fill(text)
        press(page, "Commit")
        expect(page.locator("#verdict")).to_contain_text(f"Read {text.count(chr(10))} lines")
    assert ann.get(f"{game}/steps/1/orders")["text"] == ["go\n  north\n"]
    assert_accessible(page)

    bob.send(game, "BOOM")
    expect(page.locator("#plain-orders")).to_contain_text("This turn is delayed")
    admin = as_admin(site, visit)
    admin.goto(f"{site.url}/admin{game}")
    expect(admin.get_by_role("main")).to_contain_text("Tally, turn 1")
    admin.get_by_text("Send a seat's orders back").click()
    admin.locator("#send-back-seat").select_option("Bob")
    press(admin, "Send them back")
    press(admin, "Yes")
    admin.wait_for_url("**done=done")
    bob.send(game, "rest\n")
    expect(position).to_contain_text("Seat 0 after 3 lines")
    expect(editor).to_have_value("")

    page.set_viewport_size({"width": 320, "height": 800})
    assert_fits(page)
    page.get_by_text("Or upload them").click()
    page.locator("#file").set_input_files({"name": "o", "mimeType": "text/plain", "buffer": b"x\n"})
    press(page, "Upload")
    expect(editor).to_have_value("x\n")
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.9)
    page.get_by_role("link", name="Earlier turns").click()
    expect(page.get_by_text("Seat 0 after 0 lines")).to_be_visible()
