"""One real server for all the client's tests, and players who each have a home of their own."""

import subprocess
import sys
from itertools import count

import httpx
import pytest
from typer.testing import CliRunner

from tests.cli.client.line import BadLine
from tests.harness.club import FACE_OFF
from tests.harness.processes import ADMIN_TOKEN, Process, environment, wait_until
from turnpost.cli import app
from turnpost.cli.client import remote

_numbers = count(1)


def api(server, token):
    return httpx.Client(
        base_url=f"{server.url}/api/v1",
        headers={"Authorization": f"Bearer {token}"},
        event_hooks={"response": [lambda answer: answer.raise_for_status()]},
        timeout=60,
    )


class Player:
    def __init__(self, server, home, name):
        self.name, self.email = name, f"{name.lower()}{next(_numbers)}@club.test"
        with api(server, ADMIN_TOKEN) as admin:
            made = admin.post("/admin/players", json={"name": name, "email": self.email}).json()
        self.http = api(server, made["token"])
        self.home, self.saves = home, home / "saves"
        self.saves.mkdir(parents=True)
        self.env = {"TURNPOST_URL": server.url, "TURNPOST_TOKEN": made["token"], "HOME": str(home)}
        self.env |= {"XDG_CONFIG_HOME": str(home / "config"), "XDG_STATE_HOME": str(home / "state")}
        self.env["XDG_DATA_HOME"] = str(home / ".local/share")
        self.watchers = []

    def run(self, *arguments, stdin=None, code=0, **env):
        """What the command printed. A setting of None is unset."""
        done = CliRunner().invoke(
            app, list(map(str, arguments)), stdin, self.env | env, catch_exceptions=False
        )
        assert done.exit_code == code, done.output
        return done.output

    def host(self, guest, name="Test", rules="conquest", join=True, **options):
        """The path of a new game, in which this player has the first seat."""
        seats = [{"name": one.name, "email": one.email} for one in (self, guest)]
        options = options or (FACE_OFF if rules == "conquest" else {})
        new = {"name": name, "rules": rules, "seats": seats, "options": options}
        path = f"/games/{self.http.post('/games', json=new).json()['id']}"
        if join:
            guest.http.post(f"{path}/join")
        return path

    def get(self, path):
        return self.http.get(path).json()

    def reach(self, game, step):
        wait_until(lambda: self.get(game)["step"] == step)

    def upload(self, game, step, name, data, **query):
        query["filename"] = name
        self.http.put(f"{game}/steps/{step}/save", params=query, content=data)
        self.reach(game, step + 1)

    def received(self, game, step):
        self.reach(game, step)
        return self.http.get(f"{game}/steps/{step}/save").content

    def watch(self, *arguments):
        """One game in the folder `saves` or, with no arguments, every game."""
        return self.watch_with(*arguments, self.saves) if arguments else self.watch_with()

    def watch_with(self, *arguments):
        self.watchers.append(Watching(self, arguments))
        return self.watchers[-1]


class Watching:
    """`turnpost watch`, in a process of its own."""

    def __init__(self, player, arguments):
        self.log = player.home / f"watch-{next(_numbers)}.log"
        quickly = ["--settle", "0.3", "--poll", "0.2"]
        with self.log.open("wb") as log:
            self.popen = subprocess.Popen(
                [sys.executable, "-m", "turnpost", "watch", *arguments, *quickly],
                env=environment(player.home) | player.env,
                stdout=log,
                stderr=log,
            )

    def says(self, words, times=1):
        def said():
            ended = self.popen.poll() is not None
            found = self.log.read_text().count(words) >= times
            assert found or not ended, self.log.read_text()
            return found

        return wait_until(said)

    def end(self):
        return self.popen.wait(60)

    def kill(self):
        self.popen.kill()
        self.popen.wait()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Process(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def players(server, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "PAUSES", (0, 0))
    both = [Player(server, tmp_path / name, name) for name in ("Ann", "Bob")]
    yield both
    for player in both:
        player.http.close()
        for watcher in player.watchers:
            watcher.kill()


@pytest.fixture
def ann(players):
    return players[0]


@pytest.fixture
def bob(players):
    return players[1]


@pytest.fixture
def line(server, ann):
    """Ann's commands go through it."""
    with BadLine(server.url) as between:
        ann.env["TURNPOST_URL"] = between.url
        yield between
