from playwright.sync_api import expect

from tests.web.browser import as_admin, assert_accessible, press


def test_choices_outlast_a_refusal_and_live_updates_and_the_act_names_its_target(site, visit):
    ann, bob, cat, dee = map(site.player, ("Ann", "Bob", "Cat", "Dee"))
    game = site.game("conquest", [ann, bob, cat, dee])
    page = as_admin(site, visit)
    page.goto(site.url + game)
    for fold in ("controls-list", "act-replace"):
        page.locator(f"#{fold} > summary").click()
    seat, address = page.locator("#replace-seat"), page.locator("#replace-email")
    seat.select_option("Cat")
    address.fill(bob.email)
    press(page, "Give a seat to another player")
    expect(page.locator("h1")).to_contain_text(f"Cat's seat to {bob.email}")
    assert_accessible(page)
    press(page, "Yes")
    expect(page.locator("#problems")).to_contain_text("holds a seat")

    for fold in ("end", "clock", "boot"):
        page.locator(f"#act-{fold} > summary").click()
    page.locator("#boot-seat").select_option("Dee")
    for name in ("Bob", "Dee"):
        page.locator("#act-end").get_by_label(name).check()
    page.get_by_label("Deadlines").select_option("schedule")
    page.get_by_label("Mon", exact=True).uncheck()
    page.get_by_label("Time zone").fill("Asia/To")
    site.admin.post(f"/admin{game}/boot", {"seat": "Dee"})
    expect(page.locator("#replace-seat option")).to_have_count(4)
    site.admin.post(f"/admin{game}/pause")
    expect(page.locator("#act-resume")).to_be_visible()

    page.keyboard.type("kyo")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    expect(page.get_by_label("Mon", exact=True)).not_to_be_checked()
    expect(seat).to_have_value("Cat")
    expect(address).to_have_value(bob.email)
    expect(page.locator("#boot-seat")).to_have_value("Dee")
    expect(page.locator("#act-end label:has(:checked)")).to_have_text(["Bob", "Dee"])

    page.goto(f"{site.url}/new/conquest")
    page.get_by_label("Name of the game").fill("Kept")
    huge = {"name": "huge.map", "mimeType": "text/plain", "buffer": bytes(13 * 2**20)}
    page.locator("[name=file]").set_input_files(huge)
    expect(page.get_by_role("alert")).to_have_text("This file has more than 10 MB.")
    expect(page.get_by_label("Name of the game")).to_have_value("Kept")


def test_without_scripts_a_refusal_is_in_plain_words_and_the_form_is_kept(site, visit):
    game = site.game("conquest", [site.player("Ann"), site.player("Bob")])
    page = as_admin(site, visit, java_script_enabled=False)
    page.goto(f"{site.url}/admin{game}")
    page.locator("#act-clock > summary").click()
    page.get_by_label("Deadlines").select_option("limit")
    page.get_by_label("A late seat").first.select_option("skip")
    page.get_by_label("Boot after misses").fill("101")
    page.locator("[name='clock.amount']").fill("400")
    press(page, "Change the clock")
    expect(page.locator("#problems li")).to_have_text(
        ["Clock, limit: must be from 1 second to 366 days.", "Clock, misses: must be at most 100."]
    )
    expect(page.get_by_label("Boot after misses")).to_be_visible()
    expect(page.get_by_label("A late seat").first).to_have_value("skip")
