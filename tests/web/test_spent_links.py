"""A link works once: what spends it, who may use it, and how its owner hears of that."""

import asyncio

import pytest
from sqlalchemy import delete, select, update

from tests.harness.club import FACE_OFF, HOLD, TRIO
from tests.harness.post import ADDRESS, answer, bounce_of, hand_in, outcomes, reply_to, turn_mails
from tests.web.surfer import Surfer, link
from turnpost.service.admin import cleanup
from turnpost.service.inbox import process
from turnpost.service.outbox import send_mail
from turnpost.service.players import authentication
from turnpost.service.players.mailed_codes import SECRET_LENGTH
from turnpost.store import keys, outbox, tables

pytestmark = pytest.mark.settings(reply_address=ADDRESS)

NEWS = "A new browser opened your seat in Test on Mon 4 Mar 2030, 12:00 (UTC)."


@pytest.fixture
async def game(club):
    return await club.game(options=FACE_OFF)


@pytest.fixture
async def mails(club, game):
    return await turn_mails(club)


async def works(club, mail):
    """Whether a stranger's browser is offered the seat. If not, it is offered a fresh link."""
    stranger = Surfer(club)
    page = await stranger.get(link([mail]))
    if page.buttons != ["Mail me a fresh link"]:
        return True
    action, fields = page.form("Mail me a fresh link")
    pressed = await stranger.request("POST", action, data={"form_key": fields["form_key"]})
    assert pressed.buttons == page.buttons and list(stranger.http.cookies) == ["turnpost-form-key"]
    return False


async def fresh(club, mail):
    await authentication.renew_link(club.server, mail.link_secret)
    [new] = await club.mail()
    return new


async def know(club, surfer, player, by):
    """Give the browser a cookie of that player's."""
    if by == "account":
        await surfer.sign_in(player)
    else:
        await club.game((player.name, "Cy"), name="Other")
        await surfer.take_seat(player.name)


@pytest.mark.parametrize("by", ["account", "another game", "this game"])
async def test_a_request_with_its_owners_cookie_spends_a_link(club, bob, game, mails, surfer, by):
    if by == "this game":
        await surfer.follow(link([await fresh(club, mails["Bob"])]))
    else:
        await know(club, surfer, bob, by)
    assert await works(club, mails["Bob"])
    for _ in range(2):
        page = await surfer.get(link([mails["Bob"]]))
        assert page.path == game and "You are Bob" in page.words()
        assert not await works(club, mails["Bob"])


async def test_a_look_with_no_cookie_or_an_outsiders_spends_nothing(club, cat, mails, surfer):
    await Surfer(club).get(link([mails["Bob"]]))
    await surfer.sign_in(cat)
    await surfer.get(link([mails["Bob"]]))
    assert await works(club, mails["Bob"])


async def test_join_still_joins_after_signing_in_in_another_tab(club, bob, surfer):
    game = await club.lobby()
    [mail] = await club.mail("Bob")
    invitation = await surfer.get(link([mail]))
    await surfer.sign_in(bob)
    await invitation.press("Join")
    assert (await bob.get(game))["status"] == "playing"


async def test_of_two_browsers_that_race_for_a_link_one_gets_it(club, game, mails):
    pages = [await Surfer(club).get(link([mails["Bob"]])) for _ in range(2)]
    opened = await asyncio.gather(*(page.press("Open the game") for page in pages))
    assert [page.path for page in opened].count(game) == 1


@pytest.mark.parametrize("text", ["Hello, all", "deploy 99 Kamchatka", HOLD["Bob"]])
async def test_its_owners_answer_spends_a_link_and_the_receipt_has_another(club, mails, text):
    [receipt] = await answer(club, mails["Bob"], text, Cc="club@club.test")
    assert not await works(club, mails["Bob"])
    assert await works(club, receipt) and await works(club, mails["Ann"])


async def test_an_answer_spends_only_the_link_of_its_own_mail(club, mails):
    other = await fresh(club, mails["Bob"])
    await answer(club, other, "Thanks")
    assert not await works(club, other) and await works(club, mails["Bob"])


async def test_an_answer_that_is_set_aside_spends_it_too(club, mails, monkeypatch):
    monkeypatch.setattr(process, "MAX_ATTEMPTS", 0)
    await answer(club, mails["Bob"], HOLD["Bob"])
    assert (await club.admin.get("/admin/mail/inbox", state="set_aside"))["items"]
    assert not await works(club, mails["Bob"])


async def test_an_answer_to_a_reminder_spends_its_links_in_every_game(club, bob):
    for name in ("One", "Two"):
        game = await club.game(options=FACE_OFF, name=name, clock={"limit": "P2D"})
    [*_, turn] = await club.mail("Bob")
    async with club.server.db.write() as connection:
        await outbox.enqueue(connection, [outbox.Notice("reminder", bob.id)], club.server.now())
    [reminder] = await club.mail("Bob")
    secrets = [url.rpartition("/")[2] for url in reminder.links if "/play/" in url]

    async def usable():
        found = [await authentication.find_link(club.server, secret) for secret in secrets]
        return [one.usable(club.server.now()) for one in found]

    await answer(club, reminder, "Hello", sender="eve@far.test")
    await answer(club, reminder, "Away", Auto_Submitted="auto-replied")
    assert await usable() == [True, True]
    orders = reply_to(reminder, HOLD["Bob"])
    [help] = await hand_in(club, orders, b"Received: again\n" + orders)
    assert help.subject == "Your reply changed nothing" and "Reply-To" not in help.message
    assert await usable() == [False, False] and await works(club, turn)
    assert "Bob" in (await bob.get(game))["waiting_for"]


async def test_neither_a_stranger_nor_an_away_note_spends_it(club, mails):
    stranger = reply_to(mails["Bob"], "Hello", sender="eve@far.test")
    await hand_in(club, stranger, reply_to(mails["Bob"], "Away", Auto_Submitted="auto-replied"))
    assert await outcomes(club) == ["wrong_sender", "ignored: automatic mail"]
    assert await works(club, mails["Bob"])


async def test_a_link_lapses_when_its_seat_commits_and_stays_so(club, ann, bob, game, mails):
    await bob.send(game, 1, [], commit=False)
    assert await works(club, mails["Bob"])
    await bob.send(game, 1, HOLD["Bob"])
    assert not await works(club, mails["Bob"]) and await works(club, mails["Ann"])
    assert await authentication.open_link(club.server, mails["Bob"].link_secret) is None
    later = await fresh(club, mails["Bob"])
    await bob.json("DELETE", f"{game}/steps/1/commit")
    assert not await works(club, mails["Bob"]) and await works(club, later)


async def test_a_link_sent_after_a_move_lasts_until_the_next(club, ann, bob, game, mails):
    [receipt] = await answer(club, mails["Bob"], HOLD["Bob"])
    await ann.send(game, 1, HOLD["Ann"])
    assert await works(club, receipt)
    await bob.send(game, 2, HOLD["Bob"])
    assert not await works(club, receipt)


async def test_the_link_of_a_missed_step_works_until_the_seat_plays(club, bob, game, mails):
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    assert await club.step(game) == 2 and await works(club, mails["Bob"])
    await bob.send(game, 2, HOLD["Bob"])
    assert not await works(club, mails["Bob"])


async def test_spent_and_lapsed_links_offer_a_fresh_one_once_pruned(club, ann, game, mails):
    await answer(club, mails["Bob"], "Hello")
    await ann.send(game, 1, HOLD["Ann"])
    await club.wait(days=31)
    await cleanup.prune(club.server)
    await club.mail()
    stored = {row.hash for row in await club.server.db.rows(select(tables.codes))}
    for name, mail in mails.items():
        assert keys.hashed(mail.link_secret) not in stored
        await (await Surfer(club).get(link([mail]))).press("Mail me a fresh link")
        assert f"You are {name}" in (await Surfer(club).take_seat(name)).words()


async def test_links_of_the_first_release_work_until_they_are_spent(club, ann, game, mails):
    codes = tables.codes.c
    async with club.server.db.write() as connection:
        await connection.execute(update(tables.codes).values(mail=None))
        for mail in mails.values():
            this, secret = codes.hash == keys.hashed(mail.link_secret), mail.link_secret
            old = {"hash": keys.hashed(secret[:SECRET_LENGTH]), "step": None}
            await connection.execute(update(tables.codes).where(this).values(old))
            mail.links = [url.replace(secret, secret[:SECRET_LENGTH]) for url in mail.links]
    await ann.send(game, 1, HOLD["Ann"])
    [receipt] = await answer(club, mails["Bob"], "Hello")
    await cleanup.prune(club.server)
    assert not await works(club, mails["Bob"]) and await works(club, receipt)
    assert (await Surfer(club).follow(link([mails["Ann"]]))).path == game


@pytest.mark.parametrize("by", ["account", "another game", "this game"])
async def test_another_player_of_the_game_cannot_use_it(club, ann, game, mails, surfer, by):
    url = link([mails["Bob"]])
    opened_earlier = await surfer.get(url)
    if by == "this game":
        await surfer.follow(link([mails["Ann"]]))
    else:
        await know(club, surfer, ann, by)
    before = dict(surfer.http.cookies)
    assert "another player of this game" in (await surfer.get(url, 403)).words()
    await opened_earlier.press("Open the game", status=403)
    assert dict(surfer.http.cookies) == before and await works(club, mails["Bob"])


async def test_signing_in_wins_over_seats_held_for_others(club, ann, game, mails, surfer):
    await surfer.follow(link([mails["Bob"]]))
    [bobs] = [value for name, value in surfer.http.cookies.items() if "-seat-" in name]
    own = await club.game(("Ann", "Cy"))
    await surfer.take_seat("Ann")
    await surfer.sign_in(ann)
    assert "You are Ann" in (await surfer.get(game)).words()
    assert [name[-16:] for name in surfer.http.cookies if "-seat-" in name] == [own[-16:]]
    await surfer.get(f"/api/v1{game}", 401, headers={"Authorization": f"Bearer {bobs}"})


async def test_my_own_link_wins_over_a_seat_held_for_another(club, cat, game, mails, surfer):
    await surfer.sign_in(cat)
    await surfer.follow(link([mails["Bob"]]))
    await club.admin.post(f"/admin{game}/replace", {"seat": "Ann", "email": cat.email})
    assert "You are Ann" in (await surfer.take_seat("Cat")).words()


async def test_the_next_mail_tells_of_a_new_browser_even_one_that_has_left(club, ann, surfer):
    game = await club.game(TRIO)
    mails = await turn_mails(club)
    await (await surfer.follow(link([mails["Bob"]]))).press("Forget it in this browser")
    assert await club.mail() == []
    await club.wait(minutes=5)
    async with club.server.db.write() as connection:
        for table in (tables.outbox, tables.log, tables.alerts):
            await connection.execute(delete(table))
    await ann.post(f"{game}/messages", {"text": "Hello"})
    told = await turn_mails(club)
    assert NEWS in told["Bob"].text and NEWS in told["Bob"].html
    assert "new browser" not in told["Cat"].text + (await fresh(club, mails["Bob"])).text


async def test_a_browser_that_has_the_account_is_no_news(club, bob, mails, surfer):
    await surfer.sign_in(bob)
    await surfer.get(link([mails["Bob"]]))
    assert "new browser" not in (await fresh(club, mails["Bob"])).text


async def test_the_news_outlasts_a_mail_that_fails_or_bounces(club, mails, surfer):
    class Broken:
        async def send(self, envelope_from, to, raw):
            raise OSError("the line is cut")

    await surfer.follow(link([mails["Bob"]]))
    await authentication.renew_link(club.server, mails["Bob"].link_secret)
    await send_mail.send_next(club.server, Broken())
    await club.wait(minutes=2)
    [bounced] = await club.mail()
    assert NEWS in bounced.text
    after = await hand_in(club, bounce_of(bounced), reply_to(mails["Bob"], "It works again"))
    assert [NEWS in mail.text for mail in after].count(True) == 1


async def test_the_news_never_goes_to_an_unconfirmed_address(club, bob, mails, surfer):
    await surfer.follow(link([mails["Bob"]]))
    await bob.post("/me/address", {"email": "slip@far.test"}, 202)
    [to_stranger] = await club.mail()
    assert NEWS not in to_stranger.text and NEWS in (await fresh(club, mails["Bob"])).text


async def test_only_told_news_is_pruned_and_erasure_takes_the_rest(club, ann, mails):
    async def players():
        return [row.player_id for row in await club.server.db.rows(select(tables.new_browsers))]

    for mail in mails.values():
        await Surfer(club).follow(link([mail]))
    await fresh(club, mails["Bob"])
    await club.wait(days=91)
    await cleanup.prune(club.server)
    assert await players() == [ann.id]
    await club.admin.json("DELETE", f"/admin/players/{ann.id}")
    assert await players() == []
