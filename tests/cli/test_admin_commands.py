import asyncio
import json
import logging
import re
from datetime import UTC, datetime, timedelta

import pytest
import structlog
from sqlalchemy import update
from typer.testing import CliRunner

from tests.harness.club import FACE_OFF, HOLD, Caller
from tests.harness.processes import environment
from tests.service.admin.backups import restored
from turnpost import cli
from turnpost.cli.admin import arguments
from turnpost.service.common import alerts
from turnpost.store import tables


@pytest.fixture
async def admin(club, tmp_path, database_url, monkeypatch):
    """Runs `turnpost admin ...` on the club's database, and gives its output."""
    club.now = datetime.now(UTC)
    await club.wait()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])
    logged_as = structlog.get_config()

    async def run(*words, fails=False, typed=None, url=database_url, **variables):
        chosen = environment(tmp_path, database_url=url) | variables
        arguments = ["admin", *map(str, words)]
        done = await asyncio.to_thread(
            CliRunner().invoke, cli.app, arguments, typed, chosen, catch_exceptions=False
        )
        structlog.configure(**logged_as)
        assert done.exit_code == int(fails), done.output
        if fails:
            assert re.fullmatch(r"turnpost: [^\n]+\n", done.stderr), done.stderr
        return done.stderr if fails else done.stdout

    return run


def row(output, *cells):
    """Whether one line holds these, in this order."""
    return re.search(".*".join(map(re.escape, cells)), output) is not None


async def test_stuck_games_are_listed_first_and_can_be_searched_for(club, admin):
    await club.game(name="Old")
    await club.wait(hours=1)
    await club.game(("Ann", "Cy"), name="New")
    assert re.findall("Old|New", await admin("games", "--order", "waiting")) == ["Old", "New"]
    assert re.findall("Old|New", await admin("games", "--search", "CY@")) == ["New"]
    assert await admin("games", "--trouble", "failed") == "No games.\n"
    assert "search: can't be empty" in await admin("games", "--search", " ", fails=True)


async def test_each_act_takes_effect_and_is_in_the_games_log(club, ann, admin):
    game = await club.game(["Ann", "Bob", "Cy"], options={"distribution": "automatic"})
    assert "is paused in turn 1" in await admin("pause", "test")
    assert "resume it first" in await admin("force", "test", 1, fails=True)
    await admin("resume", "test")
    await admin("clock", "test", "--limit", "p1d", "--on-timeout", "skip", "--misses", 3)
    before = await ann.get(game)
    assert (before["clock"]["limit"], before["clock"]["misses"]) == ("P1D", 3)
    await admin("extend", "test", "2d")
    deadlines = [datetime.fromisoformat(one["deadline"]) for one in (before, await ann.get(game))]
    assert (deadlines[1] - deadlines[0]).days == 2
    await admin("clock", "test", "--at", "20:00", "--time-zone", "UTC", "--day", "sun")
    assert datetime.fromisoformat((await ann.get(game))["deadline"]).strftime("%a %H") == "Sun 20"
    await admin("clock", "test", "--remove")
    assert "in turn 2" in await admin("force", "test")
    assert "in turn 1" in await admin("rewind", "test", "--turn", 1)
    assert "waiting for Ann, Cy." in await admin("bot", "test", "bob")
    assert "waiting for Ann, Bob, Cy." in await admin("human", "test", "bob")
    await admin("replace", "test", "Bob", "dee@club.test")
    await admin("boot", "test", "Cy")
    shown = await admin("inspect", "test")
    assert row(shown, "Bob", "dee@club.test", "joined") and row(shown, "Cy", "booted")
    assert "Ann won" in await admin("end", "test", "--winner", "ann")

    lines = (await ann.get(f"{game}/log"))["items"]
    acts = "pause resume clock extend clock clock force rewind bot human replace boot end"
    assert " ".join(line["act"] for line in reversed(lines)) == acts
    assert row(await admin("log", "test"), "UTC", "The admin booted Cy.")
    assert row(await admin("results"), "1", "Test", "admin", "Ann (won), Bob (lost)")
    assert await admin("results", "--after", 1) == "No results.\n"


async def test_only_a_look_at_what_is_hidden_is_logged(club, ann, admin):
    game = await club.game(options=FACE_OFF)
    await ann.send(game, 1, HOLD["Ann"])
    assert "deploy" not in await admin("inspect", "test")
    assert (await ann.get(f"{game}/log"))["items"] == []
    assert "deploy" in await admin("inspect", "test", "--hidden")
    assert [line["act"] for line in (await ann.get(f"{game}/log"))["items"]] == ["inspect"]


async def test_a_game_is_named_by_a_start_that_fits_no_other(club, admin, monkeypatch):
    names = ["Cup", "Cup final", "Café night"]
    ids = [(await club.lobby(name=name)).removeprefix("/games/") for name in names]
    for typed, meant in [("cup", 0), ("CUP F", 1), ("cafe", 2), (ids[1][:-2], 1), (ids[2], 2)]:
        assert ids[meant] in await admin("inspect", typed)
    assert row(await admin("cancel", "cu", fails=True), "fits 2 games", ids[1], ids[0])
    for typed in ["league", "", "%"]:
        assert "no game's id or name" in await admin("delete", typed, "--yes", fails=True)
    assert "is over (cancelled)" in await admin("cancel", "cafe")

    monkeypatch.setattr(arguments, "_PAGE", 1)
    listed = await admin("games", "--limit", 2)
    assert [id in listed for id in ids] == [False, True, True] and "raise --limit" in listed
    listed = await admin("games", "--status", "lobby")
    assert [id in listed for id in ids] == [True, True, False] and "--limit" not in listed


async def test_what_is_turned_down_is_one_line(club, admin):
    await club.game(options=FACE_OFF)
    for words, cause in [
        ("extend test P1D", "this game has no deadlines"),
        ("extend test soon", "is no length of time"),
        ("force test 7", "that move isn't open"),
        ("rewind test 99999999999", "to step: "),
        ("boot test Bobb", "did you mean Bob?"),
        ("clock test", "give a clock"),
        ("clock test --bank p3d --increment p1d --cap p2d", "cap can't be less"),
        ("clock test --at 20:00", "time zone: this is missing"),
        ("start test", "has left the lobby"),
        ("add-player nobody Nobody", "email: "),
        ("player who@club.test", "no player has the address"),
        ("resend 999", "no such message"),
        ("release", "--play-lost or --no-play-lost"),
        ("release --play-lost", "isn't held"),
        ("create missing.json", "can't read missing.json"),
        ("add-webhook ftp://club.test", "url: must be"),
    ]:
        assert cause in await admin(*words.split(), fails=True)


async def test_a_game_is_created_from_a_file_as_editors_save_it(club, ann, admin, tmp_path):
    seats = [{"name": "Zoë", "email": ann.email}, {"name": "Bot", "bot": True}]
    wanted = {"name": "Été", "rules": "conquest", "seats": seats, "seated": True}
    for encoding in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]:
        text = json.dumps({**wanted, "ref": "r1"}, ensure_ascii=False, indent=1)
        (tmp_path / "game.json").write_text(text, encoding, newline="\r\n")
        said = await admin("create", "game.json")
        assert row(said, "Created." if encoding == "utf-8" else "exists already", "Été", "Zoë")
    for text, cause in [("{", "isn't valid JSON"), (json.dumps({**wanted, "map": 1}), "map: ")]:
        (tmp_path / "game.json").write_text(text)
        assert cause in await admin("create", "game.json", fails=True)
    assert len((await ann.get("/games"))["items"]) == 1


async def test_players_are_added_changed_and_given_new_tokens(club, admin):
    def holder(output):
        return Caller(club.http, output.split()[-1])

    first = holder(await admin("add-player", "dee@club.test", "Dee"))
    assert (await first.get("/me"))["name"] == "Dee"
    second = holder(await admin("reissue-token", "DEE@club.test"))
    await first.get("/me", 401)
    await admin("change-player", "dee@club.test", "--email", "d@club.test", "--no-may-invite")
    me = await second.get("/me")
    assert (me["email"], me["name"], me["may_invite"]) == ("d@club.test", "Dee", False)
    await admin("change-player", me["id"], "--disable")
    await second.get("/me", 401)
    assert row(await admin("players"), me["id"], "d@club.test", "Dee", "disabled")
    assert row(await admin("player", "d@club.test"), "Time zone", "UTC")
    assert (await holder(await admin("token")).get("/admin/status"))["players"] == 1


async def test_deleting_and_erasing_ask_first(club, ann, bob, admin):
    game = await club.game(options=FACE_OFF)
    await admin("delete", "test", typed="n\n", fails=True)
    await admin("erase", bob.email, typed="\n", fails=True)
    await bob.get(game)
    assert "Erase Bob (bob@club.test)" in await admin("erase", bob.email, typed="y\n")
    await bob.get(game, 401)
    await admin("delete", "test", "--yes")
    await ann.get(game, 404)


async def test_users_text_stays_text(club, admin):
    name = "[red]x[/] :smile: [/oops]"
    await club.game(name=name, options=FACE_OFF)
    async with club.server.db.write() as connection:
        await connection.execute(update(tables.outbox).values(last_error="a\x1b[2Jb\nc\u202ed"))
    for terminal in ({}, {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "200"}):
        assert name in await admin("games", **terminal)
        assert name in await admin("inspect", name, **terminal)
        assert "a?[2Jb c?d" in await admin("outbox", **terminal)


async def test_mail_is_listed_and_sent_again(club, bob, admin):
    await club.lobby()
    await club.mail()
    assert row(await admin("outbox", "--player", bob.email), "1", "invitation", bob.email, "sent")
    assert await admin("outbox", "--state", "queued") == "No messages.\n"
    await admin("resend", 1)
    await club.wait(minutes=1)
    assert [mail.to for mail in await club.mail()] == [bob.email]


async def test_mail_that_was_set_aside_is_saved_retried_and_deleted(club, admin, tmp_path):
    async def set_aside():
        async with club.server.db.write() as connection:
            aside = {"state": "set_aside", "outcome": "unreadable", "due_at": None}
            await connection.execute(update(tables.inbox).values(aside))

    await club.admin.request("POST", "/admin/mail/inbound", content=b"Subject: H\xff\n\n")
    await set_aside()
    assert row(await admin("inbox", "--state", "set_aside"), "1", "set_aside", "unreadable")
    assert "0 queued, 1 set aside" in await admin("status")
    await admin("save-message", 1, "one.eml")
    assert (tmp_path / "one.eml").read_bytes() == b"Subject: H\xff\n\n"
    assert "File exists" in await admin("save-message", 1, "one.eml", fails=True)
    await admin("retry-message", 1)
    assert "turnpost_inbox_queued 1.0" in await admin("metrics")
    await set_aside()
    await admin("delete-message", 1, "--yes")
    assert await admin("inbox") == "No messages.\n"


async def test_webhooks_are_added_listed_and_removed(club, admin):
    assert "whsec_" in await admin("add-webhook", "https://league.club.test/in", "--discord")
    (hook,) = (await club.admin.get("/admin/webhooks"))["items"]
    assert row(await admin("webhooks"), hook["id"], "https://league.club.test/in", "discord")
    await admin("remove-webhook", hook["id"])
    assert await admin("webhooks") == "No webhooks.\n"


async def test_an_alert_shows_in_the_status_until_it_is_dismissed(club, admin):
    async with club.server.db.write() as connection:
        await alerts.raise_once(club.server, connection, "game 1 step 2", "It broke.")
    assert row(await admin("status"), "game 1 step 2", "It broke.")
    await admin("dismiss", "game", 1, "step", 2)
    assert "No alerts." in await admin("status")


async def test_a_restored_server_is_released(club, admin, other_url):
    game = await club.game(options=FACE_OFF)
    async with restored(club, other_url) as new:
        assert row(await admin("status", url=other_url), "Held", "yes")
        assert "reopened: 1" in await admin("release", "--play-lost", url=other_url)
        assert "Held" not in await admin("status", url=other_url)
        assert (await new.admin.get(game))["step"] > 1000


async def test_a_seat_on_vacation_is_listed_with_its_own_deadline(club, ann, bob, admin):
    game = await club.game(options=FACE_OFF, clock={"limit": "P1D"})
    await ann.send(game, 1, HOLD["Ann"])
    await bob.post("/me/vacation", {"days": 10})
    day = f"{club.now + timedelta(days=11):%Y-%m-%d}"
    assert row(await admin("games"), "Bob", day)
    assert row(await admin("inspect", "test"), "Bob", "joined", day, "vacation")


async def test_a_result_is_corrected_or_declared_void(club, ann, admin):
    game = await club.game()
    await ann.post(f"{game}/surrender")
    assert "one of" in await admin("correct", "Test", "--reason", "Why", fails=True)
    assert "Ann (won)" in await admin("correct", "Test", "--winner", "Ann", "--reason", "Why")
    for kind in ("draw", "void"):
        await admin("correct", "Test", f"--{kind}", "--reason", "Why")
        assert (await ann.get(f"{game}/result"))["kind"] == kind


async def test_members_are_imported_from_a_file_and_given_a_time_zone(club, admin, tmp_path):
    (tmp_path / "club.csv").write_text("Name;Email\nZoë;zoe@club.test\n;x@club.test", "cp1252")
    checked = await admin("import-players", "club.csv", "--dry-run")
    assert row(checked, "zoe@club.test", "Zoë") and "Would add 2 members" in checked
    assert "Added 2 members" in await admin("import-players", "club.csv", "--no-welcome")
    assert "line 2" in await admin("import-players", "-", typed="a@club.test\nb", fails=True)
    changed = await admin("change-player", "zoe@club.test", "--time-zone", "Asia/Tokyo")
    assert row(changed, "Time zone", "Asia/Tokyo")
    assert await club.mail() == []
