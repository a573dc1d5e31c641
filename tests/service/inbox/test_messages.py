"""Messages by mail: answers, and the `message` command."""

import pytest

from tests.harness.club import FACE_OFF, HOLD, TRIO
from tests.harness.post import (
    answer,
    committed,
    hand_in,
    heads,
    on_one_database,
    reply_to,
    turn_mails,
)
from tests.mail.layouts import addressed, replies_to
from turnpost.service.inbox import mailed_messages

START = [*FACE_OFF["position"], {"territory": "Peru", "owner": "Cat", "armies": 10}]
NOT_SENT = [("ann", "Nobody got your message")]


@pytest.fixture
async def game(club, ann, bob, cat):
    return await club.game(TRIO, options={"position": START})


@pytest.fixture
def say(club, bob, game, mails):
    """Bob's message. Gives Ann's mail of it."""

    async def say(text="Truce?", to="table"):
        await bob.post(f"{game}/messages", {"text": text, "to": to})
        [mail] = await club.mail("Ann")
        return mail

    return say


async def heard(player, game):
    listed = (await player.get(f"{game}/messages"))["items"]
    return [(one["text"], one["to"]) for one in reversed(listed) if one["seat"] != "Bob"]


async def test_an_answer_reaches_those_who_got_the_message(club, bob, cat, game, say):
    public, private = await say(), await say("And Cat?", ["Ann"])
    assert "What you write in reply goes to Bob, in private." in private.text
    sent = await answer(club, public, "Gladly.\n\n\n\nAnn\n-- \nQueen of Gaul")
    assert sorted(heads(sent)) == [
        ("ann", "Message sent"),
        ("bob", "Message from Ann"),
        ("cat", "Message from Ann"),
    ]
    before = await cat.get(game)
    sent = await answer(club, private, "Her turn will come.")
    assert sorted(heads(sent)) == [("ann", "Message sent"), ("bob", "Private message from Ann")]
    assert await cat.get(game) == before
    assert await heard(cat, game) == [("Gladly.\n\nAnn", "table")]
    assert (await heard(bob, game))[1:] == [("Her turn will come.", ["Bob"])]


async def test_an_answer_goes_to_the_team_and_outlasts_the_game(club, bob, cat):
    game = await club.game([{"name": n, "team": t} for n, t in zip(TRIO, "AAB", strict=True)])
    await bob.post(f"{game}/messages", {"text": "Well fought", "to": "team"})
    [*_, mail] = await club.mail("Ann")
    await club.admin.post(f"/admin{game}/end")
    await answer(club, mail, "You too")
    assert (await heard(bob, game), await heard(cat, game)) == ([("You too", "team")], [])


async def test_nobody_gets_an_answer_with_a_line_like_an_order(club, ann, bob, game, say):
    mail = await say()
    for line in (HOLD["Ann"], "Then attack 4 Alaska to Yukon", "4 Alaska -> Yukon"):
        [receipt] = await answer(club, mail, f"Sure.\n{line}")
        assert heads([receipt]) == NOT_SENT and f"| {line}" in receipt.text
    assert heads(await answer(club, mail, "Mine", files={"a.sav": b"a"})) == NOT_SENT
    assert (await heard(bob, game), await committed(ann, game)) == ([], None)
    await answer(club, receipt, HOLD["Ann"])
    assert await committed(ann, game) == [HOLD["Ann"]]
    await answer(club, mail, "Sure.\n# attack 4 Alaska to Yukon")
    assert await heard(bob, game) == [("Sure.\nattack 4 Alaska to Yukon", "table")]


async def test_an_answer_of_nothing_but_orders_is_played(club, ann, bob, game, say):
    [receipt] = await answer(club, await say(), f"{HOLD['Ann']}\n-- \nAnn")
    assert "accepted" in receipt.subject and "Nobody got this as a message" in receipt.text
    assert (await heard(bob, game), await committed(ann, game)) == ([], [HOLD["Ann"]])


async def test_a_commands_word_is_talk_in_an_answer(club, ann, bob, game, say):
    mail, words = await say(), ["Agree.", "Surrender!", "pass", "Help!", "Substitute", "yes"]
    for word in words:
        [receipt] = [one for one in await answer(club, mail, word) if one.to == ann.email]
        assert receipt.subject == "[Test] Message sent" and "only talk" in receipt.text
    assert await heard(bob, game) == [(word, "table") for word in words]
    assert await committed(ann, game) is None


@on_one_database
async def test_only_the_typed_part_is_sent_in_any_layout(club, bob, game, say):
    mail = await say(f"{'x' * 66} message to Cat: boo\nmessage to Cat: boo", ["Ann"])
    layouts = list(replies_to(mail, ""))
    for at, name in enumerate(layouts):
        await hand_in(club, addressed(replies_to(mail, f"Fine {'!' * at}")[name], mail))
    assert await heard(bob, game) == [
        (f"Fine {'!' * at}".strip(), ["Bob"]) for at in range(len(layouts))
    ]
    assert await heard(club.players["Cat"], game) == []


async def test_an_answer_skips_the_substitute_of_a_reader(club, game, say):
    both, one, dan = await say(to=["Ann", "Cat"]), await say(to=["Ann"]), await club.player("Dan")
    await club.admin.post(f"/admin{game}/replace", {"seat": "Bob", "email": dan.email})
    await club.mail()
    assert heads(await answer(club, one, "Just us")) == NOT_SENT
    await answer(club, both, "Just us three")
    assert await heard(club.players["Cat"], game) == [("Just us three", ["Cat"])]
    assert await heard(dan, game) == []


async def test_a_message_follows_the_orders_and_is_posted_once(club, ann, bob, cat, game, mails):
    typed = f"{HOLD['Ann']}\nMessage to bob & CAT: Hello,\nboth.\n\nmessage to Bob\nNot her."
    raw = reply_to(mails["Ann"], typed)
    sent = await hand_in(club, raw, raw, b"Received: again\n" + raw)
    [receipt] = [mail for mail in sent if mail.to == ann.email]
    assert "accepted" in receipt.subject and "went to Bob and Cat, in private" in receipt.text
    assert await heard(cat, game) == [("Hello,\nboth.", ["Bob", "Cat"])]
    assert (await heard(bob, game))[1:] == [("Not her.", ["Bob"])]


async def test_orders_below_a_message_are_neither_sent_nor_half_played(club, ann, bob, game, mails):
    typed = f"{HOLD['Ann']}\nmessage to all: Good luck\nattack 4 Alaska to Yukon"
    assert heads(await answer(club, mails["Ann"], typed)) == NOT_SENT
    assert (await heard(bob, game), await committed(ann, game)) == ([], None)


async def test_talk_that_is_wrapped_before_the_word_opens_none(club, ann, bob, game, mails):
    talk = "Sorry for the wait, but I could do nothing before I had sent a\nmessage to Bob"
    await answer(club, mails["Ann"], f"{talk}\n\n{HOLD['Ann']}")
    assert heads(await answer(club, mails["Ann"], f"{talk}: he said no")) == NOT_SENT
    assert (await heard(bob, game), await committed(ann, game)) == ([], [HOLD["Ann"]])


async def test_a_message_that_cannot_go_as_addressed_goes_nowhere(club, ann, bob, game, say):
    mail = await say()
    for typed, cause in {
        "message to Bbo: psst": "did you mean Bob?",
        "message to Bob psst": "no seat called",
        "message: psst": "say who is to read it",
        "message to team: psst": "you are in no team",
        "message to Bob:": "it has no text",
        f"message to Bob: {'psst ' * 900}": "at most 4,000 characters",
    }.items():
        [receipt] = await answer(club, mail, typed)
        assert heads([receipt]) == NOT_SENT and cause in receipt.text
    await ann.json("PUT", f"{game}/private-messages", {"allowed": False})
    [receipt] = await answer(club, mail, "message to Bob: psst")
    assert "turned off" in receipt.text and await heard(bob, game) == []


async def test_no_seat_can_catch_a_teams_messages_by_its_name(club, ann, bob):
    seats = [{"name": "Ann", "team": "A"}, {"name": "Team", "email": bob.email, "team": "B"}]
    game = await club.lobby(seats)
    await bob.post(f"{game}/join")
    mail = (await turn_mails(club))["Ann"]
    assert heads(await answer(club, mail, "message to team: north")) == NOT_SENT


async def test_a_private_message_stays_out_of_a_files_note(club, ann, bob):
    game = await club.game(TRIO, "relay")
    [mail] = await club.mail("Ann")
    await answer(club, mail, "Rome fell.\nmessage to Cat: Get Bob", files={"1.sav": b"1"})
    assert (await bob.get(f"{game}/view"))["file"]["note"] == "Rome fell."
    assert await heard(club.players["Cat"], game) == [("Get Bob", ["Cat"])]


async def test_two_robots_soon_stop_answering_each_other(club, say):
    flying, count = [await say(to=["Ann"])], 0
    while flying and count < 40:
        count += len(flying)
        flying = await hand_in(club, *(reply_to(mail, "I am away") for mail in flying))
    assert not flying
    assert count <= (2 * mailed_messages.MAX_REPEATS + 1) * 5


async def test_what_may_be_meant_for_one_seat_never_reaches_the_table(club, bob, game, say):
    mail, long = await say(), "That sounds fine to me, and I will keep to it for as long as you do"
    for typed in (
        f"{long}\nmessage to Cat\nGet Bob",
        "Fine.\n- message to Cat: Get Bob",
        "Fine.\n\nPS message to Cat: Get Bob",
        "message to all: Fine. Message to Cat: Get Bob",
        "mesage to Cat: Get Bob",
        "Fine.\n\nMessgae to cat and Bob\nGet Bob",
        "Massage Cat: Get Bob",
        "messageto Cat: Get Bob",
        "mesage to Cta: Get Bob",
        "privat mesage for Cat: Get Bob",
        "msg to team: Get Bob",
        "To Cat: Get Bob",
        "PM Cat: Get Bob",
    ):
        assert heads(await answer(club, mail, typed)) == NOT_SENT
    await answer(club, mail, "I saw your message to Cat. My view: no\n# message to Cat: hello")
    await answer(club, mail, "Cat: well played\nPassage to India: closed\nNote to self: run")
    assert len(await heard(bob, game)) == 2


async def test_nor_does_it_become_a_files_note(club, ann, bob):
    await club.game(TRIO, "relay")
    [mail] = await club.mail("Ann")
    [receipt] = await answer(club, mail, "PS message to Cat: Get Bob", files={"1.sav": b"1"})
    assert "refused" in receipt.subject and "every seat would read your note" in receipt.text
    [receipt] = await answer(club, mail, "mesage to Cat: Get Bob", files={"1.sav": b"1"})
    assert "every seat would read your note" in receipt.text
    assert any("(1 byte)" in one.text for one in await answer(club, mail, files={"1.sav": b"1"}))


async def test_a_player_who_changed_sides_gets_no_more_of_the_old_teams_talk(club, ann, bob):
    game = await club.game([{"name": n, "team": t} for n, t in zip(TRIO, "AAB", strict=True)])
    await ann.post(f"{game}/messages", {"text": "North?", "to": "team"})
    await club.mail()
    [old] = [one for one in (await bob.get("/me/outbox"))["items"] if one["kind"] == "message"]
    for seat, email in (("Bob", "dan@club.test"), ("Cat", bob.email)):
        await club.admin.post(f"/admin{game}/replace", {"seat": seat, "email": email})
    await ann.post(f"{game}/messages", {"text": "South, then", "to": "team"})
    await bob.post(f"/me/outbox/{old['id']}/resend", None, 409)
