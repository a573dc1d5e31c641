import asyncio
import random

import pytest

from tests.harness import judges
from tests.harness.club import TRIO
from tests.harness.post import on_one_database
from tests.harness.results import DREW, LOST, WON, correct, decided, end, ratings, table
from tests.saves.made import civ6
from turnpost.club.ratings import Side, rate
from turnpost.service.ratings import counting, standings
from turnpost.service.results import corrections
from turnpost.store import ratings as stored

TEAMS = [{"name": name, "team": team} for name, team in zip("BCAD", "xxyy", strict=True)]


def by_the_book(games):
    """From pairs of seats and their winners, where None is void."""
    found = {}
    for seats, winners in games:
        if winners is not None:
            found |= rate([Side([name], 1 + (name not in winners)) for name in seats], found)
    return {name: (one.mu, one.sigma, one.games) for name, one in found.items()}


async def shown(club, pool="relay"):
    return {one["name"]: (one["mu"], one["sigma"], one["games"]) for one in await table(club, pool)}


async def test_three_games_give_the_models_figures_best_first(club):
    await decided(club, "AB", "A", "conquest")
    await decided(club, "AC", (), "conquest")
    await decided(club, TEAMS, "BC", "conquest")
    rows = await table(club, "conquest")
    assert [(one["name"], round(one["mu"], 6), round(one["sigma"], 6)) for one in rows] == [
        ("C", 27.417952, 7.913116),
        ("A", 25.357058, 7.691796),
        ("B", 24.517256, 7.920465),
        ("D", 22.702258, 8.172365),
    ]
    expected = {"player": club.players["C"].id, "rating": 1645, "games": 2, "provisional": True}
    assert rows[0].items() >= expected.items()
    first = await club.admin.get("/ratings", pool="conquest", limit=3)
    rest = await club.admin.get("/ratings", pool="conquest", cursor=first["next"])
    assert first["items"] + rest["items"] == rows
    [own] = await standings.of_player(club.server, club.players["A"].id)
    assert [point.rating for point in own.history] == [1658, 1643, 1521]


@on_one_database
async def test_unrated_cancelled_and_abandoned_games_and_those_with_a_bot_do_not_count(club, ann):
    await decided(club, rules="conquest", rated=False)
    with_bot = await decided(club, ("Ann", "Bob", {"name": "Tin", "bot": True}), rules="conquest")
    assert not (await ann.get(with_bot))["rated"]
    await ann.post(f"{await club.lobby(rated=True)}/cancel")
    abandoned = await club.game(rated=True, clock={"limit": "PT1H", "on_timeout": "boot"})
    await club.wait(hours=2)
    result = await ann.get(f"{abandoned}/result")
    assert (result["kind"], result["rated"]) == ("abandoned", False)
    assert [seat["outcome"] for seat in result["seats"]] == ["lost", "lost"]
    assert await ratings(club, "conquest") == {}
    await correct(club, abandoned, "Bob")
    assert await ratings(club, "conquest") == {"Bob": WON, "Ann": LOST}


@on_one_database
async def test_the_last_mail_gives_each_player_their_rating(club):
    await decided(club)
    ends = {mail.to: mail.text for mail in await club.mail() if "Game over" in mail.subject}
    assert f"your rating in Relay is {WON}." in ends["ann@club.test"]
    assert f"your rating in Relay is {LOST}." in ends["bob@club.test"]


@on_one_database
async def test_a_game_that_all_won_is_a_draw(club, ann):
    game = await decided(club, winners=("Ann", "Bob"))
    assert (await ann.get(f"{game}/result"))["kind"] == "draw"
    assert await ratings(club) == {"Ann": DREW, "Bob": DREW}


async def test_handing_a_seat_on_loses_whatever_the_substitute_makes_of_it(club, ann, bob, cat):
    game = await club.game(rules="relay", rated=True)
    await bob.post(f"{game}/substitute")
    await cat.post(f"{game}/join")
    await end(club, game, "Bob")
    assert await ratings(club) == {"Ann": WON, "Bob": LOST}
    holders = (await ann.get(f"{game}/result"))["seats"][1]["holders"]
    assert [(one["player"], one["name"], one["left"]) for one in holders] == [
        (bob.id, "Bob", "handed_on"),
        (cat.id, "Cat", None),
    ]


@on_one_database
@pytest.mark.parametrize("winner", ["Ann", "Bob"])
async def test_a_bot_neither_saves_a_lost_seat_nor_steals_a_won_one(club, winner):
    game = await club.game(rated=True)
    await club.admin.post(f"/admin{game}/bot", {"seat": "Bob"})
    await end(club, game, winner)
    assert await ratings(club, "conquest") == {"Ann": LOST, "Bob": LOST, winner: WON}


@on_one_database
async def test_who_leaves_a_team_that_wins_is_placed_below_all_who_stayed(club):
    game = await club.game(TEAMS, rated=True)
    await club.players["B"].post(f"{game}/surrender")
    await end(club, game, "B", "C")
    result = await club.admin.get(f"{game}/result")
    assert [seat["place"] for seat in result["seats"]] == [4, 1, 2, 2]
    expected = rate([Side("C", 1), Side("AD", 2), Side("B", 3)], {})
    assert await ratings(club, "conquest") == {name: one.rating for name, one in expected.items()}


@on_one_database
async def test_naming_oneself_the_winner_of_a_relay_rates_nothing(club, ann, bob):
    game = await club.game(rules="relay", rated=True)
    await ann.request("PUT", f"{game}/steps/1/save?filename=a&winners=Ann", content=b"one")
    await club.work()
    assert await ratings(club) == {}
    await bob.request("PUT", f"{game}/steps/2/save?filename=b&winners=Ann", content=b"two")
    await club.work()
    assert await ratings(club) == {"Ann": WON, "Bob": LOST}


@on_one_database
async def test_each_judge_and_each_kind_of_relayed_game_has_a_pool(club, ann, bob, tmp_path):
    judges.install(tmp_path)
    read = await club.game(rules="relay", rated=True)
    await judges.upload(ann, read, 1, "a.Civ6Save", civ6(to_move=(1,)))
    judged = await club.game(**judges.TALLIED, rated=True)
    await club.work()
    for game in (read, judged, await club.game(rules="relay", rated=True)):
        await bob.post(f"{game}/surrender")
    pools = {one["pool"]: one["title"] for one in (await ann.get("/ratings/pools"))["items"]}
    assert pools == {"relay:civ6": "Civilization VI", "relay": "Relay", "judge:tally": "Tally"}
    for pool in pools:
        assert await ratings(club, pool) == {"Ann": WON, "Bob": LOST}
    assert "judge:tally" in (await ann.get("/ratings", 404, pool="chess"))["detail"]


async def test_a_void_game_leaves_no_rating_and_deleting_one_changes_none(club):
    game = await decided(club)
    await correct(club, game, void=True)
    assert await ratings(club) == {}
    await correct(club, game, "Bob")
    await club.admin.json("DELETE", f"/admin{game}")
    assert await ratings(club) == {"Bob": WON, "Ann": LOST}


async def test_an_erased_player_leaves_the_others_ratings_whole(club, ann, bob):
    first = await decided(club)
    running = await club.game(("Cat", "Bob"), "relay", rated=True)
    await club.admin.json("DELETE", f"/admin/players/{bob.id}")
    assert await ratings(club) == {"Ann": WON}
    await end(club, running, "Cat")
    result = await correct(club, first)
    assert [(one["player"], one["name"]) for one in result["seats"][1]["holders"]] == [
        (None, "Erased")
    ]
    expected = by_the_book([(("Ann", "Bob"), ()), (("Cat", "Bob"), ("Cat",))])
    assert await shown(club) == {name: expected[name] for name in ("Ann", "Cat")}


async def test_ends_corrections_and_two_workers_at_once_count_each_result_once(club, monkeypatch):
    monkeypatch.setattr(counting, "BATCH", 5)
    monkeypatch.setattr(counting, "BREATH", 0)
    monkeypatch.setattr(corrections, "BATCHES_AT_ONCE", 0)
    dice, seats, winners = random.Random(1), {}, {}
    for _ in range(12):
        names = dice.sample([*TRIO, "Dan", "Eve"], dice.choice([2, 2, 3]))
        game = await club.game(names, "relay", rated=True)
        seats[game], winners[game] = names, names[:1]

    async def work():
        while await counting.catch_up(club.server):
            pass

    async def overrule(game):
        winners[game] = dice.choice([None, [], seats[game][1:]])
        await correct(
            club, game, *winners[game] or (), **({"void": True} if winners[game] is None else {})
        )

    games = list(seats)
    await asyncio.gather(*(end(club, game, *winners[game]) for game in games[:6]))
    await overrule(games[0])
    await asyncio.gather(
        *(end(club, game, *winners[game]) for game in games[6:]),
        *map(overrule, games[1:5]),
        work(),
        work(),
    )
    await work()
    async with club.server.db.read() as connection:
        numbers = {g: (await stored.of_game(connection, g[7:]))[0].number for g in games}
    in_order = sorted(games, key=numbers.get)
    assert await shown(club) == by_the_book((seats[game], winners[game]) for game in in_order)


async def test_a_batch_that_dies_half_way_is_done_again_by_the_worker(club, monkeypatch):
    games = [await decided(club) for _ in range(4)]
    monkeypatch.setattr(counting, "BATCH", 3)
    monkeypatch.setattr(counting, "BREATH", 0)
    monkeypatch.setattr(corrections, "BATCHES_AT_ONCE", 0)
    await correct(club, games[0], "Bob")

    async def die(*arguments):
        raise RuntimeError

    with monkeypatch.context() as dying, pytest.raises(RuntimeError):
        dying.setattr(stored, "set_rate_from", die)
        await counting.catch_up(club.server)
    assert (await club.admin.get("/ratings/pools"))["items"][0]["catching_up"]
    while await counting.catch_up(club.server):
        pass
    pair = "Ann", "Bob"
    assert await shown(club) == by_the_book([(pair, ["Bob"]), *[(pair, ["Ann"])] * 3])
