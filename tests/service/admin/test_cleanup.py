"""Nothing depends on the rows of the outbox, the log or the alerts, so they can be pruned."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from tests.harness.club import FACE_OFF, HOLD, TRIO
from tests.harness.post import ADDRESS, answer, committed, heads, turn_mails
from tests.service.admin.backups import release, restored
from turnpost.service.admin import cleanup
from turnpost.service.common.errors import NotFound
from turnpost.service.players import addresses, authentication
from turnpost.store import keys, tables

pytestmark = pytest.mark.settings(reply_address=ADDRESS)


async def wipe(club):
    async with club.server.db.write() as connection:
        for table in (tables.outbox, tables.log, tables.alerts):
            await connection.execute(delete(table))


async def prune(club, **after):
    await club.wait(**after)
    while await cleanup.prune(club.server):
        pass


async def column(club, column):
    return sorted(row[0] for row in await club.server.db.rows(select(column)))


def unsubscribe_code(mail):
    return mail.message["List-Unsubscribe"].strip(" <>").rpartition("/")[2]


async def test_who_paused_a_game_and_who_has_left_it_are_not_kept_in_its_log(
    club, ann, bob, cat, toy
):
    game = await toy()
    await bob.post(f"{game}/substitute")
    await cat.post(f"{game}/join")
    await cat.post(f"{game}/substitute")
    await club.admin.post(f"/admin{game}/pause")
    await wipe(club)
    await ann.post(f"{game}/resume", None, 403)
    await bob.post(f"{game}/join", None, 403)


async def test_which_messages_were_mailed_is_not_kept_in_the_outbox(club, ann, toy):
    game = await toy(TRIO)
    await ann.post(f"{game}/messages", {"text": "Old news"})
    await club.mail()
    await wipe(club)
    await ann.post(f"{game}/messages", {"text": "Fresh news"})
    [mail] = await club.mail("Bob")
    assert "Fresh news" in mail.text and "Old news" not in mail.text


async def test_when_a_list_was_written_is_not_kept_in_the_outbox(club, ann):
    game = await club.game(options=FACE_OFF)
    mail, written = (await turn_mails(club))["Ann"], club.now + timedelta(minutes=2)
    await club.wait(minutes=3)
    await answer(club, mail, HOLD["Ann"], date=written)
    await wipe(club)
    late = await answer(
        club, mail, "deploy 2 Alaska\ndeploy 3 Alaska", date=written - timedelta(seconds=9)
    )
    assert heads(late) == [("ann", "Your later orders kept: turn 1 (orders)")]
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_that_a_server_is_held_is_not_kept_in_its_alerts(club, other_url):
    await club.game(options=FACE_OFF)
    async with restored(club, other_url) as new:
        await wipe(new)
        assert (await new.admin.get("/admin/status"))["held"]
        assert (await release(new, play_lost=True))["reopened"] == 1


async def test_old_mail_rows_go_but_not_those_that_may_still_be_sent(club, bob, monkeypatch):
    monkeypatch.setattr(cleanup, "BATCH", 1)
    await bob.json("PATCH", "/me", {"unsubscribed": True})
    await club.game(options=FACE_OFF)
    await answer(club, (await turn_mails(club))["Ann"], HOLD["Ann"])
    before = await column(club, tables.outbox.c.id)
    await prune(club, days=89)
    assert set(before) <= set(await column(club, tables.outbox.c.id))
    await prune(club, days=2)
    assert await column(club, tables.outbox.c.state) == ["blocked", "blocked", "queued"]
    assert await column(club, tables.inbox.c.id) == []
    await bob.json("PATCH", "/me", {"unsubscribed": False})
    assert any("Your move" in mail.subject for mail in await club.mail("Bob"))


async def test_spent_codes_go_and_reply_addresses_last_until_long_after_the_game(club, ann):
    game = await club.game(options=FACE_OFF)
    await club.http.post("/api/v1/sign-in", json={"email": ann.email})
    [mail] = [mail for mail in await club.mail("Ann") if "Your move" in mail.subject]
    await prune(club, minutes=1)
    assert set(await column(club, tables.codes.c.purpose)) == {"link", "reply", "sign_in"}
    await prune(club, days=200)
    assert set(await column(club, tables.codes.c.purpose)) == {"reply"}
    await answer(club, mail, HOLD["Ann"])
    assert await committed(ann, game) == [HOLD["Ann"]]
    await club.admin.post(f"/admin{game}/end")
    await club.mail()
    await prune(club, days=91)
    assert await column(club, tables.codes.c.purpose) == []


async def test_a_pruned_link_opens_nothing_but_still_offers_a_fresh_one(club, bob):
    await club.game(options=FACE_OFF)
    old = (await turn_mails(club))["Bob"]
    await prune(club, days=31)
    await club.mail()
    assert keys.hashed(old.link_secret) not in await column(club, tables.codes.c.hash)
    assert await authentication.open_link(club.server, old.link_secret) is None
    assert "fresh link" in (await club.http.get(f"/play/{old.link_secret}")).text
    await authentication.renew_link(club.server, old.link_secret)
    [fresh] = await club.mail()
    assert fresh.to == bob.email and await authentication.open_link(club.server, fresh.link_secret)

    forged = old.link_secret[:-1] + ("0" if old.link_secret[-1] != "0" else "1")
    assert (await club.http.get(f"/play/{forged}")).status_code == 404
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": "new@club.test"})
    assert (await club.http.get(f"/play/{old.link_secret}")).status_code == 404


async def test_a_link_of_the_first_release_keeps_its_row(club):
    await club.game(options=FACE_OFF)
    await club.mail()
    links = tables.codes.c.purpose == "link"
    async with club.server.db.write() as connection:
        await connection.execute(update(tables.codes).where(links).values(step=None))
    before = await column(club, tables.codes.c.hash)
    await prune(club, days=400)
    assert await column(club, tables.codes.c.hash) == before


async def test_an_old_mail_still_unsubscribes_its_reader_and_nobody_else(club, ann, bob):
    await club.game(options=FACE_OFF)
    code = unsubscribe_code((await turn_mails(club))["Bob"])
    await prune(club, days=400)
    with pytest.raises(NotFound):
        await addresses.unsubscribe(club.server, code.replace(bob.id, ann.id))
    await addresses.unsubscribe(club.server, code)
    assert [(await one.get("/me"))["unsubscribed"] for one in (ann, bob)] == [False, True]
