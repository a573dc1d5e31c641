import gzip
import json
import shutil
from pathlib import Path

import pytest

from tests.harness import judges, results
from tests.harness.club import Caller, open_club
from tests.harness.cups import Cup
from tests.harness.processes import turnpost
from tests.releases.keep import NEXT_ORDERS, STANDING, VERSION
from tests.saves.made import civ6
from turnpost.engine.saves import open_save

RELEASES = {path.parent.name: path.parent for path in Path(__file__).parent.glob("*/contents.json")}


@pytest.fixture(params=sorted(RELEASES))
def release(request):
    return RELEASES[request.param]


def unpack(release, name, folder):
    path = folder / name
    path.write_bytes(gzip.decompress((release / f"{name}.gz").read_bytes()))
    return path


async def assert_all_goes_on(club, release, folder):
    """A release keeps only what it had."""
    contents = json.loads((release / "contents.json").read_text())
    for name, known in contents.get("players", {}).items():
        club.players[name] = Caller(club.http, name=name, **known)
    await assert_games_go_on(club, release, folder, contents)
    if "read_saves" in contents:
        await assert_saves_are_still_read(club, contents["read_saves"])
    if "judged" in contents:
        shutil.copytree(release / "judges", folder / "judges")
        for game in contents["judged"].values():
            await assert_the_judge_plays_on(club, game)
    if "ratings" in contents:
        assert await results.ratings(club) == contents["ratings"]
    if "competitions" in contents:
        await assert_competitions_go_on(club, contents["competitions"])
    if "rated" in contents:
        await assert_rated_games_can_be_counted_again(club, contents["rated"])


async def assert_games_go_on(club, release, folder, contents):
    ann, games, steps = Caller(club.http, contents["token"]), contents["games"], contents["steps"]
    for name, path in games.items():
        kept = unpack(release, f"{name}.save", folder).read_bytes()
        served = await ann.request("GET", f"{path}/steps/{steps[name]}/save")
        if name == "relay":
            assert served.content == kept
        else:
            assert served.json()["chain"] == json.loads(kept)["chain"]
    result = await ann.get(f"{games['finished']}/result")
    assert not (result["public"] or result["rated"])
    seats = [(s["place"], [(h["name"], h["left"]) for h in s["holders"]]) for s in result["seats"]]
    assert seats == [(2, [("Ann", "surrendered")]), (1, [])]
    for name, orders in NEXT_ORDERS.items():
        await ann.send(games[name], steps[name], orders)
    path = f"{games['relay']}/steps/{steps['relay']}/save?filename=two.sav"
    await ann.request("PUT", path, content=civ6()[:99])  # A relay that reads saves would refuse it.
    await club.server.drain()
    for name in [*NEXT_ORDERS, "relay"]:
        assert await club.step(games[name]) > steps[name]


async def assert_saves_are_still_read(club, game):
    ann = club.players["Ann"]
    assert [seat["plays_as"] for seat in (await ann.get(game))["seats"]] == ["Gandhi", "Cleopatra"]
    refused = await judges.upload(ann, game, 3, "old.Civ6Save", civ6(1, [2]), 422)
    assert refused["errors"][0]["code"] == "save_of_an_earlier_turn"
    await judges.upload(ann, game, 3, "three.Civ6Save", civ6(2, [1]))
    await club.work()
    assert (await ann.get(game))["waiting_for"] == ["Bob"]


async def assert_the_judge_plays_on(club, game):
    """Its count of lines comes from its state, and Bob's orders were waiting."""
    ann, bob = club.players["Ann"], club.players["Bob"]
    await judges.upload(ann, game, 2, "mine.ord", b"Ann 2\n")
    await club.work()
    reports = [(await judges.reports(bob, game, step))["report-1.txt"] for step in (2, 3)]
    assert reports == [b"Seat 1 after 2 lines\nBob 1\n", b"Seat 1 after 4 lines\nBob 2\n"]


async def assert_competitions_go_on(club, kept):
    opened = {name: Cup(club, one["id"]) for name, one in kept.items()}
    for name, one in opened.items():
        assert await one.playing() == kept[name]["playing"]
        assert list(map(list, await one.table(*STANDING))) == kept[name]["table"]
    cup, ladder = opened["cup"], opened["ladder"]
    await cup.loses("Ann")
    assert await cup.pairs() == ["Bob-Dan"]
    await cup.loses("Dan")
    assert await cup.champion() == "Bob"
    lost = await ladder.loses("Ann")
    assert sorted(await ladder.table("won", "lost")) == [("Ann", 1, 1), ("Bob", 1, 1)]
    assert await ladder.game_of("Ann") != lost


async def assert_rated_games_can_be_counted_again(club, games):
    for game in games:
        result = await club.players["Ann"].get(f"{game}/result")
        assert (result["rated"], [seat["place"] for seat in result["seats"]]) == (True, [1, 2])
    before = await results.ratings(club)
    await results.correct(club, games[0], "Bob")
    assert await results.ratings(club) != before
    await results.correct(club, games[0], "Ann")
    assert await results.ratings(club) == before


def test_this_version_has_kept_what_it_stores():
    assert VERSION in RELEASES


async def test_a_released_database_opens_and_its_games_go_on(release, tmp_path):
    unpack(release, "turnpost.db", tmp_path)
    async with open_club(tmp_path) as club:
        await assert_all_goes_on(club, release, tmp_path)
        assert await club.mail("Bob")


async def test_a_released_backup_restores_and_its_games_go_on(release, tmp_path, database_url):
    done = turnpost(tmp_path, "restore", release / "turnpost.backup", database_url=database_url)
    assert done.returncode == 0, done.stderr
    async with open_club(tmp_path, database_url) as club:
        await assert_all_goes_on(club, release, tmp_path)


@pytest.mark.parametrize("name", NEXT_ORDERS)
def test_a_released_save_opens(release, tmp_path, name):
    save = open_save(unpack(release, f"{name}.save", tmp_path).read_bytes())
    assert (save.rules.name, bool(save.rules.describe(save.view))) == (name, True)


def test_a_released_record_verifies_against_its_save(release, tmp_path):
    files = [unpack(release, name, tmp_path) for name in ("record.json", "finished.save")]
    done = turnpost(tmp_path, "verify", *files)
    by_the_chain_alone = 3
    assert done.returncode in {0, by_the_chain_alone}, done.stdout + done.stderr


@pytest.mark.parametrize(
    "name", sorted(one for one in RELEASES if (RELEASES[one] / "judges").exists())
)
def test_a_released_record_of_a_judges_game_verifies_against_its_report(name, tmp_path):
    kept = ("judged-record.json", "judged-report.txt")
    done = turnpost(tmp_path, "verify", *(unpack(RELEASES[name], one, tmp_path) for one in kept))
    assert (done.returncode, "Your files are in the record" in done.stdout) == (0, True), done
