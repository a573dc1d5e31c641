import json
from datetime import datetime

import pytest

from tests.cli.client.conftest import api
from tests.harness import judges
from tests.harness.club import HOLD
from tests.harness.processes import ADMIN_TOKEN
from turnpost.engine import registry

OFFLINE = {"TURNPOST_URL": None, "TURNPOST_TOKEN": None}
DEPLOY = {"type": "deploy", "territory": "Alaska", "armies": 5}


@pytest.fixture
def game(ann, bob):
    return ann.host(bob)


@pytest.fixture
def save(ann, game):
    ann.run("fetch", "Test", ann.saves)
    return ann.saves / "Test-Ann-turn-1.json"


def stored(player, game, step=1):
    own = player.get(f"{game}/steps/{step}/orders")
    return own["text"], own["committed"]


def test_a_game_is_played_from_invitation_to_a_verified_record(ann, bob):
    game = ann.host(bob, "Winter league", join=False)
    assert "you are invited" in bob.run("games")
    assert "hasn't started" in ann.run("send", "Winter league", stdin="pass", code=1)
    assert "You are Bob in Winter league: your move" in bob.run("join", "winter  LEAGUE")
    ann.run("send", "Winter league", stdin=HOLD["Ann"])
    assert "Your committed orders\ndeploy 5 Alaska" in ann.run("show", "Winter league")
    assert ann.run("games", "--waiting") == "No games.\n"
    bob.run("send", game.removeprefix("/games/"), "-", stdin=HOLD["Bob"])
    ann.reach(game, 2)
    shown = ann.run("show", "Winter league")
    assert "Alaska: 15 armies" in shown and "Orders look like\ndeploy 5 Alaska\n" in shown
    ann.run("fetch", "Winter league", ann.saves)
    save = ann.saves / "Winter-league-Ann-turn-2.json"
    assert save.read_bytes() == ann.http.get(f"{game}/steps/2/save").content

    bob.http.post(f"{game}/surrender")
    assert "Winter" not in ann.run("games")
    assert "won by Ann" in ann.run("games", "--all")
    assert "won by Ann" in ann.run("show", "Winter league")
    ann.run("record", "Winter league", ann.saves)
    assert "Your saves agree" in ann.run("verify", *ann.saves.glob("*-record.json"), save)


@pytest.mark.parametrize("rules", registry.names())
def test_a_game_of_any_rule_set_is_shown(server, ann, bob, rules):
    judges.install(server.folder / "data")
    game = ann.host(bob, rules=rules)
    command = "begin" if ann.get(game)["must_begin"] else "show"
    assert ann.run(command, "Test").partition("The position\n")[2].strip()


def test_showing_a_timed_game_does_not_begin_it(ann, bob):
    game = ann.host(bob, move_order="no_luck_cycle")
    assert "hidden until you run `turnpost begin" in ann.run("show", "Test")
    assert ann.get(game)["must_begin"]
    assert "You are Ann" in ann.run("begin", "Test")


def test_a_vacant_seat_is_found_and_taken(ann, bob):
    seats = [{"name": "Red", "me": True}, {"name": "Blue", "open": True}]
    ann.http.post("/games", json={"name": "Open table", "rules": "conquest", "seats": seats})
    assert "Open table" in bob.run("games", "--open")
    assert "You are Blue" in bob.run("join", "Open table")


def test_a_name_that_two_games_share_is_never_guessed(ann, bob, game):
    other = ann.host(bob)
    said = ann.run("send", "Test", stdin=HOLD["Ann"], code=1)
    assert all(path.removeprefix("/games/") in said for path in (game, other))
    bob.http.post(f"{other}/surrender")
    ann.run("send", "Test", stdin=HOLD["Ann"])
    assert stored(ann, game) == ([HOLD["Ann"]], True)


def test_names_stay_text(ann, bob):
    ann.host(bob, "[red]:x:[/b]")
    assert "[red]:x:[/b]" in ann.run("games")
    assert "[red]:x:[/b]" in ann.run("show", "[red]:x:[/b]")


def test_a_save_is_shown_offline_and_cannot_steer_the_terminal(ann, save):
    data = json.loads(save.read_bytes())
    data["events"] = [{"text": "\x1b]0;title\x07[/b]\x9b2J\u202e\ud800"}]
    save.write_text(json.dumps(data))
    shown = ann.run("show", save, **OFFLINE)
    assert "?]0;title?[/b]?2J??\n" in shown
    assert "Alaska: 10 armies" in shown


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: [],
        lambda data: data | {"view": {}},
        lambda data: data | {"events": None},
        lambda data: data | {"map": data["map"] | {"territories": data["map"]["territories"][:1]}},
    ],
)
def test_a_damaged_save_is_one_line(ann, save, damage):
    save.write_text(json.dumps(damage(json.loads(save.read_bytes()))))
    for command in ("show", "check"):
        (said,) = ann.run(command, save, stdin=HOLD["Ann"], code=1).splitlines()
        assert said.startswith(f"turnpost: {save}: ")


@pytest.mark.parametrize(
    "written",
    [
        b"deploy 5 Alaska",
        "[Test] turn 1\r\n\r\n- DEPLOY  5 alaska\r\n".encode("utf-16"),
        json.dumps([DEPLOY], indent=2).encode("utf-8-sig"),
        json.dumps({"orders": [DEPLOY]}).encode("utf-16"),
        f"// my turn\n```json\n{json.dumps([DEPLOY])}\n```\n".encode(),
    ],
)
def test_orders_are_read_alike_however_they_were_saved(ann, game, save, written):
    file = ann.home / "orders.txt"
    file.write_bytes(written)
    assert ann.run("check", save, file, **OFFLINE).endswith("\n  deploy 5 Alaska\n")
    ann.run("send", "Test", file)
    assert stored(ann, game) == (["deploy 5 Alaska"], True)


def test_problems_are_listed_by_line_alike_offline_and_by_the_server(ann, save):
    orders = "deploy 5 Alaska\n\nattack 3 Alaska to Peru\nattack 3 Alaska to Yukno[/b]"
    offline = ann.run("check", save, stdin=orders, code=1, **OFFLINE).splitlines()[1:]
    assert [problem[:9] for problem in offline] == ["  line 3:", "  line 4:"]
    assert ann.run("send", "Test", stdin=orders, code=1).splitlines()[1:] == offline


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("", "no orders"),
        ('{"orders": [', "aren't valid JSON"),
        ('{"orders": [], "comit": false}', "comit: there is no such field"),
        ("#" * (2**21 + 1), "at most 2 MB"),
    ],
    ids=["empty", "cut off", "misspelt", "huge"],
)
def test_a_bad_file_of_orders_stores_nothing(ann, game, written, words):
    assert words in ann.run("send", "Test", stdin=written, code=1)
    assert stored(ann, game) == ([], False)


def test_neither_a_dry_run_nor_a_draft_commits(ann, game, save):
    ann.run("send", "Test", "--dry-run", stdin=HOLD["Ann"])
    assert stored(ann, game) == ([], False)
    ann.run("check", save, stdin="deploy 2 Alaska", code=1)
    ann.run("check", save, "--draft", stdin="deploy 2 Alaska")
    ann.run("send", "Test", "--draft", stdin="deploy 2 Alaska")
    assert stored(ann, game) == (["deploy 2 Alaska"], False)
    ann.run("send", "Test", stdin=json.dumps({"orders": [DEPLOY], "commit": False}))
    assert stored(ann, game) == (["deploy 5 Alaska"], False)


def test_orders_sent_by_a_save_never_land_in_a_later_step(ann, bob, game, save):
    assert "isn't your seat" in bob.run("send", save, stdin=HOLD["Bob"], code=1)
    bob.run("send", "Test", stdin=HOLD["Bob"])
    ann.run("send", save, stdin=HOLD["Ann"])
    ann.reach(game, 2)
    late = "deploy 5 Alaska\nattack 3 Alaska to Yukon"
    assert "that move isn't open" in ann.run("send", save, stdin=late, code=1)
    assert "for an earlier move" in ann.run("send", save, stdin=HOLD["Ann"])
    assert stored(ann, game, 2) == ([], False)


def test_orders_that_missed_their_deadline_are_not_played_a_turn_late(server, ann, bob, game):
    bob.run("send", "Test", stdin=HOLD["Bob"])
    clock = {"bank": {"start": "PT1S", "increment": "P1D", "cap": "P1D"}, "on_timeout": "skip"}
    with api(server, ADMIN_TOKEN) as admin:
        admin.post(f"/admin{game}/clock", json={"clock": clock})
    ann.reach(game, 2)
    (late := ann.home / "orders.txt").write_text(HOLD["Ann"])
    for command in ("send", "upload"):
        assert "add --step 2" in ann.run(command, "Test", late, code=1)
    assert stored(ann, game, 2) == ([], False)
    ann.run("send", "Test", late, "--step", 2)
    assert "committed" in ann.run("send", "Test", late)


def test_a_lost_answer_plays_one_step_only(ann, bob, game, line):
    bob.run("send", "Test", stdin=HOLD["Bob"])
    line.faults["PUT orders"] = [None] * 4
    assert "with --step 1" in ann.run("send", "Test", stdin=HOLD["Ann"], code=1)
    assert "committed" in ann.run("send", "Test", "--step", 1, stdin=HOLD["Ann"])
    ann.reach(game, 2)
    assert stored(ann, game, 2) == ([], False)


def test_a_player_on_vacation_is_shown_with_their_own_deadline(server, ann, bob):
    game = ann.host(bob)
    with api(server, ADMIN_TOKEN) as admin:
        admin.post(f"/admin{game}/clock", json={"clock": {"limit": "P1D"}})
    bob.http.post("/me/vacation", json={"days": 10})
    due = f"{datetime.fromisoformat(bob.get(game)['seats'][1]['deadline']).astimezone():%a %d %b}"
    assert f"your move; due {due}" in bob.run("show", "test")
    assert f"Bob has until {due}" in ann.run("show", "test")
