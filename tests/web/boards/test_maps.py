"""Imported maps: from the library's page to the board."""

import pytest
from playwright.sync_api import expect

from tests.rules.conquest.maps.samples import CONQUEST, ROW, SHAPES, SHARED_MAPS, globe, mask, svg
from tests.shared import DATA, needs_shared_data
from tests.web.browser import as_member, assert_accessible

# How many links, as they are drawn, pass under a disc at which they don't end.
UNDER_DISCS = """() => {
  const discs = [...document.querySelectorAll(".land")].map((land) => land.getBBox())
    .map((box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 }));
  const [whole] = document.querySelectorAll(".link");
  const pen = document.createElement("canvas").getContext("2d");
  pen.lineWidth = 2 * 23;
  pen.lineJoin = "round";
  const lines = whole.getAttribute("d").split("M").slice(1);
  const endsAt = (line, { x, y }) => line.split("L").includes(`${Math.round(x)},${Math.round(y)}`);
  const touches = (line, { x, y }) => pen.isPointInStroke(new Path2D(`M${line}`), x, y);
  const under = (line) => discs.some((at) => !endsAt(line, at) && touches(line, at));
  return lines.filter(under).length;
}"""
TINTS = "(all) => all.map((one) => one.style.getPropertyValue('--tint'))"


def board(site, visit, file):
    ann = site.player("Ann")
    map = ann.post("/maps", content=file)
    site.game("conquest", [ann, {"name": "Bot", "bot": True}], options={"map": map["id"]})
    page = visit.seat(ann)
    expect(page.locator(".land")).to_have_count(len(map["territories"]))
    return page


def choose(page, field, content):
    file = {"name": "upload", "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f"input[name={field}]").set_input_files(file)


def test_links_go_round_discs_and_say_where_they_lead_off_the_edge(site, visit):
    page = board(site, visit, ROW)
    assert page.evaluate(UNDER_DISCS) == 0
    assert page.locator(".one-way").get_attribute("d").count("M") == 1
    page = board(site, visit, globe())
    assert page.evaluate(UNDER_DISCS) == 0
    expect(page.locator(".signpost").first).to_contain_text("to T")
    assert len(set(page.locator(".shore").evaluate_all(TINTS))) == 5


@needs_shared_data
@pytest.mark.parametrize("name", SHARED_MAPS)
def test_no_link_of_a_real_map_is_drawn_under_a_disc(site, visit, name):
    assert board(site, visit, (DATA / "maps" / name).read_bytes()).evaluate(UNDER_DISCS) == 0


def test_a_map_goes_into_the_library_with_its_outlines_and_is_played_from_there(site, visit):
    page = as_member(site.player("Ann"), visit, phone=True, viewport={"width": 320, "height": 700})
    page.get_by_role("link", name="Library").click()
    page.get_by_text("Upload a map or a scenario").click()
    page.get_by_label("Name", exact=True).fill("<b>Skerries")
    hostile = svg(SHAPES + "<script>console.error('ran')</script>").encode()
    for outlines in (mask(third=255), hostile):
        choose(page, "file", CONQUEST.encode())
        choose(page, "outlines", outlines)
        page.get_by_role("button", name="Add to the library").click()
        if outlines != hostile:
            expect(page.get_by_role("alert")).to_contain_text("'1066' (territory 3) has no outline")
            expect(page.get_by_label("Name", exact=True)).to_have_value("<b>Skerries")
    expect(page.locator("#done")).to_be_attached()
    preview = page.get_by_alt_text("Preview of <b>Skerries")
    expect(preview).to_have_js_property("complete", True)
    assert preview.evaluate("(picture) => picture.naturalWidth") > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert_accessible(page)

    page.get_by_role("link", name="Set up a game on <b>Skerries").click()
    page.get_by_role("button", name="Create the game").click()
    expect(page.locator(".map:not(.discs) .land")).to_have_count(3)
    assert page.locator(".map script").count() == 0

    page.goto(f"{site.url}/library")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Remove <b>Skerries from the library?")).to_be_visible()


def test_the_new_games_form_takes_a_map_and_then_its_outlines(site, visit):
    page = as_member(site.player("Ann"), visit)
    page.goto(f"{site.url}/new/conquest")
    choose(page, "file", CONQUEST.replace("Fjords", "Lofoten").encode())
    discs = page.get_by_alt_text("Preview of Lofoten").get_attribute("src")
    choose(page, "outlines", mask())
    expect(page.get_by_alt_text("Preview of Lofoten")).not_to_have_attribute("src", discs)
    expect(page.locator("option", has_text="Lofoten")).to_have_count(1)
    page.get_by_role("button", name="Create the game").click()
    expect(page.locator(".map:not(.discs) .land")).to_have_count(3)
