"""Nothing in one of its games keeps a competition waiting for ever."""

import pytest

from tests.harness import judges
from tests.harness.cups import CLOCK, Cup

JUDGED = {**judges.TALLIED, "clock": CLOCK}
RELAYED = {"rules": "relay", "clock": CLOCK}


async def test_no_round_waits_on_two_who_have_left(club):
    cup = await Cup.start(club, "round_robin", 4)
    for name in ("Cat", "Dan", "Dan"):
        await cup.act(name, "withdraw")
    assert await cup.pairs() == ["Ann-Bob"]
    await cup.loses("Bob")
    assert await cup.table("points", "withdrawn") == [
        ("Ann", 3, False),
        ("Bob", 2, False),
        ("Cat", 0, True),
        ("Dan", 0, True),
    ]


async def test_a_withdrawal_carries_into_the_losers_bracket(club):
    cup = await Cup.start(club, "double_knockout", 4)
    game = await cup.game_of("Dan")
    await cup.act("Dan", "withdraw")
    assert (await club.log(game))[-1].startswith("The server forfeited the game for Dan")
    await cup.loses("Cat", "Bob")
    assert await cup.pairs() == ["Bob-Cat"]


async def test_a_cup_ends_if_both_finalists_fail_to_show(club):
    cup = await Cup.start(club, "knockout", 2)
    await club.wait(days=2)
    assert await cup.champion() is None
    assert "nobody was left" in (await club.mail("Ann"))[-1].subject


async def test_a_forgotten_pause_ends_after_a_week(club, ann):
    cup = await Cup.start(club, "knockout", 2)
    game = await cup.game_of("Ann")
    await cup.moves("Ann")
    await club.admin.post(f"/admin{game}/pause")
    await club.wait(days=6)
    assert (await ann.get(game))["status"] == "paused"
    await club.wait(days=1)
    await club.wait(days=2)
    assert await cup.champion() == "Ann"


async def test_a_paused_game_is_forfeited_too(club):
    cup = await Cup.start(club, "knockout", 2)
    await club.admin.post(f"/admin{await cup.game_of('Ann')}/pause")
    await cup.act("Ann", "withdraw")
    assert await cup.champion() == "Bob"


async def test_players_cannot_vote_for_time_and_nobody_can_bring_in_another(club, ann, cat):
    game = await (await Cup.start(club, "knockout", 2)).game_of("Ann")
    for act in (
        {"act": "pause"},
        {"act": "extend", "step": 1, "by": "P300D"},
        {"act": "clock", "clock": CLOCK},
        {"act": "rewind", "to_step": 1},
    ):
        assert "only the admin" in (await ann.post(f"{game}/proposals", act, 403))["detail"]
    for act, body in (("bot", {"seat": "Ann"}), ("replace", {"seat": "Ann", "email": cat.email})):
        await ann.post(f"{game}/proposals", {"act": act, **body}, 409)
        await club.admin.post(f"/admin{game}/{act}", body, 409)
    await ann.post(f"{game}/substitute", status=409)
    await club.admin.post(f"/admin{game}/clock", {"clock": None}, 422)
    await club.admin.post(f"/admin{game}/clock", {"clock": CLOCK | {"limit": "P5D"}})


async def test_a_deleted_game_is_void_unless_it_was_over(club):
    cup = await Cup.start(club, "knockout", 3)
    await club.admin.json("DELETE", f"/admin{await cup.game_of('Bob')}")
    await club.admin.json("DELETE", f"/admin{await cup.loses('Bob')}")
    assert await cup.pairs() == ["Ann-Cat"]


async def test_an_erased_player_forfeits_and_leaves_the_bracket_whole(club, ann):
    cup = await Cup.start(club, "knockout", 4)
    await cup.loses("Dan", "Cat")
    final = await cup.game_of("Ann")
    await club.admin.json("DELETE", f"/admin/players/{ann.id}")
    assert await cup.table("place") == [("Bob", 1), ("Erased", 2), ("Cat", 3), ("Dan", 3)]
    assert not any(seat["bot"] for seat in (await club.admin.get(final))["seats"])
    assert not any("Ann" in mail.text for mail in await club.mail())


async def test_a_disabled_player_is_booted_by_the_clock(club, ann, bob):
    cup = await Cup.start(club, "knockout", 2)
    await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"disabled": True})
    await cup.moves("Bob")
    await club.wait(days=2)
    assert await cup.champion() == "Bob"


@pytest.mark.parametrize("failing", ["new", "turn"])
async def test_a_game_whose_judge_keeps_failing_is_void_after_a_month(club, tmp_path, failing):
    judges.install(tmp_path, first=f'[ "$1" = {failing} ] && exit 1')
    cup = await Cup.start(club, "round_robin", 2, JUDGED)
    game = await cup.game_of("Ann")
    for name in ("Ann", "Bob") if failing == "turn" else ():
        await club.players[name].send(game, 1, "wait")
    await club.players["Ann"].post(f"{game}/decline", status=409)
    await club.wait(hours=1)
    await club.wait(days=29)
    assert (await cup.shown())["status"] == "playing"
    await club.wait(days=1)
    shown = await cup.shown()
    assert shown["status"] == shown["games"][0]["status"] == "finished"
    assert shown["games"][0]["outcome"] == "void"


async def test_a_game_that_cannot_be_set_up_is_forfeited_too(club, tmp_path):
    judges.install(tmp_path, first="exit 1")
    cup = await Cup.start(club, "knockout", 2, JUDGED)
    await cup.act("Ann", "withdraw")
    assert await cup.champion() == "Bob"


async def alerts(club):
    await club.work()
    return [alert["text"] for alert in (await club.admin.get("/admin/status"))["alerts"]]


@pytest.mark.parametrize("answers", [True, False])
async def test_the_admin_is_called_when_a_relays_loser_will_not_concede(club, ann, bob, answers):
    cup = await Cup.start(club, "knockout", 2, RELAYED)
    game = await cup.game_of("Ann")
    await ann.request("PUT", f"{game}/steps/1/save?filename=a&winners=Ann", content=b"won")
    assert await alerts(club) == []
    if answers:
        [claim] = (await bob.get(f"{game}/proposals"))["items"]
        await bob.post(f"{game}/proposals/{claim['id']}/reject")
    else:
        await judges.upload(bob, game, 2, "b", b"playing on")
    [alert] = await alerts(club)
    assert "Cup, final" in alert and "don't agree on who has won" in alert
    await club.admin.post(f"/admin{game}/end", {"winners": ["Ann"]})
    assert (await cup.champion(), await alerts(club)) == ("Ann", [])


async def test_the_admin_is_called_once_to_a_game_that_goes_on_and_on(club, ann, bob):
    cup = await Cup.start(club, "knockout", 2, RELAYED | {"clock": CLOCK | {"limit": "P30D"}})
    game, raised = await cup.game_of("Ann"), []
    for step, player in enumerate([ann, bob] * 2, 1):
        await club.wait(days=21)
        await judges.upload(player, game, step, "a", f"move {step}".encode())
        raised.append(len(await alerts(club)))
        if raised[-1]:
            await club.admin.json("DELETE", f"/admin/alerts/undecided {game.rpartition('/')[2]}")
    assert raised == [0, 0, 1, 0]
