"""Every rule set, played by replies that its own bot writes."""

import pytest

from tests.harness.post import answer, heads, on_one_database, turn_mails
from tests.mail.layouts import replies_to
from tests.mail.replies import read
from turnpost.engine import Dice, registry
from turnpost.mail.letter import MARKER
from turnpost.service.common.access import Caller
from turnpost.service.games import views
from turnpost.service.inbox.reply_text import ReplyText, history_of

WITH_BOTS = ["conquest", "front", "regimes"]


async def start(club, rules):
    seats = ["Ann", "Bob", "Cy"][: max(2, registry.rule_set(rules).seat_range[0])]
    return await club.game(seats, rules), await turn_mails(club)


async def sight(club, game, name):
    return await views.seat_position(
        club.server, Caller(club.players[name].id), game.split("/")[-1]
    )


async def bots_reply(club, game, name):
    seen = await sight(club, game, name)
    rules, view = seen.position.rules, seen.position.view(seen.seat.number)
    orders = rules.bot(view, Dice("seed", str(seen.game.step)))
    return "\n".join(rules.write(view, order) for order in orders) or "pass"


async def play(club, game, mails, replies):
    """Each seat always answers the last mail that it got."""
    for _ in range(replies):
        before = await club.admin.get(game)
        if before["status"] == "finished":
            break
        name = before["waiting_for"][0]
        if "reply with the word begin" in mails[name].text:
            text = "begin"
        else:
            assert mails[name].files, f"{name} must act, but wasn't sent the position"
            text = await bots_reply(club, game, name)
        new = await answer(club, mails[name], text)
        own = [mail for mail in new if mail.to == mails[name].to]
        assert "accepted" in own[0].subject or "begun" in own[0].subject, own[0].text
        assert sum(bool(mail.files) for mail in own) <= 1, heads(new)
        mails |= {mail.to.partition("@")[0].title(): mail for mail in new}


async def assert_quoting_gives_nothing(club, game, name, mail, width):
    seen = await sight(club, game, name)
    rules, view = seen.position.rules, seen.position.view(seen.seat.number)
    history = await history_of(club.server, seen.game, seen.seat)
    for layout, message in replies_to(mail, "", width=width).items():
        incoming = read(message)
        problems, ignored = ReplyText(rules, view, incoming, history).untyped()
        assert not (any(incoming.lines) or problems), layout
        assert "wrapped" in layout or layout == "no header" or not ignored, layout


@on_one_database
@pytest.mark.parametrize("rules", WITH_BOTS)
async def test_answering_the_last_mail_plays_on_and_no_line_of_ours_is_an_order(club, rules):
    game, mails = await start(club, rules)
    for width in (40, 52, 64, 72, 76, 78):
        await play(club, game, mails, 1)
        name = (await club.admin.get(game))["waiting_for"][0]
        assert mails[name].text.startswith(MARKER)
        if "reply with the word begin" in mails[name].text:
            continue
        await assert_quoting_gives_nothing(club, game, name, mails[name], width)
    assert (await club.admin.get(game))["step"] > 2


@on_one_database
async def test_where_begin_uses_up_a_step_the_mail_that_asked_for_it_still_takes_orders(club):
    game, mails = await start(club, "regimes")
    for _ in range(10):
        name = (await club.admin.get(game))["waiting_for"][0]
        if "reply with the word begin" in (asked := mails[name]).text:
            break
        await play(club, game, mails, 1)
    step = (await club.admin.get(game))["step"]
    [begun] = await answer(club, asked, "begin")
    assert begun.files and (await club.admin.get(game))["step"] == step + 1
    receipt, *_ = await answer(club, asked, await bots_reply(club, game, name))
    assert "accepted" in receipt.subject
    late, *_ = await answer(club, asked, "begin")
    assert "Too late" in late.subject


async def test_a_seat_that_goes_on_alone_gets_its_position_after_a_pause(club):
    game, mails = await start(club, "regimes")
    for _ in range(10):
        name = (await club.admin.get(game))["waiting_for"][0]
        if "You have begun" in mails[name].subject:
            break
        await play(club, game, mails, 1)
    await club.admin.post(f"/admin{game}/pause")
    await club.mail()
    first_order = (await bots_reply(club, game, name)).splitlines()[0]
    [receipt] = await answer(club, mails[name], first_order)
    assert "accepted" in receipt.subject and not receipt.files
    await club.wait(minutes=5)
    assert await club.mail() == []

    await club.admin.post(f"/admin{game}/resume")
    await club.wait(minutes=2)
    [position] = [mail for mail in await club.mail(name) if mail.files]
    assert "Your move" in position.subject


async def test_a_game_master_is_sent_each_next_position_in_the_receipt(club):
    game = await club.game(rules="battle")
    mail = (await turn_mails(club))["Ann"]
    [receipt] = await answer(club, mail, "place Reavers left\nplace Wardens right\nstart")
    assert receipt.subject == "[Test] Orders accepted. Your move: turn 1 (rolling)"
    sent = await answer(club, receipt, "Fight!")
    assert heads(sent) == [
        ("ann", "Orders accepted. Your move: turn 1 (fought)"),
        ("bob", "Report: turn 1 (fought)"),
    ]
    assert [len(mail.files) for mail in sent] == [1, 1]
    for width in (40, 72):
        await assert_quoting_gives_nothing(club, game, "Ann", sent[0], width)


async def test_a_number_out_of_range_is_refused_in_plain_words(club):
    _, mails = await start(club, "conquest")
    [refusal] = await answer(club, mails["Ann"], "deploy 0 Alaska")
    assert "armies: must be at least 1" in refusal.text
