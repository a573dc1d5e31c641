import gzip
import json
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.harness.club import Caller, open_club
from tests.harness.processes import turnpost
from tests.releases.keep import NEXT_ORDERS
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


async def assert_games_go_on(club, release, folder):
    contents = json.loads((release / "contents.json").read_text())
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


def test_this_version_has_kept_what_it_stores():
    assert version("turnpost") in RELEASES


async def test_a_released_database_opens_and_its_games_go_on(release, tmp_path):
    unpack(release, "turnpost.db", tmp_path)
    async with open_club(tmp_path) as club:
        await assert_games_go_on(club, release, tmp_path)
        assert await club.mail("Bob")


async def test_a_released_backup_restores_and_its_games_go_on(release, tmp_path, database_url):
    done = turnpost(tmp_path, "restore", release / "turnpost.backup", database_url=database_url)
    assert done.returncode == 0, done.stderr
    async with open_club(tmp_path, database_url) as club:
        await assert_games_go_on(club, release, tmp_path)


@pytest.mark.parametrize("name", NEXT_ORDERS)
def test_a_released_save_opens(release, tmp_path, name):
    save = open_save(unpack(release, f"{name}.save", tmp_path).read_bytes())
    assert (save.rules.name, bool(save.rules.describe(save.view))) == (name, True)


def test_a_released_record_verifies_against_its_save(release, tmp_path):
    files = [unpack(release, name, tmp_path) for name in ("record.json", "finished.save")]
    done = turnpost(tmp_path, "verify", *files)
    by_the_chain_alone = 3
    assert done.returncode in {0, by_the_chain_alone}, done.stdout + done.stderr
