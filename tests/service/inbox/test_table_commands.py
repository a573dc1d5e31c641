"""Declining, voting, taking back, vacations, substitutes, the status and the help, by mail."""

import random
import re
from datetime import timedelta

import pytest

from tests.harness.club import FACE_OFF, HOLD, TRIO, statuses
from tests.harness.post import (
    act,
    answer,
    committed,
    hand_in,
    heads,
    on_one_database,
    post,
    reply_to,
)
from tests.harness.votes import agree, propose
from tests.mail.layouts import addressed, replies_to, wrapped
from tests.mail.replies import reply
from turnpost.service.inbox import acknowledge, command_text, process
from turnpost.service.outbox.letters.command_words import HELP, is_any_command
from turnpost.store.database import Unavailable

HELP_HEADING = "What a reply can hold"


def commands_in(text, verbs=("deploy",), **parameters):
    parted = command_text.part(reply(text, **parameters).typed, verbs, is_answer=False)
    return [(one.name, one.argument) for one in parted.commands]


@pytest.mark.parametrize(
    "text",
    [
        "Vacation 7",
        " vacation  7 days. ",
        "*VACATION 7*",
        "Hi,\nvacation 7",
        "Sorry!\nvacation: 7",
        "deploy 5 Peru\r\nvacation 7\r\nAnn",
        "Hello\n\nvacation\xa07",
        "turnpost vacation 7",
    ],
)
def test_a_command_counts_as_people_type_it(text):
    assert commands_in(text) == [("vacation", "7")]


@pytest.mark.parametrize(
    "text",
    [
        "I don't\nagree",
        "Substitute?",
        "If I am not back,\nsubstitute",
        "> decline",
        "| decline",
        "# decline",
        "I agree",
        "-- \nHelp",
        "My options:\n- substitute\n",
        "Take back what you said",
        "vacation 7 was fun",
    ],
)
def test_chat_is_no_command(text):
    assert commands_in(text) == []


def test_flowed_text_and_a_rule_sets_own_verb_hide_no_command():
    assert commands_in("status \nhelp", format="flowed") == [("status", ""), ("help", "")]
    assert commands_in("reject\nturnpost reject", ["reject"]) == [("reject", "")]


def test_no_way_of_wrapping_a_sentence_makes_a_command():
    dice = random.Random(14)
    words = ["decline", "agree", "reject", "take back", "vacation 7", "substitute", "so", "we may"]
    for _ in range(300):
        sentence = " ".join(["Perhaps", *dice.choices(words, k=dice.randint(1, 20))]) + "."
        assert commands_in(wrapped(sentence, dice.randint(8, 78))) == [], sentence


def test_the_help_names_only_real_commands():
    assert all(is_any_command(words) for listed in HELP for words in listed.split(", "))


async def test_decline_tells_the_host_and_is_too_late_once_the_game_runs(club, ann):
    game = await club.lobby(options=FACE_OFF)
    [invitation] = await club.mail()
    receipt, host = await answer(club, invitation, "No time, sorry.\nDecline")
    assert heads([host, receipt]) == [("ann", "Bob declined"), ("bob", "You have declined")]
    assert statuses(await ann.get(game)) == ["joined", "declined"]
    await answer(club, receipt, "join")
    [late] = await answer(club, invitation, "decline")
    assert "Not done (decline): the game has started" in late.text


async def test_a_vote_counts_for_the_proposal_that_its_mail_told_of(club, ann, game, mails):
    first = await ann.post(f"{game}/proposals", {"act": "end"})
    [draw] = await club.mail("Bob")
    assert "agree" in draw.text
    await ann.post(f"{game}/proposals/{first['id']}/reject")
    await ann.post(f"{game}/proposals", {"act": "end", "winners": ["Ann"]})
    [*_, loss] = await club.mail("Bob")
    for mail in (draw, mails["Bob"]):
        [receipt] = await answer(club, mail, "agree")
        assert receipt.subject == "[Test] Not done (agree)"
    assert (await ann.get(game))["status"] == "playing"

    [help] = await answer(club, loss, "Never!")
    assert ("bob", "Proposal rejected") in heads(await answer(club, help, "reject"))
    assert (await ann.get(f"{game}/proposals"))["items"] == []


async def test_the_status_gives_each_proposals_code(club, ann, bob, game, mails):
    await ann.post(f"{game}/proposals", {"act": "end"})
    await bob.send(game, 1, HOLD["Bob"])
    await club.mail()
    [status] = await answer(club, mails["Bob"], "Status?")
    assert status.subject == "[Test] Status" and status.files == mails["Bob"].files
    for fact in ("Turn 1 waits for Ann", f"| {HOLD['Bob']}", "Deadline: ", "days left: 21"):
        assert fact in status.text
    await answer(club, status, re.search(r"^\| (agree \w+)$", status.text, re.M)[1])
    assert (await ann.get(game))["status"] == "finished"


async def test_the_status_shows_no_position_to_one_who_may_not_see_it(club, ann):
    await club.lobby(options=FACE_OFF, name="Lobby")
    await club.game(options={**FACE_OFF, "move_order": "no_luck_cycle"})
    for mail in await club.mail("Bob"):
        [status] = await answer(club, mail, "status")
        assert "Status" in status.subject and not status.files and "Kamchatka" not in status.text


async def test_take_back_makes_a_draft_unless_it_is_older_than_the_list(club, ann, game, mails):
    early = club.now
    await club.wait(minutes=10)
    [receipt] = await answer(club, mails["Ann"], HOLD["Ann"], date=club.now)
    [refusal] = await answer(club, receipt, "take back", date=early + timedelta(minutes=1))
    assert "you wrote this before" in refusal.text and await committed(ann, game)
    assert heads(await answer(club, receipt, "Take back")) == [("ann", "Taken back")]
    assert await committed(ann, game) is None


async def test_a_file_is_taken_back_and_sent_again(club, ann, bob):
    game = await club.game(TRIO, "relay")
    [mail] = await club.mail("Ann")
    receipt, _ = await answer(club, mail, files={"1.sav": b"wrong"})
    sent = [one for one in await answer(club, receipt, "take back") if one.to == ann.email]
    assert "Taken back" in " ".join(one.subject for one in sent)
    await answer(club, sent[0], files={"1.sav": b"mended"})
    assert (await bob.get(f"{game}/view"))["file"]["size"] == len(b"mended")
    assert (await bob.get(game))["waiting_for"] == ["Bob"]


async def test_the_mended_file_may_come_with_take_back(club, ann, bob):
    game = await club.game(TRIO, "relay")
    [mail] = await club.mail("Ann")
    receipt, _ = await answer(club, mail, files={"1.sav": b"wrong"})
    sent = await answer(club, receipt, "take back", files={"1.sav": b"mended"})
    assert ("ann", "File accepted: turn 1 (move)") in heads(sent)
    assert (await bob.get(f"{game}/view"))["file"]["size"] == len(b"mended")


async def test_a_seat_comes_back_from_the_bot_by_mail(club, ann, game, mails):
    await club.admin.post(f"/admin{game}/bot", {"seat": "Ann"})
    [news] = await club.mail("Ann")
    assert "reply with the words keep seat" in news.text
    await answer(club, news, f"keep seat\n{HOLD['Ann']}")
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_a_substitute_who_declines_is_given_no_deadline(club, ann, bob, cat, game, mails):
    await agree(await propose(ann, game, act="replace", seat="Ann", email=cat.email), bob)
    [invitation] = await club.mail("Cat")
    [receipt] = [one for one in await answer(club, invitation, "decline") if one.to == cat.email]
    assert "You have declined" in receipt.text and "Deadline" not in receipt.text


async def test_commands_go_with_orders_and_each_stands_or_falls_alone(club, ann, game, mails):
    typed = f"vacation 99\nsubstitute\nmail turns\n{HOLD['Ann']}\nvacation 7"
    [receipt] = [one for one in await answer(club, mails["Ann"], typed) if one.to == ann.email]
    assert "accepted" in receipt.subject and "Not done (vacation 99)" in receipt.text
    assert "Ignored" not in receipt.text
    seen = await ann.get(game)
    assert (seen["seats"][0]["vacant"], seen["mail"]) == (True, "turns")
    assert (await ann.get("/me"))["vacation_days_left"] == 14
    await answer(club, receipt, "vacation end\nkeep my seat")
    assert (await ann.get("/me"))["vacation_until"] is None
    assert not (await ann.get(game))["seats"][0]["vacant"]
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_a_command_hides_no_word_that_orders_came_too_late(club, ann, bob, game, mails):
    await ann.send(game, 1, HOLD["Ann"])
    await bob.send(game, 1, HOLD["Bob"])
    await club.mail()
    [late] = await answer(club, mails["Ann"], f"vacation 2\n{HOLD['Ann']}")
    assert "Too late" in late.subject and "on vacation for 2 days" in late.text


async def test_a_strangers_command_does_nothing(club, ann, game, mails):
    await answer(club, mails["Ann"], "vacation 7\nmessage to all: Hi", sender="eve@far.test")
    assert (await ann.get("/me"))["vacation_until"] is None
    assert (await ann.get(f"{game}/messages"))["items"] == []


async def test_a_crash_and_a_second_delivery_do_nothing_twice(club, ann, game, mails, monkeypatch):
    async def crash(*arguments):
        monkeypatch.undo()
        raise Unavailable

    raw = reply_to(mails["Ann"], "vacation 3\nsubstitute\nmessage to all: Away")
    monkeypatch.setattr(acknowledge, "queue", crash)
    await post(club, raw)
    with pytest.raises(Unavailable):
        await act(club)
    await club.wait(seconds=process.CLAIM.seconds + 1)
    await act(club)
    await ann.json("DELETE", "/me/vacation")
    await hand_in(club, b"Received: again\n" + raw)
    assert (await ann.get("/me"))["vacation_until"] is None
    assert len((await ann.get(f"{game}/messages"))["items"]) == 1
    assert await club.log(game) == ["Ann asked for a substitute."]


@on_one_database
async def test_no_quoted_line_is_a_command_in_any_layout(club, ann, bob):
    game = await club.game(TRIO, "relay")
    await club.mail()
    lines = [f"{'x' * pad}. {words}" for pad in (0, 60, 66) for words in ("substitute", "help")]
    note = "\n".join(["substitute", "", "vacation 7", *lines, "message to all: boo"])
    upload = {"filename": "1.sav", "note": note}
    await ann.request("PUT", f"{game}/steps/1/save", params=upload, content=b"1")
    [turn] = await club.mail("Bob")
    [help] = await answer(club, turn, "help")
    for mail in (turn, help):
        for name, message in replies_to(mail, "Thanks.").items():
            [receipt] = await hand_in(club, addressed(message, mail))
            assert receipt.subject.startswith("[Test] No file found"), (name, receipt.text)
            assert "Not done" not in receipt.text
    assert not (await bob.get(game))["seats"][1]["vacant"]
    assert (await bob.get("/me"))["vacation_until"] is None
    assert (await bob.get(f"{game}/messages"))["items"] == []


async def test_a_reply_that_holds_nothing_known_gets_the_help_but_not_for_ever(club, ann, mails):
    mail = mails["Ann"]
    for _ in range(acknowledge.MAX_HELPS):
        [mail] = await answer(club, mail, "I am out until Monday")
        assert HELP_HEADING in mail.text
    assert await answer(club, mail, "I am out until Monday") == []
    [receipt] = await answer(club, mail, HOLD["Ann"])
    assert "accepted" in receipt.subject and HELP_HEADING not in receipt.text
    assert heads(await answer(club, receipt, "help")) == [("ann", "Help")]


async def test_too_many_commands_are_refused_together(club, ann, game, mails):
    [receipt] = await answer(club, mails["Ann"], "substitute\n" * 11 + HOLD["Ann"])
    assert "at most 10" in receipt.text and await committed(ann, game) is None


async def test_a_games_whole_life_by_mail_alone(club, ann):
    """Once the host has made it, nobody does anything but answer mail."""
    game = await club.lobby(TRIO, "relay", clock={"limit": "P2D", "on_timeout": "skip"})
    received = await club.mail()

    def latest(name, subject):
        theirs = [one for one in received if one.to == f"{name.lower()}@club.test"]
        return [one for one in theirs if subject in one.subject][-1]

    async def write(name, subject, text="", **more):
        received.extend(await answer(club, latest(name, subject), text, **more))

    await write("Cat", "Invitation", "decline")
    assert latest("Ann", "Cat declined")
    await write("Bob", "Invitation", "join")
    await write("Cat", "You have declined", "On second thoughts!\njoin")
    await write("Ann", "Your move", "Oops", files={"1.sav": b"wrong"})
    await write("Ann", "File accepted", "take back")
    await write("Ann", "Taken back", "Enjoy.", files={"1.sav": b"one"})
    assert latest("Bob", "Your move").files == {"1.sav": b"one"}

    await write("Bob", "Your move", "vacation 5\nmessage to Cat: Shall we team up?")
    await write("Cat", "Private message", "Agree!")
    assert "| Agree!" in latest("Bob", "Private message from Cat").text
    await club.wait(days=4)
    await write("Bob", "You are on vacation", "status")
    assert "Turn 1 waits for Bob" in latest("Bob", "Status").text
    await write("Bob", "Status", "vacation end\nsubstitute", files={"2.sav": b"two"})
    await write("Bob", "File accepted", "keep seat")
    await write("Cat", "Your move", "winners Cat", files={"3.sav": b"three"})
    await write("Ann", "Cat proposed", "reject")

    await write("Ann", "Your move", "surrender")
    await write("Ann", "Do you really surrender", "yes")
    await write("Bob", "Your move", "winners Bob, Cat", files={"4.sav": b"four"})
    await write("Cat", "Bob proposed", "agree")
    await write("Bob", "Game over: Bob and Cat won", "message to all: Good game")
    await write("Cat", "Message from Bob", "It was.")
    said = [one["text"] for one in (await ann.get(f"{game}/messages"))["items"]]
    assert said == ["It was.", "Good game"]
    assert statuses(await ann.get(game)) == ["surrendered", "joined", "joined"]
