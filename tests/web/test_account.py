import pytest

from tests.web.surfer import Surfer, link
from turnpost.service.players import addresses


@pytest.fixture
async def settings(surfer, ann):
    await surfer.sign_in(ann)
    return await surfer.get("/settings")


async def test_the_zone_quiet_hours_and_a_vacation_are_set_and_cleared(settings, ann):
    refused = await settings.press("Save", {"time_zone": "Mars", "start": "23:00"}, 422)
    assert "no such time zone" in refused.words() and refused.value("start") == "23:00"
    page = await refused.press("Save", {"time_zone": "Europe/Oslo", "end": "07:00"})
    page = await page.press("Go on vacation", {"days": "2"})
    me = await ann.get("/me")
    assert (me["time_zone"], me["quiet_hours"]["end"]) == ("Europe/Oslo", "07:00")
    assert "away until Wed 6 Mar, 13:00 CET" in page.words()

    await (await page.press("I am back")).press("Save", {"start": "", "end": ""})
    me = await ann.get("/me")
    assert (me["quiet_hours"], me["vacation_until"]) == (None, None)


async def test_an_address_changes_only_by_the_button_behind_its_link(club, settings, ann):
    await settings.press("Change", {"email": "new@club.test"})
    page = await Surfer(club).get(link(await club.mail("New"), "address"))
    assert (await ann.get("/me"))["email"] == ann.email
    await page.press("Use this address")
    assert (await ann.get("/me"))["email"] == "new@club.test"


async def test_stopped_mail_is_explained_and_started_again(club, settings, surfer, ann):
    async with club.server.db.write() as connection:
        await addresses.mark_dead(club.server, connection, ann.id, ann.email, "550 no such user")
    page = await settings.press("Stop all game mail")
    assert "550 no such user" in page.words() and "no game mail" in (await surfer.get("/")).words()
    await (await page.press("It works again")).press("Send me mail again")
    me = await ann.get("/me")
    assert (me["mail_problem"], me["unsubscribed"]) == (None, False)

    await (await surfer.get("/settings/mail")).press("Resend")
    assert [mail.subject for mail in await club.mail("Ann")] == ["Sign in to Turnpost"]


async def test_a_token_is_shown_once_works_and_is_revoked(settings, surfer):
    token = (await settings.press("Make an API token", {"token_name": "script"})).words(".secret")
    bearer = {"Authorization": f"Bearer {token}"}
    await surfer.get("/api/v1/me", headers=bearer)
    page = await surfer.get("/settings")
    assert token not in page.html
    place = next(n for n, li in enumerate(page.tree.css("#tokens li"), 1) if "script" in li.text())
    await page.press("Revoke", within=f"#tokens li:nth-child({place})")
    await surfer.get("/api/v1/me", 401, headers=bearer)


async def test_a_webhook_is_added_and_removed(settings, surfer, ann):
    await settings.press("Add", {"url": "ftp://hooks.club.test"}, 422)
    page = await settings.press("Add", {"url": "https://hooks.club.test/a", "form": "discord"})
    assert page.words(".secret").startswith("whsec_")
    assert [hook["form"] for hook in (await ann.get("/me/webhooks"))["items"]] == ["discord"]
    await (await surfer.get("/settings")).press("Remove")
    assert (await ann.get("/me/webhooks"))["items"] == []
