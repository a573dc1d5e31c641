"""A mailed list is played as it was meant, or not at all."""

import re

import pytest
from sqlalchemy import update

from tests.harness.club import FACE_OFF
from tests.harness.post import answer, committed, hand_in, on_one_database, turn_mails
from tests.mail.layouts import WROTE, addressed, header, prefixed, replies_to, wrapped
from tests.mail.replies import compose
from turnpost.mail.letter import END_MARKER
from turnpost.store import tables

pytestmark = pytest.mark.settings(rate_limit=1000)

DEPLOY, ATTACK = "deploy 5 Alaska", "attack 4 Alaska to Yukon"
UNREAD = [f"Then {ATTACK}", f"I {ATTACK}", "4 Alaska -> Yukon"]


@pytest.fixture
def send(club, mails):
    """Ann's reply with just this text. Gives her receipt."""

    async def send(text, **more):
        message = compose(text, **more) if isinstance(text, str) else text
        [receipt, *_] = await hand_in(club, addressed(message, mails["Ann"]))
        return receipt

    return send


def is_refused_for(line, receipt):
    return "refused" in receipt.subject and line in receipt.text.partition("What is wrong")[2]


async def test_a_line_that_looks_like_an_order_keeps_the_last_list_from_closing_the_step(
    club, ann, game, mails
):
    await answer(club, mails["Bob"], "deploy 5 Kamchatka")
    for line in UNREAD:
        [receipt] = await answer(club, mails["Ann"], f"{DEPLOY}\n{line}")
        assert is_refused_for(line, receipt) and "did you mean" in receipt.text
    assert (await club.step(game), await committed(ann, game)) == (1, None)


async def test_chat_refuses_nothing_and_a_line_may_hold_more(club, ann, game, mails):
    chat = ["Play well, Bob!", "I was in Peru until the 3rd"]
    text = f"{chat[0]}\n{DEPLOY}; attack Yukon from Alaska with 4 # at last\n{chat[1]}"
    [receipt] = await answer(club, mails["Ann"], f"{text}\n-- \nAnn. We play at 7 Mill Lane")
    assert await committed(ann, game) == [DEPLOY, ATTACK]
    assert all(line in receipt.text.partition("Ignored")[2] for line in chat)


@on_one_database
@pytest.mark.parametrize("line", [ATTACK, "Alaska attacks Yukon with 4"])
async def test_an_order_below_the_quote_is_understood_or_refuses_in_every_layout(
    ann, game, mails, send, line
):
    understood = set()
    for name, message in replies_to(mails["Ann"], DEPLOY, line).items():
        if not is_refused_for(line, await send(message)):
            assert await committed(ann, game) == [DEPLOY, ATTACK], name
            understood.add(name)
    marked = {"prefixed", "wrapped, then prefixed", "prefixed, then wrapped", "gmail"}
    assert understood == (marked if line == ATTACK else set())


@on_one_database
async def test_chat_below_an_outlook_quote_is_listed_and_nothing_of_ours(mails, send):
    receipt = await send(replies_to(mails["Ann"], DEPLOY, "Play well, Bob!")["outlook, wrapped"])
    assert "accepted" in receipt.subject
    assert "Ignored\n-------\n\n| Play well, Bob!\n\n" in receipt.text


@on_one_database
async def test_an_order_within_our_mail_or_below_one_with_no_end_refuses(mails, send):
    ours = mails["Ann"].text
    old = f"{DEPLOY}\n{header()}\n{ours.replace(END_MARKER, '')}"
    assert "accepted" in (await send(old)).subject
    for line in [ATTACK, *UNREAD, "Alaska attacks Yukon with 4", "Alaska to Yukon, 4 armies"]:
        inline = ours.replace("How to reply", f"{line}\nHow to reply")
        assert is_refused_for(line, await send(f"{DEPLOY}\n{header()}\n{inline}"))
        assert is_refused_for(line, await send(f"{old}\n{line}"))


@on_one_database
async def test_an_order_typed_anywhere_in_our_mail_refuses_however_often_it_was_echoed(
    club, ann, game, mails
):
    """From the second time on, the quoted mail is a receipt that repeats the line."""
    for line in (ATTACK, UNREAD[0], "Alaska attacks Yukon with 4"):
        mail = mails["Ann"]
        for quote in (lambda text: f"{header()}\n{text}", prefixed) * 2:
            marker, _, lead, rest = mail.text.split("\n", 3)
            typed_in = "\n".join([marker, "", lead, line, rest])
            [mail] = await hand_in(club, addressed(compose(f"{DEPLOY}\n{quote(typed_in)}"), mail))
            assert is_refused_for(line, mail), mail.text
    assert await committed(ann, game) is None


@on_one_database
async def test_an_example_from_which_the_bar_was_deleted_refuses(mails, send):
    examples = mails["Ann"].text.partition("How to reply")[2]
    example = re.search(r"(?m)^\| (.*)", examples)[1]
    edited = mails["Ann"].text.replace(f"| {example}", example)
    assert "refused" in (await send(f"{DEPLOY}\n{header()}\n{edited}")).subject


@on_one_database
async def test_a_mail_of_which_no_fingerprint_was_kept_can_be_quoted(club, mails, send):
    await club.server.db.execute(update(tables.codes).values(fingerprint=None))
    for name, message in replies_to(mails["Ann"], DEPLOY).items():
        assert "accepted" in (await send(message)).subject, name
        await club.server.db.execute(update(tables.codes).values(fingerprint=None))


@on_one_database
async def test_our_lines_refuse_nothing_whatever_the_name_and_however_they_are_joined(club):
    await club.game(options=FACE_OFF, name="Attack on Peru 2")
    mail = (await turn_mails(club))["Ann"]
    joined = re.sub(r"(?m)^(\w.{30,})\n(?=\w)", r"\1 ", mail.text)
    for ours in (mail.text, wrapped(mail.text, 40), joined, mail.text.replace("Yukon", "Yuk?n")):
        reply = compose(f"{DEPLOY}\n{header(subject=mail.subject)}\n{ours}")
        [receipt] = await hand_in(club, addressed(reply, mail))
        assert "accepted" in receipt.subject, receipt.text


@on_one_database
async def test_what_only_resembles_the_start_of_a_quote_hides_no_order(mails, send):
    await send(f"{DEPLOY}\n{ATTACK}")
    for between in (
        "From: Alaska\nTo: Yukon",
        "From: Ann <ann@club.test>\nTo: Turnpost <turns@club.test>",
        "On turn 2 Bob wrote:",
    ):
        for quote in ("", f"{WROTE}\n{prefixed(mails['Ann'].text)}", header() + mails["Ann"].text):
            assert is_refused_for(ATTACK, await send(f"{DEPLOY}\n{between}\n{ATTACK}\n\n{quote}"))
    assert is_refused_for(ATTACK, await send(f"{DEPLOY}\nFrom: Alaska\n{ATTACK}\nTo: Yukon"))
    assert is_refused_for(ATTACK, await send(f"{DEPLOY}\nSent from my iPhone {ATTACK}"))


async def test_earlier_orders_further_down_the_thread_are_neither_played_nor_refused(
    ann, game, mails, send
):
    earlier, ours = f"Hi\n{DEPLOY}\n{ATTACK}\n", mails["Ann"].text
    mine = f"{header('Ann <ann@club.test>')}\n{earlier}"
    for thread in (
        f"{mine}\n{header()}\n{ours}",
        f"{mine}\n{WROTE}\n{prefixed(ours)}",
        f"{header()}\n{ours}\n{mine}\n{header()}\n{ours}",
        WROTE + "\n" + prefixed(f"{WROTE}\n{prefixed(ours)}\n{earlier}"),
        WROTE + "\n" + prefixed(f"{ours}\n{mine}"),
    ):
        assert "accepted" in (await send(f"{DEPLOY}\n\n{thread}")).subject
        assert await committed(ann, game) == [DEPLOY]

    # Where nothing shows the end of her earlier mail, only the stored list is known to be old.
    assert is_refused_for(ATTACK, await send(f"{DEPLOY}\n\n{mine}"))
    await send(earlier)
    assert "accepted" in (await send(f"{DEPLOY}\n\n{mine}")).subject
    assert await committed(ann, game) == [DEPLOY]


@on_one_database
async def test_no_message_of_an_opponent_gives_an_order_or_refuses_a_list(
    club, ann, bob, game, mails
):
    lines = [f"{'x' * 66} {words}" for words in (ATTACK, END_MARKER, f"Then {ATTACK}")]
    await bob.post(f"{game}/messages", {"text": "\n".join([END_MARKER, *lines])})
    await club.wait(minutes=20)
    [mail] = [one for one in await club.mail("Ann") if "Message" in one.subject]
    for name, message in replies_to(mail, DEPLOY).items():
        [receipt] = await hand_in(club, addressed(message, mail))
        assert "accepted" in receipt.subject, (name, receipt.text)
        assert await committed(ann, game) == [DEPLOY], name


@on_one_database
async def test_lines_pasted_from_our_mail_refuse_nothing(club, ann, game, mails):
    await answer(club, mails["Ann"], f"{DEPLOY}\nattack 9 Alaska to Yukon")
    *_, mail, _ = await answer(club, mails["Bob"], "deploy 5 Kamchatka")
    pasted = "\n".join(mail.text.splitlines()[1:-1])
    await hand_in(club, addressed(compose(f"{pasted}\n{DEPLOY}"), mail))
    assert await committed(ann, game, 2) == [DEPLOY]


@on_one_database
async def test_a_comment_swallows_no_line_and_a_wrapped_row_of_orders_is_whole(ann, game, send):
    long = f"{DEPLOY} # since everything that I have must go to the north"
    assert is_refused_for(UNREAD[0], await send(f"{long}\n{UNREAD[0]}"))
    assert is_refused_for(UNREAD[0], await send(f"{DEPLOY} # all \n{UNREAD[0]}", format="flowed"))
    orders = [DEPLOY, "move 3 Alaska to Kamchatka", ATTACK]
    await send(wrapped("; ".join(orders), 66))
    assert await committed(ann, game) == orders


@on_one_database
async def test_a_file_waits_while_its_next_seat_is_in_doubt(club, ann):
    game = await club.game(["Ann", "Bob", "Cy"], "relay")
    mail, files = (await turn_mails(club))["Ann"], {"1.sav": b"1"}
    for line in ("Then next Cy", "Cy is next"):
        [receipt] = await answer(club, mail, line, files=files)
        assert is_refused_for(line, receipt)
    below = replies_to(mail, "Here", "next Cy")["outlook"]
    below.add_attachment(b"1", "application", "octet-stream", filename="1.sav")
    assert is_refused_for("next Cy", (await hand_in(club, addressed(below, mail)))[0])

    note = "See you next week, Bob\nWinners # all of us"
    await answer(club, mail, f"{note}\nnext Cy # he asked", files=files)
    assert (await ann.get(game))["waiting_for"] == ["Cy"]
    assert (await ann.get(f"{game}/view"))["file"]["note"] == note
