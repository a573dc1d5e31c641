"""Joining, beginning and surrendering by mail."""

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.post import answer, committed, heads, turn_mails

NO_LUCK = {**FACE_OFF, "move_order": "no_luck_cycle"}


async def test_join_counts_only_as_a_whole_line(club):
    game = await club.lobby(options=FACE_OFF)
    [invitation] = await club.mail()
    [hint] = await answer(club, invitation, "Should I join?")
    assert heads([hint]) == [("bob", "You haven't joined yet")]
    assert (await club.admin.get(game))["status"] == "lobby"
    assert heads(await answer(club, hint, "Gladly.\nJoin!")) == [
        ("bob", "You have joined"),
        ("ann", "Your move: turn 1 (orders)"),
        ("bob", "Your move: turn 1 (orders)"),
    ]
    assert heads(await answer(club, invitation, "join")) == [("bob", "You have joined")]


async def test_nothing_shows_the_board_before_begin_and_its_receipt_does(club, ann):
    game = await club.game(options=NO_LUCK)
    mail = (await turn_mails(club))["Ann"]
    [refusal] = await answer(club, mail, "deploy 5 Kamchatka")
    assert "Please begin first" in refusal.subject
    for hidden in (mail, refusal):
        assert not hidden.files and b"image/png" not in hidden.raw
        assert "Alaska" not in hidden.text + hidden.html

    [begun] = await answer(club, refusal, "begin")
    assert list(begun.files) == ["Test-Ann-turn-1.json"]
    assert "Alaska" in begun.text
    await club.wait(seconds=30)
    [again] = await answer(club, mail, "begin")
    assert again.files == begun.files
    await answer(club, begun, f"begin\n{HOLD['Ann']}")
    assert await committed(ann, game) == [HOLD["Ann"]]

    bob = await club.player("Bob")
    await bob.post(f"{game}/begin")
    await bob.send(game, 1, HOLD["Bob"])
    assert (await ann.get(game))["seats"][0]["seconds"] == 30


async def test_a_surrender_needs_confirming(club, ann, game, mails):
    [question] = await answer(club, mails["Ann"], "surrender")
    [again] = await answer(club, mails["Ann"], "Surrender!")
    assert question.subject == again.subject == "[Test] Do you really surrender?"
    await answer(club, question, "surrender", sender="eve@club.test")
    await answer(club, question, f"On second thoughts:\n{HOLD['Ann']}")
    assert await committed(ann, game) == [HOLD["Ann"]]

    assert heads(await answer(club, question, "surrender")) == [
        ("ann", "You have surrendered"),
        ("ann", "Game over: Bob won"),
        ("bob", "Game over: Bob won"),
    ]
    assert heads(await answer(club, mails["Bob"], "surrender")) == [("bob", "The game is over")]


async def test_an_old_question_confirms_nothing(club, ann):
    game = await club.game(options=FACE_OFF)
    [question] = await answer(club, (await turn_mails(club))["Ann"], "surrender")
    await club.wait(days=4)
    await club.mail()
    [again] = await answer(club, question, "surrender")
    assert (await ann.get(game))["status"] == "playing"
    await answer(club, again, "Yes")
    assert (await ann.get(game))["winners"] == ["Bob"]
