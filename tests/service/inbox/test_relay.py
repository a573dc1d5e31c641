"""Save files by attachment."""

import pytest

from tests.harness.post import answer, heads, turn_mails
from turnpost.service.outbox.letters.turn import MAX_ATTACHMENT

SAVE = bytes(range(256)) * 3000 + b"\r\n.\n"


@pytest.fixture
async def game(club):
    return await club.game(["Ann", "Bob", "Cy"], "relay")


async def test_a_file_goes_on_unchanged_with_the_note_but_not_its_orders(club, ann, game, mails):
    typed = "Rome has fallen.\nnext Cy\nNext week I am away.\n-- \nAnn, Queen of Gaul"
    receipt, turn = await answer(club, mails["Ann"], typed, files={"Zoë's turn 1.sav": SAVE})
    assert heads([receipt, turn]) == [
        ("ann", "File accepted: turn 1 (move)"),
        ("cy", "Your move: turn 1 (move)"),
    ]
    assert "| Zoë's turn 1.sav (768,004 bytes)\n| next Cy" in receipt.text
    assert (receipt.files, turn.files) == ({}, {"Zoë's turn 1.sav": SAVE})
    assert (await ann.get(f"{game}/view"))["file"][
        "note"
    ] == "Rome has fallen.\nNext week I am away."


async def test_a_cheer_ends_no_game_and_named_winners_do(club, ann, game, mails):
    *_, turn = await answer(club, mails["Ann"], "Winners!\nwinners:\nNext", files={"1.sav": b"1"})
    assert (await ann.get(game))["waiting_for"] == ["Bob"]
    await answer(club, turn, "Winners: Ann and Cy", files={"2.sav": b"2"})
    [proposal] = (await ann.get(f"{game}/proposals"))["items"]
    for name in ("Ann", "Cy"):
        await club.players[name].post(f"{game}/proposals/{proposal['id']}/agree")
    ends = await club.mail()
    assert [(mail.subject, mail.files) for mail in ends] == [
        ("[Test] Game over: Ann and Cy won", {"2.sav": b"2"})
    ] * 3


async def test_a_wrong_reply_says_why_and_leaves_the_last_good_file(club, ann, game, mails):
    *_, turn = await answer(club, mails["Ann"], files={"1.sav": b"one"})
    for text, files, cause in [
        ("next Cy", {}, "no save file attached"),
        ("", {"a.sav": b"a", "b.sav": b"b"}, "these came: a.sav, b.sav"),
        ("", {"empty.sav": b""}, "the file is empty"),
        ("", {"again.sav": b"one"}, "the very file that was sent in turn 1"),
        ("next Annn", {"2.sav": b"two"}, "did you mean Ann?"),
        ("", {"winmail.dat": b"tnef"}, "Outlook packed your attachments"),
    ]:
        [receipt] = await answer(club, turn, text, files=files)
        assert cause in receipt.text
    [receipt] = await answer(club, mails["Ann"], files={"late.sav": b"late"})
    assert "Too late" in receipt.subject
    assert [file["name"] for file in (await ann.get(f"{game}/files"))["items"]] == ["1.sav"]


async def test_no_note_costs_a_file_and_a_text_save_holds_no_orders(club, ann, game, mails):
    save = {"save.txt": b"winners Ann\n"}
    *_, turn = await answer(club, mails["Ann"], "\x07long story " * 1000, files=save)
    assert (turn.to, turn.files) == ("bob@club.test", save)
    assert len((await ann.get(f"{game}/view"))["file"]["note"]) == 4000


async def test_a_file_over_the_limit_for_mail_is_linked(club, ann, game, mails):
    path = f"{game}/steps/1/save?filename=big.sav"
    await ann.request("PUT", path, content=bytes(MAX_ATTACHMENT + 1))
    [turn] = await club.mail()
    assert not turn.files and "too large to attach" in turn.text


async def test_copies_reach_everyone_even_once_a_later_file_has_come(club, ann, bob):
    game = await club.game(["Ann", "Bob", "Cy"], "relay", options={"copy_to_all": True})
    await turn_mails(club)
    await ann.request("PUT", f"{game}/steps/1/save?filename=1.sav", content=b"1")
    await bob.request("PUT", f"{game}/steps/2/save?filename=2.sav", content=b"2")
    assert [mail.files for mail in await club.mail("Cy")] == [{"1.sav": b"1"}, {"2.sav": b"2"}]


async def test_a_paused_game_takes_a_reply_that_corrects_only_the_orders(club, ann, game, mails):
    await club.admin.post(f"/admin{game}/pause")
    for typed in ("winners Bob", "next Cy"):
        told = await answer(club, mails["Ann"], typed, files={"1.sav": b"1"})
        assert ("ann", "File accepted: turn 1 (move)") in heads(told)
    assert (await club.admin.post(f"/admin{game}/resume"))["waiting_for"] == ["Cy"]
