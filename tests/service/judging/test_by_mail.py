import email
from email import policy

import pytest

from tests.harness import judges
from tests.harness.club import FACE_OFF, HOLD
from tests.harness.judges import TALLIED
from tests.harness.post import (
    act,
    answer,
    committed,
    hand_in,
    on_one_database,
    post,
    reply_to,
    turn_mails,
)
from turnpost.mail.letter import END_MARKER, MARKER
from turnpost.service.inbox import process


@pytest.fixture
async def mails(club, game):
    return await turn_mails(club)


async def test_typed_lines_reach_the_judge_as_typed_and_quoted_ones_never(club, game, ann, mails):
    typed = "#atlantis 3\nunit 12\n  move N -> S; # why\nhelp\n\n- 1. pass\n"
    [receipt] = await answer(club, mails["Ann"], f"\n{typed}> old order\n\n-- \nAnn, of Leeds")
    assert await committed(ann, game) == [typed]
    assert "The judge says" in receipt.text and "Read 6 lines" in receipt.text

    # This program marks no quote, and the receipt holds the earlier orders.
    unmarked = email.message_from_bytes(reply_to(receipt), policy=policy.default)
    unmarked.set_content(f"rest\n\n{receipt.text}")
    assert MARKER in receipt.text and END_MARKER in receipt.text
    await hand_in(club, bytes(unmarked))
    assert await committed(ann, game) == ["rest\n"]

    [refusal] = await answer(club, receipt, "BAD")
    assert "refused" in refusal.subject and "line 1: BAD is no order" in refusal.text
    await answer(club, mails["Bob"], "Here they are.", files={"mine.ord": b"walk\r\n"})
    assert (await judges.reports(club.players["Bob"], game, 2))["report-1.txt"].endswith(
        b"2 lines\nwalk\r\n"
    )


@on_one_database
@pytest.mark.parametrize(
    ("typed", "orders", "told", "message"),
    [
        ("new\n\nmessage to Bob: Peace?\nA PAR H", "new\n", "Your message went", "Peace?\nA PAR H"),
        ("new\n\nstatus", "new\n", "are in", None),
        ("Hi all,\n\nmessage to all: Hello", "old", "Your message went", "Hello"),
        ("status", "old", "Attached: ", None),
        ("surrender", "old", "really want to surrender", None),
        ("new\n\nhelp\n\nthe other half", "old", "isn't clear where they end", None),
        ("vacation 3\n\nThanks\nAnn", "old", "You are on vacation", None),
        ("new\nmessage to Bob: is this an order?\nmore", "old", "isn't clear", None),
        ("", "old", "held no orders", None),
        ("thanks", "old", "held no orders", None),
        ("Hi all,\n\nGot it, thank you!\nAnn", "old", "Got it, thank you!", None),
        ("Cheers,\nAnn\n\nmessage to Bob: Peace?", "old", "Your message went", "Peace?"),
        ("new\nThanks", "new\nThanks\n", "Read 2 lines", None),
    ],
)
async def test_commands_and_messages_stay_apart_from_orders(
    club, game, ann, bob, mails, typed, orders, told, message
):
    await ann.send(game, 1, "old")
    [receipt] = [one for one in await answer(club, mails["Ann"], typed) if one.to == ann.email]
    assert told in receipt.text
    assert await committed(ann, game) == [orders]
    posted = [one["text"] for one in (await bob.get(f"{game}/messages"))["items"]]
    assert posted == ([message] if message else [])


async def test_the_answer_to_a_message_is_never_orders(club, game, ann, bob, mails):
    await bob.post(f"{game}/messages", {"text": "Peace?", "to": ["Ann"]})
    await club.wait(minutes=10)
    [asked] = await club.mail("Ann")
    await answer(club, asked, "Yes, move 3 north")
    assert await committed(ann, game) is None
    assert (await bob.get(f"{game}/messages"))["items"][0]["text"] == "Yes, move 3 north"


async def test_a_judge_of_files_takes_the_one_attachment(club, ann, bob, tmp_path):
    judges.install(tmp_path, orders="file")
    game = await club.game(**TALLIED)
    mail = (await turn_mails(club))["Ann"]
    for files, told in (
        ({}, "no save file"),
        ({"a": b"1", "b": b"2"}, "one file only"),
        ({"a": b""}, "empty"),
        ({"../../x": b"\0\n"}, "Read 1 lines in x."),
    ):
        assert await committed(ann, game) is None
        [receipt] = await answer(club, mail, "My turn", files=files)
        assert told in receipt.text


@on_one_database
async def test_reports_are_attached_while_they_fit_and_a_picture_is_shown(club, ann, bob, tmp_path):
    more = (
        r"printf '\211PNG\r\n\032\n' > reports/all/map.png; truncate -s 4M reports/0/a reports/0/b"
    )
    judges.install(tmp_path, more)
    game = await club.game(**TALLIED)
    mail = (await turn_mails(club))["Ann"]
    assert set(mail.files) == {"report-0.txt", "game.json", "map.png", "a"}
    assert f"http://club.test{game}/steps/1/files/b" in mail.links
    assert "cid:map" in mail.html


@on_one_database
async def test_a_slow_check_holds_up_no_other_reply(
    club, game, ann, bob, mails, tmp_path, monkeypatch
):
    monkeypatch.setattr(process, "WAIT_FOR_JUDGE", 0)
    gate = tmp_path / "gate"
    judges.install(tmp_path, first=f"until [ -e {gate} ]; do sleep 0.05; done", sandbox=False)
    other = await club.game(options=FACE_OFF)
    await post(club, reply_to(mails["Ann"], "wait for me"))
    await post(club, reply_to((await turn_mails(club))["Bob"], HOLD["Bob"]))
    await act(club)
    assert await committed(bob, other) and not await committed(ann, game)
    gate.touch()
    await club.work()
    assert await committed(ann, game) == ["wait for me\n"]
