"""`serve`, `worker`, `backup` and `restore` as real processes."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.harness.club import FACE_OFF, Mail
from tests.harness.processes import ADMIN_TOKEN, Process, free_port, request, turnpost, wait_until

GAME = {
    "name": "First",
    "rules": "conquest",
    "options": FACE_OFF,
    "seats": [{"name": "Ann", "email": "ann@club.test"}, {"name": "Bob", "bot": True}],
}


def call(server, method, path, body=None, token=ADMIN_TOKEN):
    """On a connection of its own, so that any process may get it."""
    headers = {"Authorization": f"Bearer {token}"}
    url = f"{server.url}/api/v1{path}"
    return request(method, url, json=body, headers=headers)


def first_mail(folder):
    new = folder / "data" / "mail" / "new"
    return Mail(wait_until(lambda: list(new.glob("*")))[0].read_bytes())


def use_secrets(server, token, link):
    """In ways that work and ways that fail, each of which is logged."""
    player = call(server, "POST", "/admin/players", {"name": "Cy", "email": "cy@club.test"}, token)
    secrets = [player.json()["token"], link.rpartition("/")[2]]
    assert call(server, "GET", "/admin/status", token=secrets[0]).status_code == 403
    assert call(server, "GET", f"/games/{secrets[0]}?token={secrets[0]}").status_code >= 400
    assert call(server, "POST", "/tokens", {"code": secrets[1], "no": 1}).status_code == 422
    for method, ending in [("GET", ""), ("POST", ""), ("PUT", ""), ("GET", "/more")]:
        request(method, link + ending)
    with socket.create_connection(("127.0.0.1", server.port)) as garbled:
        garbled.sendall(f"GET /play/{secrets[1]} HTTP/9\r\n\r\n".encode())
        garbled.recv(100)
    return secrets


def test_the_first_start_shows_a_token_once_and_the_log_holds_no_secret(tmp_path):
    with Process(tmp_path, admin_token=None) as server:
        greeting = server.output
        token = re.search(r"shown only this once\): (\S+)", greeting)[1]
        example = json.loads(re.search(r"--json '(.*)'", greeting, re.DOTALL)[1])
        assert call(server, "POST", "/games", example, token).status_code == 201
        assert f"mail goes to the Maildir {tmp_path / 'data' / 'mail'}" in greeting
        secrets = use_secrets(server, token, first_mail(tmp_path).links[0])
        for path in [tmp_path / "data", *(tmp_path / "data").glob("turnpost.db*")]:
            assert path.stat().st_mode & 0o077 == 0, path
    with server:
        assert call(server, "GET", "/admin/status", token=token).is_success
    log = server.output.removeprefix(greeting)
    assert "route=/play/{code}" in log and "Turnpost is starting" in log
    assert "Admin token" not in log and "Traceback" not in log
    assert not [secret for secret in [token, *secrets] if secret in log]


def test_two_workers_report_their_requests_together_and_the_json_log_holds_no_secret(tmp_path):
    with Process(tmp_path, "--workers", "2", log_json=1, extra_env={"TMPDIR": tmp_path}) as server:
        greeting = server.output
        call(server, "POST", "/games", GAME)
        secrets = use_secrets(server, ADMIN_TOKEN, first_mail(tmp_path).links[0])
        family = psutil.Process(server.popen.pid).children()
        (shared,) = tmp_path.glob("turnpost-metrics-*")
        sent = 0
        with ThreadPoolExecutor(8) as pool:

            def both_have_answered():
                nonlocal sent
                sent += len(list(pool.map(lambda _: call(server, "GET", "/me"), range(8))))
                return sum(b"/me" in file.read_bytes() for file in shared.glob("histogram*")) == 2

            wait_until(both_have_answered)
        counted = re.search(r'_count{.*/me".*} (\S+)', call(server, "GET", "/admin/metrics").text)
        assert float(counted[1]) == sent
    assert psutil.wait_procs(family, 60)[1] == [] and not shared.exists()
    events = [json.loads(line) for line in server.output.removeprefix(greeting).splitlines()]
    assert "/play/{code}" in {event.get("route") for event in events}
    assert not [secret for secret in [ADMIN_TOKEN, *secrets] if secret in server.output]


def test_with_no_worker_mail_waits_for_one_which_finishes_its_mail_when_told_to_stop(
    tmp_path, smtp
):
    mail = {"smtp_url": smtp.url, "mail_from": "turns@club.test"}
    smtp.stall()
    with Process(tmp_path, "--no-worker", **mail) as server:
        call(server, "POST", "/games", GAME)
        status = call(server, "GET", "/admin/status").json()
        assert (status["worker_seen_at"], status["outbox"]["queued"]) == (None, 1)
        with Process(tmp_path, command="worker", **mail) as worker:
            smtp.wait_for(1)
            worker.popen.terminate()
            threading.Timer(0.3, smtp.behave).start()
            assert worker.popen.wait(60) == 0
        assert call(server, "GET", "/admin/outbox").json()["items"][0]["state"] == "sent"


def test_a_running_server_moves_to_postgres_and_finishes_a_request_when_told_to_stop(
    tmp_path, postgres_url
):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
    with Process(tmp_path) as old:
        game = call(old, "POST", "/games", GAME).json()
        done = turnpost(tmp_path, "backup", "club.backup")
        assert ("1 game and 1 player" in done.stdout, done.stderr) == (True, "")

        body = json.dumps(GAME).encode()
        head = f"POST /api/v1/games HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n"
        head += f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
        with socket.create_connection(("127.0.0.1", old.port), 30) as slow:
            slow.sendall(head.encode())
            assert b"100 Continue" in slow.recv(100)
            old.popen.terminate()
            wait_until(lambda: not old.ready())
            slow.sendall(body)
            assert b"201 Created" in slow.recv(100)
        old.popen.wait(30)

    moved = {"database_url": postgres_url}
    restoring = Process(tmp_path, "club.backup", command="restore", extra_env=terminal, **moved)
    assert restoring.launch().popen.wait(60) == 0
    assert re.search(r"Checking.*100%.*Restoring.*100%.*admin release", restoring.output, re.DOTALL)
    with Process(tmp_path, **moved) as new:
        assert "restored from a backup" in new.output
        assert call(new, "GET", "/games").json()["items"] == [game]


def test_what_stops_a_start_is_one_clear_line(tmp_path):
    (tmp_path / "file").touch()
    nowhere = f"postgres://turnpost:hunter2@127.0.0.1:{free_port()}/turnpost"
    serve = ["serve", "--port", free_port()]
    with socket.create_server(("127.0.0.1", 0)) as busy, ThreadPoolExecutor(2) as pool:
        cases = [
            (serve, {"rate_limit": "lots"}, "TURNPOST_RATE_LIMIT: "),
            (serve, {"data_dir": tmp_path / "file"}, "can't use the data folder"),
            (["serve", "--port", busy.getsockname()[1]], {}, "Address already in use"),
            (["worker"], {"database_url": nowhere}, "can't reach the database"),
        ]
        runs = pool.map(lambda case: turnpost(tmp_path, *case[0], **case[1]), cases)
        for (*_, cause), done in zip(cases, runs, strict=True):
            assert (done.returncode, done.stdout) == (1, "")
            assert re.fullmatch(rf"turnpost: [^\n]*{cause}[^\n]*\n", done.stderr), done.stderr
            assert "hunter2" not in done.stderr
