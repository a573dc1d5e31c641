import email
import re
import stat
from email import policy

import pytest

from tests.harness.processes import free_port, wait_until

UNSET = {"TURNPOST_URL": None, "TURNPOST_TOKEN": None}


def mailed_code(server, player):
    for path in (server.folder / "data" / "mail").glob("new/*"):
        mail = email.message_from_bytes(path.read_bytes(), policy=policy.default)
        if mail["To"] == player.email and "Sign in" in mail["Subject"]:
            return re.search(r"Code: (\w+)", mail.get_body(("plain",)).get_content())[1]
    return None


@pytest.fixture
def logged_in(server, ann, monkeypatch):
    answers = {
        "Your mail address": lambda: ann.email,
        "Code": lambda: wait_until(lambda: mailed_code(server, ann)),
    }
    monkeypatch.setattr("typer.prompt", lambda question: answers[question]())
    ann.run("login", f"{server.url}/play/a-link-from-a-mail", **UNSET)


def test_a_mailed_code_gives_a_token_that_only_its_owner_can_read(ann, bob, logged_in):
    ann.host(bob, "Winter league")
    assert "Winter league" in ann.run("games", **UNSET)
    (kept,) = ann.home.rglob("logins.json")
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600

    assert len(ann.get("/tokens")["items"]) == 2
    ann.run("logout", **UNSET)
    assert len(ann.get("/tokens")["items"]) == 1
    assert "turnpost login" in ann.run("games", code=1, **UNSET)


def test_a_kept_token_never_goes_to_another_server(ann, logged_in, line):
    assert "aren't logged in" in ann.run("games", code=1, TURNPOST_TOKEN=None)
    assert line.requests == []


def test_a_token_in_the_environment_never_goes_to_the_kept_server(ann, logged_in):
    assert "set TURNPOST_URL" in ann.run("games", code=1, TURNPOST_URL=None)


def test_a_wrong_code_keeps_nothing(ann, server):
    assert "this code is wrong" in ann.run("login", server.url, "--code", "x", code=1, **UNSET)
    assert not list(ann.home.rglob("logins.json"))


@pytest.mark.parametrize(
    ("env", "words"),
    [
        (UNSET, "no server is chosen"),
        ({"TURNPOST_URL": "ftp://127.0.0.1"}, "not a server's address"),
        ({"TURNPOST_URL": "http://127.0.0.1:port"}, "not a server's address"),
        ({"TURNPOST_URL": "127.0.0.1:99999"}, "not a server's address"),
        ({"TURNPOST_TOKEN": "wrong"}, "`turnpost login` gets a new token"),
        ({"TURNPOST_TOKEN": "“quoted”"}, "characters that no token has"),
    ],
)
def test_a_bad_setting_is_one_line(ann, env, words):
    (said,) = ann.run("games", code=1, **env).splitlines()
    assert words in said


def test_a_server_that_is_down_is_one_line(ann):
    url = f"http://127.0.0.1:{free_port()}"
    (said,) = ann.run("games", code=1, TURNPOST_URL=url).splitlines()
    assert said.startswith(f"turnpost: can't reach {url}")


def test_another_kind_of_server_is_named_as_such(ann, line):
    line.faults["GET games"] = [lambda body: b"<html>".ljust(len(body))]
    assert "doesn't answer like a Turnpost server" in ann.run("games", code=1)
