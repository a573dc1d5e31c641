import re

from tests.harness.club import FACE_OFF, HOLD


async def name_of(player, game, step):
    answer = await player.request("GET", f"{game}/steps/{step}/save")
    return re.search(r'filename="(.+?)"', answer.headers["content-disposition"])[1]


async def test_a_turn_is_enough_until_it_is_played_again(club, ann, bob):
    game = await club.game(options=FACE_OFF)
    for player in (ann, bob):
        await player.send(game, 1, HOLD[player.name])
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    assert [await name_of(ann, game, step) for step in (1, 2, 3)] == [
        "Test-Ann-turn-1.json",
        "Test-Ann-turn-2.json",
        "Test-Ann-turn-1-step-3.json",
    ]


async def test_games_and_seats_with_one_name_are_told_apart(club, ann, bob):
    seats = [{"name": "A B", "email": ann.email}, {"name": "a-b", "email": bob.email}]
    games = []
    for name in ("Friday", "friday!"):
        games.append(await club.lobby(seats, name=name))
        for player in (ann, bob):
            await player.post(f"{games[-1]}/join")
    second = games[1].removeprefix("/games/")
    assert [await name_of(player, game, 1) for game in games for player in (ann, bob)] == [
        "Friday-A-B-turn-1.json",
        "Friday-a-b-2-turn-1.json",
        f"friday-{second}-A-B-turn-1.json",
        f"friday-{second}-a-b-2-turn-1.json",
    ]


async def test_no_chosen_name_makes_two_saves_share_one(club, ann, bob):
    game = await club.game(rules="front")
    chosen = ["week.json", "test-ann-turn-1.json", None, "WEEK.json", None, "week-step-5.json"]
    for step, player in enumerate([ann, bob, ann, ann, bob, bob], 1):
        await player.send(game, step, [{"type": "end_phase"}], save_as=chosen[step - 1])
    names = {(one, n): await name_of(one, game, n) for one in (ann, bob) for n in range(1, 8)}
    assert len({name.casefold() for name in names.values()}) == len(names)
    assert (names[bob, 2], names[bob, 5]) == ("week.json", "WEEK-step-5.json")
