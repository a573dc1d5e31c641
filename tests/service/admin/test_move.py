"""Moving to another database, and commands that find none."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.post import ADDRESS, act, committed, reply_to, turn_mails
from tests.harness.postfix import Postfix, needs_postfix
from tests.harness.processes import Process, turnpost, wait_until
from tests.service.admin.backups import back_up, elsewhere, quietly, rows
from turnpost.service.admin.move import move_to
from turnpost.settings import SetupError

pytestmark = pytest.mark.settings(reply_address=ADDRESS)


async def test_after_a_move_the_old_database_refuses_even_a_running_server(
    club, ann, bob, other_url
):
    game = await club.game(options=FACE_OFF, clock={"limit": "PT1H"})
    before = await rows(club)
    assert not (await move_to(club.server, other_url, quietly))[1]
    refused = await ann.send(game, 1, HOLD["Ann"], 503)
    assert refused["status"] == 503
    with pytest.raises(SetupError, match="retired by `turnpost move`"):
        await club.server.open()

    async with elsewhere(club, other_url, hours=3) as new:
        await new.server.open()
        assert await rows(new) == before == await rows(club)
        await new.work()
        assert (await new.time_left(game)).total_seconds() == 3600
        await new.players["Ann"].send(game, 1, HOLD["Ann"])
        assert await new.mail()


async def test_a_move_that_fails_leaves_the_old_database_in_use(club, ann, database_url, tmp_path):
    (tmp_path / "file").touch()
    for url in (database_url, f"sqlite:///{tmp_path}/file/new.db", "mysql://"):
        with pytest.raises(SetupError):
            await move_to(club.server, url, quietly)
        await club.server.open()
    await club.game()


async def test_a_second_move_from_one_database_is_held_and_never_revives_it(club, ann, tmp_path):
    first, second = (f"sqlite:///{tmp_path}/{name}.db" for name in ("first", "second"))
    await move_to(club.server, first, quietly)
    with pytest.raises(SetupError, match="isn't empty"):
        await move_to(club.server, first, quietly)
    await club.admin.post("/admin/players", {"name": "Bob", "email": "bob@club.test"}, 503)
    assert (await move_to(club.server, second, quietly))[1]
    async with elsewhere(club, second) as new:
        assert (await new.admin.get("/admin/status"))["held"]


@contextmanager
def postfix_with_a_pipe():
    """Postfix's unprivileged user may not reach this Python, so the test runs each command."""
    with tempfile.TemporaryDirectory(prefix="pipe-") as name:
        message, status = Path(name, "message"), Path(name, "status")
        Path(name).chmod(0o755)
        for path in (message, status):
            os.mkfifo(path)
            path.chmod(0o666)

        def deliver_with(command):
            done = command(message.read_bytes())
            status.write_text(str(done.returncode))
            return done

        retries = dict.fromkeys(["queue_run_delay", "minimal_backoff_time"], 1)
        with Postfix(
            pipes={ADDRESS: f"cat > {message}; exit $(cat {status})"}, **retries
        ) as postfix:
            yield postfix, deliver_with


@needs_postfix
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_the_pipe_has_mail_tried_again_until_env_names_postgres(
    club, ann, bob, tmp_path, postgres_url
):
    def run(*arguments, stdin=None):
        return turnpost(tmp_path, *arguments, stdin=stdin, data_dir=None)

    game = await club.game(options=FACE_OFF)
    mail = (await turn_mails(club))["Ann"]
    env = f"TURNPOST_DATA_DIR={tmp_path}\nTURNPOST_REPLY_ADDRESS={ADDRESS}\n"
    (tmp_path / ".env").write_text(env)
    assert "Moved 1 game and 2 players" in run("move", postgres_url).stdout

    assert "retired" in run("backup", "stale.backup").stderr

    def receive(raw):
        return run("mail", "receive", stdin=raw)

    with postfix_with_a_pipe() as (postfix, deliver_with):
        postfix.send(mail.to, mail.message["Reply-To"], reply_to(mail, HOLD["Ann"]))
        assert b"set TURNPOST_DATABASE_URL" in deliver_with(receive).stderr
        wait_until(lambda: "status=deferred" in postfix.log())
        (tmp_path / ".env").write_text(f"{env}TURNPOST_DATABASE_URL={postgres_url}\n")
        deliver_with(receive)
        wait_until(lambda: "status=sent" in postfix.log())
    async with elsewhere(club, postgres_url) as new:
        new.now = club.server.now().replace(year=2100)
        await act(new)
        assert await committed(new.players["Ann"], game) == [HOLD["Ann"]]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_with_no_folder_or_url_set_only_serve_and_restore_make_a_database(
    club, tmp_path, monkeypatch
):
    def run(*arguments, stdin=None):
        return turnpost(tmp_path, *arguments, stdin=stdin, data_dir=None)

    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    refused = run("admin", "token")
    assert (refused.returncode, "the server's .env" in refused.stderr) == (1, True)
    assert run("mail", "receive", stdin=b"Subject: Hi\n\n").returncode == 75
    assert not home.exists()
    assert run("restore", await back_up(club)).returncode == 0
    assert run("admin", "token").returncode == 0

    monkeypatch.setenv("HOME", str(home := tmp_path / "another"))
    with Process(tmp_path, data_dir=None):
        assert list(home.rglob("turnpost.db"))
