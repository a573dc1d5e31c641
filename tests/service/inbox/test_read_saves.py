"""Saves that a reader knows, by page, reply and API."""

import json

import pytest

from tests.harness.post import answer, heads, on_one_database, turn_mails
from tests.saves.made import PASSWORD, civ6
from tests.shared import DATA, needs_shared_data


@pytest.fixture
async def game(club):
    return await club.game(["Ann", "Bob", "Cy"], "relay")


async def upload(player, game, step, data, status=None, **more):
    path, named = f"{game}/steps/{step}/save", {"filename": f"{step}.sav", **more}
    return (await player.request("PUT", path, status, content=data, params=named)).json()


def real(name):
    return (DATA / "saves" / name).read_bytes()


@needs_shared_data
@on_one_database
async def test_real_saves_go_round_by_reply_unchanged_and_wrong_ones_are_refused(club, ann, game):
    before, after = real("newSlack19-before.Civ5Save"), real("newSlack19-after.Civ5Save")
    *_, turn = await answer(club, (await turn_mails(club))["Ann"], files={"a.Civ5Save": before})
    assert turn.files == {"a.Civ5Save": before}
    assert "Your move, Bob as Harald: turn 19" in turn.text
    for name, reason in [
        ("bad.Civ5Save", "cut short"),
        ("000129.CivBESave", "a save of Civilization: Beyond Earth"),
        ("newSlack19-before.Civ5Save", "still your turn"),
    ]:
        [receipt] = await answer(club, turn, files={name: real(name)})
        assert reason in receipt.text and "refused" in receipt.subject
    receipt, turn = await answer(club, turn, files={"b.Civ5Save": after})
    assert (turn.to, turn.files) == ("cy@club.test", {"b.Civ5Save": after})
    assert "berlin" not in receipt.text + turn.text + json.dumps(await ann.get(f"{game}/view"))


@needs_shared_data
@on_one_database
async def test_a_real_save_that_marks_two_sides_goes_on(ann, game):
    await upload(ann, game, 1, real("UserMarkerBug.Civ6Save"))
    shown = await ann.get(game)
    assert (shown["waiting_for"], shown["turn"]) == (["Bob"], 10)
    assert [seat["plays_as"] for seat in shown["seats"]] == [None] * 3


@pytest.mark.parametrize(("turn", "reason"), [(36, "an earlier turn"), (37, "still your turn")])
async def test_anyway_passes_a_refused_save_that_went_round_before(club, ann, bob, turn, reason):
    game = await club.game(rules="relay")
    for step, (player, *at) in enumerate([(ann, 36, [1]), (bob, 37, [0]), (ann, 37, [1])], 1):
        await upload(player, game, step, civ6(*at))
    await club.mail()
    assert reason in (await upload(bob, game, 4, civ6(turn, [1]), 422))["detail"]
    unnoticed = await upload(bob, game, 4, civ6(37, [0]), 422, anyway="true")
    assert "the very file" in unnoticed["detail"]
    await upload(bob, game, 4, civ6(turn, [1]), anyway="true")
    [mail] = await club.mail("Ann")
    assert "Bob sent the file anyway" in mail.text
    assert mail.files == {"4.sav": civ6(turn, [1])}


async def test_anyway_tells_everyone_and_no_password_is_shown(club, ann, bob, game, capfd):
    await upload(ann, game, 1, civ6(36, [1]))
    said = [mail.text for mail in await club.mail()]
    still_bobs = civ6(36, [1], body=b"moved")
    said.append(await upload(bob, game, 2, still_bobs, 422, anyway="false"))
    assert "still your turn" in said[-1]["detail"]
    receipt = await upload(bob, game, 2, still_bobs, anyway="true")
    assert await upload(bob, game, 2, still_bobs, anyway="true") == receipt
    mails = await club.mail()
    assert {mail.to: list(mail.files) for mail in mails} == {
        "ann@club.test": [],
        "cy@club.test": ["2.sav"],
    }
    assert all("Bob sent the file anyway" in mail.text for mail in mails)
    line = (await ann.get(f"{game}/log"))["items"][0]
    assert (line["by"], line["text"][:24]) == ("Bob", "Bob sent the file anyway")
    shown = await ann.get(game)
    assert [seat["plays_as"] for seat in shown["seats"]] == [None, "Cleopatra", None]

    await club.admin.post(f"/admin{game}/end", {})
    for path in ("view", "log", "news", "files", "record"):
        said.append(await ann.get(f"{game}/{path}"))
    everything = [*said, shown, *(mail.text for mail in mails), *capfd.readouterr()]
    assert PASSWORD not in json.dumps(everything)


@on_one_database
async def test_a_reply_sends_anyway_and_its_receipt_says_how_to_take_that_back(club, ann, game):
    cut, mail = {"a.sav": civ6()[:99]}, (await turn_mails(club))["Ann"]
    [refused] = await answer(club, mail, "Anyway, here it is", files=cut)
    assert "take back" not in refused.text
    [refused] = await answer(club, refused, files=cut)
    assert "refused" in refused.subject
    receipt, *_ = await answer(club, refused, "Send anyway\nI will send Bob gold", files=cut)
    assert "To take it back, reply with the words take back" in " ".join(receipt.text.split())
    assert (await ann.get(f"{game}/view"))["file"]["note"] == "I will send Bob gold"
    await answer(club, receipt, "take back")
    assert (await ann.get(game))["waiting_for"] == ["Ann"]


@on_one_database
async def test_a_receipt_says_when_it_is_too_late_and_when_the_file_still_waits(club, ann, bob):
    game = await club.game(rules="relay")
    mail = (await turn_mails(club))["Ann"]
    await club.admin.post(f"/admin{game}/pause")
    await club.mail()
    [receipt] = await answer(club, mail, files={"1.sav": b"1"})
    assert "hasn't been played yet. To take it back" in receipt.text
    await club.admin.post(f"/admin{game}/resume")
    last = await answer(club, (await turn_mails(club))["Bob"], "winners Ann", files={"2": b"2"})
    assert any("too late to take your file back" in mail.text for mail in last)


@on_one_database
async def test_the_apis_receipt_names_the_route_that_takes_it_back(club, ann, game):
    method, route = (await upload(ann, game, 1, b"wrong"))["take_back"].split()[-2:]
    await ann.json(method, route.removeprefix("/api/v1"))
    assert (await ann.get(game))["waiting_for"] == ["Ann"]


async def test_a_reply_with_no_file_can_correct_a_side_and_pass_the_file_on(club, ann, game):
    await upload(ann, game, 1, civ6(36, [2]))
    turn = (await turn_mails(club))["Bob"]
    mails = await answer(club, turn, "That is Cy's turn.\nside Cleopatra")
    assert sorted(heads(mails)) == [
        ("ann", "Report: turn 36 (move)"),
        ("bob", "Orders accepted: turn 36 (move)"),
        ("cy", "Your move: turn 36 (move)"),
    ]
    assert [mail.files for mail in mails if mail.to.startswith("cy")] == [{"1.sav": civ6(36, [2])}]
    line = (await ann.get(f"{game}/log"))["items"][0]
    assert line["text"] == "Bob corrected their side, and plays Cleopatra."
    seats = (await ann.get(game))["seats"]
    assert [seat["plays_as"] for seat in seats] == [None, "Cleopatra", "Philip II"]


@on_one_database
async def test_orders_that_replace_a_waiting_file_remove_it(club, ann, bob, game):
    await upload(ann, game, 1, civ6(36, [2]))
    await club.admin.post(f"/admin{game}/pause")
    await upload(bob, game, 2, civ6(36, [3]))
    await bob.send(game, 2, "side Cleopatra")
    assert [file["name"] for file in (await ann.get(f"{game}/files"))["items"]] == ["1.sav"]
