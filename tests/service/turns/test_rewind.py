"""People choose and read turns, and a list can propose the end but not decree it."""

import json

import pytest

from tests.harness.club import TRIO
from tests.harness.votes import agree, propose
from turnpost.engine.record import read_record
from turnpost.engine.verify import verify


async def send_file(club, game, **more):
    now = await club.admin.get(game)
    step, player = now["step"], club.players[now["waiting_for"][0]]
    named = {"filename": "a.sav", **more}
    await player.request("PUT", f"{game}/steps/{step}/save", content=b"%d" % step, params=named)


async def open_proposals(player, game):
    found = (await player.get(f"{game}/proposals"))["items"]
    return [{**one, "path": f"{game}/proposals/{one['id']}"} for one in found]


async def test_a_rewind_names_a_turn_of_the_play_that_stands(club, ann, bob):
    game = await club.game(rules="relay")
    for _ in range(4):
        await send_file(club, game)
    await club.admin.post(f"/admin{game}/rewind", {"to_turn": 1, "move_of": "bob"})
    await send_file(club, game)
    await send_file(club, game)
    await club.admin.post(f"/admin{game}/rewind", {"to_turn": 3}, 409)
    await club.admin.post(f"/admin{game}/rewind", {"to_turn": 1, "to_step": 1}, 422)
    await club.admin.post(f"/admin{game}/rewind", None, 422)
    await agree(await propose(ann, game, act="rewind", to_turn=2), bob)
    assert (await ann.request("GET", f"{game}/steps/9/save")).content == b"6"
    assert await club.log(game) == [
        "The admin rewound the game to Bob's move in turn 1.",
        "Ann proposed to rewind the game to turn 2.",
        "The seats rewound the game to turn 2.",
        "Ann downloaded the file of turn 1 (1 so far).",
    ]


async def test_a_file_that_is_taken_back_is_announced_as_that(club, ann, bob):
    game = await club.game(rules="relay")
    await send_file(club, game)
    await send_file(club, game)
    await club.mail()
    await bob.json("DELETE", f"{game}/steps/2/commit")
    [mail] = await club.mail("Ann")
    assert "Bob took back their file of turn 1." in mail.text and "step" not in mail.text
    assert await club.log(game) == ["Bob took back what they sent in turn 1."]
    await ann.post(f"{game}/surrender")
    record = read_record(json.dumps(await ann.get(f"{game}/record")).encode())
    assert verify(record).chain_only == ()


async def test_with_no_clock_a_file_cannot_be_taken_back_for_ever_either(club, ann):
    game = await club.game(rules="relay")
    for step, status in ((1, 200), (3, 200), (5, 200), (7, 409)):
        await send_file(club, game)
        await ann.json("DELETE", f"{game}/steps/{step}/commit", None, status)


@pytest.mark.parametrize(
    ("seats", "winners"), [(TRIO[:2], "Ann"), (TRIO[:2], ""), (TRIO[:2], "Ann,Bob"), (TRIO, "Bob")]
)
async def test_winners_is_a_proposal_and_the_file_goes_on(club, ann, bob, seats, winners):
    game = await club.game(seats, "relay")
    await club.mail()
    await send_file(club, game, winners=winners)
    assert (await ann.get(game))["waiting_for"] == ["Bob"]
    mails = await club.mail()
    assert mails[0].to == ann.email and "It needs the consent of Bob" in mails[0].text
    asking, turn = [mail for mail in mails if mail.to == bob.email]
    assert f"with {winners.replace(',', ' and ') or 'nobody'} winning" in asking.text
    assert turn.files == {"a.sav": b"1"}
    [proposal] = await open_proposals(bob, game)
    await agree(proposal, *(club.players[name] for name in seats[1:]))
    assert ",".join((await ann.get(game))["winners"]) == winners
    record = read_record(json.dumps(await ann.get(f"{game}/record")).encode())
    assert verify(record).chain_only == ()


async def test_winners_goes_with_a_file_that_is_taken_back_and_conceding_needs_nobody(club, ann):
    game = await club.game(rules="relay")
    await send_file(club, game, winners="Ann")
    await ann.json("DELETE", f"{game}/steps/1/commit")
    assert await open_proposals(ann, game) == []
    await send_file(club, game, winners="Bob")
    assert (await ann.get(game))["winners"] == ["Bob"]
