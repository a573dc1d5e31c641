"""Dead addresses, mending them, and unsubscribing."""

import pytest

from tests.harness.club import HOLD
from tests.harness.post import alerts, answer, bounce_of, hand_in, heads, turn_mails


async def problem(player):
    return (await player.get("/me"))["mail_problem"]


async def play(club, game, step):
    for name, orders in HOLD.items():
        await club.players[name].send(game, step, orders)


@pytest.mark.parametrize("to", [None, "rewritten@provider.test"])
async def test_a_bounce_stops_mail_and_all_concerned_see_it(club, ann, bob, game, mails, to):
    assert await hand_in(club, bounce_of(mails["Bob"], to=to)) == []
    assert "No such user" in await problem(bob)
    assert f"address {bob.id}" in await alerts(club)
    assert [seat["mail_failing"] for seat in (await ann.get(game))["seats"]] == [False, True]
    await play(club, game, 1)
    assert [mail.to for mail in await club.mail()] == [ann.email]


async def test_a_mended_address_gets_the_latest_turn_with_all_that_it_missed(
    club, bob, game, mails
):
    await play(club, game, 1)
    lost = (await turn_mails(club))["Bob"]
    await hand_in(club, bounce_of(lost))
    await play(club, game, 2)
    await club.mail()
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": "bob@new.test"})
    [mail] = await club.mail()
    assert (mail.to, mail.subject) == ("bob@new.test", "[Test] Your move: turn 3 (orders)")
    assert mail.text.count("Bob deployed") == 2 * lost.text.count("Bob deployed") == 2
    assert await alerts(club) == {}


async def test_a_reply_revives_an_address_and_a_late_bounce_kills_it_no_more(club, bob, mails):
    await hand_in(club, bounce_of(mails["Bob"]))
    assert len(await answer(club, mails["Bob"], HOLD["Bob"])) == 2
    await hand_in(club, bounce_of(mails["Bob"]))
    assert await problem(bob) is None


async def test_a_bounce_from_a_former_address_sends_the_mail_to_the_new_one(club, bob, mails):
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": "bob@new.test"})
    await club.mail()
    [again] = await hand_in(club, bounce_of(mails["Bob"]))
    assert (again.to, again.files) == ("bob@new.test", mails["Bob"].files)
    assert await problem(bob) is None


async def test_only_a_lasting_failure_of_the_address_that_we_sent_to_counts(club, ann, bob, mails):
    harmless = [
        bounce_of(mails["Bob"], action="delayed", status="4.4.1 No answer"),
        bounce_of(mails["Bob"], recipient="friend@far.test"),
        bounce_of(mails["Bob"], recipient=ann.email),
        bounce_of(mails["Bob"], status="5.2.2 Mailbox full"),
    ]
    assert await hand_in(club, *harmless) == []
    assert await problem(ann) is await problem(bob) is None
    [again] = (await club.admin.get("/admin/outbox", state="queued"))["items"]
    assert "Mailbox full" in again["last_error"]


async def test_mail_that_comes_back_as_too_large_goes_again_without_its_file(club, bob, mails):
    [again] = await hand_in(club, bounce_of(mails["Bob"], status="5.2.3 Message too large"))
    assert not again.files and "refused as an attachment" in again.text
    assert await hand_in(club, bounce_of(again, status="5.2.3 Message too large")) == []
    assert await problem(bob) is None


async def test_a_mail_that_is_sent_again_has_the_same_events(club, bob, game, mails):
    await play(club, game, 1)
    first = (await turn_mails(club))["Bob"]
    item = (await club.admin.get("/admin/outbox", player=bob.id))["items"][0]
    await club.admin.post(f"/admin/outbox/{item['id']}/resend")
    [again] = await club.mail()
    assert "Bob deployed" in again.text
    assert again.message["Message-ID"] != first.message["Message-ID"]


async def test_one_click_stops_turn_mail_but_not_receipts(club, bob, game, mails):
    link = mails["Bob"].message["List-Unsubscribe"].strip("<>")
    assert (await club.http.post(link, data={"List-Unsubscribe": "One-Click"})).is_success
    await answer(club, mails["Ann"], HOLD["Ann"])
    assert heads(await answer(club, mails["Bob"], HOLD["Bob"])) == [
        ("bob", "Orders accepted: turn 1 (orders)"),
        ("ann", "Your move: turn 2 (orders)"),
    ]


async def test_a_dead_address_gets_the_code_that_it_asks_for_and_so_its_mail_again(
    club, bob, mails
):
    await hand_in(club, bounce_of(mails["Bob"]))
    await club.http.post("/api/v1/sign-in", json={"email": bob.email})
    [asked_for] = await club.mail()
    assert await problem(bob)
    assert (await club.http.post("/api/v1/tokens", json={"code": asked_for.code})).is_success
    assert await problem(bob) is None
    assert heads(await club.mail()) == [("bob", "Your move: turn 1 (orders)")]


async def test_resending_either_sends_or_says_why_not(club, bob, game, mails):
    await hand_in(club, bounce_of(mails["Bob"]))
    item = (await bob.get("/me/outbox"))["items"][0]["id"]
    same = (await club.admin.get("/admin/outbox", player=bob.id))["items"][0]["id"]
    refused = await club.admin.post(f"/admin/outbox/{same}/resend", status=409)
    assert "No such user" in refused["detail"]
    await bob.post(f"/me/outbox/{item}/resend")
    assert heads(await club.mail()) == [("bob", "Your move: turn 1 (orders)")]
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": "cat@club.test"})
    assert "out of date" in (await bob.post(f"/me/outbox/{item}/resend", status=409))["detail"]


@pytest.mark.parametrize(
    ("status", "subject", "remedy"),
    [("5.1.1 No such user", "address", "change-player"), ("5.7.26 No DMARC", "refusal", "DKIM")],
)
async def test_an_alert_says_who_why_where_and_what_to_do_until_they_are_erased(
    club, bob, mails, status, subject, remedy
):
    await hand_in(club, bounce_of(mails["Bob"], status=status))
    text = (await alerts(club))[f"{subject} {bob.id}"]
    assert all(part in text for part in ("Bob <bob@club.test>", status, "games: Test", remedy))
    await club.admin.request("DELETE", f"/admin/players/{bob.id}")
    assert await alerts(club) == {}
