from tests.harness import judges
from tests.harness.cups import CLOCK, Cup
from tests.saves.made import civ6


async def test_each_gets_the_games_that_they_ask_for_and_can_join_late(club):
    ladder = await Cup.start(club, "ladder", 2)
    await club.player("Cat")
    await ladder.act("Cat", "join", {"games": 3})
    assert await ladder.pairs() == ["Ann-Bob"]
    await ladder.act("Ann", "join", {"games": 2})
    assert await ladder.pairs() == ["Ann-Bob", "Ann-Cat"]
    await ladder.loses("Bob")
    assert await ladder.pairs() == ["Ann-Cat", "Bob-Cat"]
    assert await ladder.table("points", "rating") == [
        ("Ann", 1, 1658),
        ("Cat", 0, 1500),
        ("Bob", 0, 1342),
    ]


async def test_two_who_have_just_met_wait_a_day_for_other_opponents(club, ann):
    ladder = await Cup.start(club, "ladder", 4)
    first, second = await ladder.pairs()
    await ladder.loses(first[:3])
    assert await ladder.pairs() == [second]
    await club.wait(days=1)
    assert await ladder.pairs() == [first, second]
    await ladder.loses(first[:3], second[:3])
    pairs = await ladder.pairs()
    assert len(pairs) == 2 and not {first, second} & set(pairs)


async def test_nobody_is_paired_on_vacation(club, ann):
    await ann.post("/me/vacation", {"days": 3})
    ladder = await Cup.start(club, "ladder", 2)
    assert await ladder.pairs() == []
    await ann.json("DELETE", "/me/vacation")
    assert await ladder.pairs() == ["Ann-Bob"]


async def test_a_boot_takes_a_player_off_until_they_join_again(club, ann):
    ladder = await Cup.start(club, "ladder", 2)
    await ladder.moves("Ann")
    await club.wait(days=2)
    assert (await ladder.pairs(), await ladder.table()) == ([], [("Ann",)])
    await ladder.act("Bob", "join")
    assert await ladder.pairs() == ["Ann-Bob"]


async def test_nobody_keeps_a_place_by_cancelling_games(club, ann):
    ladder = await Cup.start(club, "ladder", 2)
    game = await ladder.game_of("Ann")
    await ann.post(f"{game}/cancel", status=403)
    await ann.post(f"{game}/decline", status=409)
    await ladder.act("Ann", "join", {"games": 0}, 422)
    await ladder.act("Ann", "withdraw")
    await ladder.act("Ann", "join")
    assert await ladder.table("rating", "lost") == [("Bob", 1658, 0), ("Ann", 1342, 1)]


async def test_games_that_are_over_once_set_up_are_not_made_for_ever(club, tmp_path):
    judges.install(tmp_path, """echo '{"winners": [0]}' > result.json""")
    ladder = await Cup.start(club, "ladder", 2, {**judges.TALLIED, "clock": CLOCK})
    assert len((await ladder.shown())["games"]) == 1


async def test_no_file_that_a_player_sends_takes_a_loss_off_a_relays_ladder(club):
    ladder = await Cup.start(club, "ladder", 2, {"rules": "relay", "clock": CLOCK})
    await ladder.loses("Bob")
    game = await ladder.game_of("Bob")
    await judges.upload(club.players["Bob"], game, 1, "a.Civ6Save", civ6(to_move=(1,)))
    await ladder.loses("Bob")
    await ladder.loses("Bob")
    [pool] = (await club.admin.get("/ratings/pools"))["items"]
    rated = (await club.admin.get("/ratings", pool=pool["pool"]))["items"]
    assert [one["games"] for one in rated] == [3, 3]
    assert await ladder.table("rating") == [(one["name"], one["rating"]) for one in rated]


async def test_a_disabled_player_holds_no_place(club, ann):
    ladder = await Cup.start(club, "ladder", 2)
    await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"disabled": True})
    assert await ladder.table("place") == [("Bob", 1)]
