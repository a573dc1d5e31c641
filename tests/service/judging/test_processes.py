"""Real servers, which share one database."""

import pytest

from tests.harness import judges
from tests.harness.processes import Process, turnpost, wait_until
from tests.web.browser import Site
from turnpost.service.judging.runs import CLAIM


@pytest.fixture
def held(tmp_path, database_url):
    """Two servers, and a game whose turn the first is running, until `gate` exists."""
    starts, gate = tmp_path / "starts", tmp_path / "gate"
    hold = f"echo >> {starts}; until [ -e {gate} ]; do echo >> {tmp_path}/beats; sleep 1; done"
    judges.install(tmp_path / "data", first=f"if [ $1 = turn ]; then {hold}; fi", sandbox=False)
    first, second = (Process(tmp_path, database_url=database_url) for _ in range(2))
    with first:
        site = Site(first)
        players = [site.player(name) for name in ("Ann", "Bob")]
        game = site.game("judge", players)
        wait_until(lambda: players[0].get(game)["step"])
        for player in players:
            player.send(game, f"{player.name} moves\n")
        wait_until(starts.exists)
        with second:
            site.url = second.url
            try:
                yield first, site, players, game
            finally:
                gate.touch()


def lines(path):
    return path.read_text().count("\n")


def assert_one_result(players, game):
    ann = players[0]
    wait_until(lambda: ann.get(game)["step"] == 2)
    [mail] = wait_until(lambda: [one for one in ann.mails() if "turn 2" in one.subject])
    assert mail.files["report-0.txt"] == b"Seat 0 after 2 lines\nAnn moves\n"
    ann.site.admin.post(f"/admin{game}/end")
    assert [one["kind"] for one in ann.get(f"{game}/record")["orders"]] == [
        "setup",
        "orders",
        "end",
    ]


def test_a_server_that_is_killed_during_a_run_leaves_it_to_the_other(tmp_path, held):
    first, _, players, game = held
    first.kill()
    wait_until(lambda: lines(tmp_path / "starts") == 2)
    (tmp_path / "gate").touch()
    assert_one_result(players, game)
    assert lines(tmp_path / "starts") == 2


def test_a_run_that_outlasts_its_lease_is_not_started_again(tmp_path, database_url, held):
    _, site, players, game = held
    wait_until(lambda: lines(tmp_path / "beats") > CLAIM.total_seconds() + 3)
    # An act plays what is recorded, whoever holds the lease.
    site.admin.post(f"/admin{game}/resume")
    assert turnpost(tmp_path, "admin", "resume", "Test", database_url=database_url).returncode == 0
    (tmp_path / "gate").touch()
    assert_one_result(players, game)
    assert lines(tmp_path / "starts") == 1
