from tests.harness.club import TRIO
from tests.harness.plugins import Umpire, install

FOUR = (*TRIO, "Dan")


async def places(club, game):
    """From the game, which the results must agree with."""
    shown = [seat["place"] for seat in (await club.admin.get(game))["seats"]]
    result = (await club.admin.get("/admin/results"))["items"][-1]
    assert [seat["place"] for seat in result["seats"]] == shown
    return shown


async def test_winners_come_first_ties_share_a_place_and_who_left_comes_last(club, ann, toy):
    game = await toy(FOUR)
    assert [seat["place"] for seat in (await ann.post(f"{game}/surrender"))["seats"]] == [None] * 4
    await club.admin.post(f"/admin{game}/end", {"winners": ["Cat"]})
    assert await places(club, game) == [4, 2, 1, 2]


async def test_all_share_first_place_in_a_game_that_is_ended_with_no_winner(club, toy):
    game = await toy()
    await club.admin.post(f"/admin{game}/end")
    assert await places(club, game) == [1, 1]


async def test_a_cancelled_game_has_no_places(club, ann):
    game = await club.lobby()
    await ann.post(f"{game}/cancel")
    assert await places(club, game) == [None, None]


async def test_a_rule_set_may_rank_the_seats_itself(club, monkeypatch):
    install(monkeypatch, Umpire)
    game = await club.game(TRIO, "umpire")
    for step in (1, 2, 3):
        for name, player in club.players.items():
            path = f"{game}/steps/{step}/save?filename=f"
            await player.request("PUT", path, content=f"{name} {step}")
        await club.server.drain()
    assert await places(club, game) == [3, 2, 1]
