"""Huge and hostile input, sent to a real server that has little memory to spare."""

import json
import resource
import socket
import sys
import threading
from contextlib import suppress
from itertools import repeat

import httpx
import psutil
import pytest

from tests.bad_input.games import OPTIONS, faction
from tests.harness.post import on_one_database
from tests.harness.processes import ADMIN_TOKEN, Process
from turnpost.engine import order_parsing
from turnpost.engine.orders import MAX_ORDERS
from turnpost.http.bodies import MAX_BRACKETS, MAX_VALUES
from turnpost.settings import MEGABYTE

SPARE = 400 * MEGABYTE
SEATS = [{"name": name, "email": f"{name}@club.test"} for name in ("Ann", "Bob")]
ORDERS = "PUT {conquest}/steps/1/orders"
TEXT = f"{ORDERS} text/plain"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has prlimit")


class Capped:
    def __init__(self, folder):
        self.process = Process(folder, "--no-worker").start()
        self.http = httpx.Client(base_url=f"{self.process.url}/api/v1", timeout=120)
        self.admin = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
        self.token, _ = [self.create("/admin/players", seat)["token"] for seat in SEATS]
        self.games = {
            rules: "/games/" + self.create("/games", game(rules, **OPTIONS[rules]))["id"]
            for rules in ("conquest", "relay")
        }
        pid = self.process.popen.pid
        cap = psutil.Process(pid).memory_info().data + SPARE
        resource.prlimit(pid, resource.RLIMIT_DATA, (cap, cap))

    def create(self, path, body):
        return self.http.post(path, json=body, headers=self.admin).json()

    def send(self, request, body):
        method, path, *kind = request.format(**self.games).split()
        ann = {"Authorization": f"Bearer {self.token}"}
        headers = (ann if method == "PUT" else self.admin) | {"Content-Type": "".join(kind)}
        content = json.dumps(body, separators=(",", ":")) if isinstance(body, dict) else body
        return self.http.request(method, path, content=content, headers=headers)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    capped = Capped(tmp_path_factory.mktemp("capped"))
    yield capped
    capped.process.kill()


def game(rules, **options):
    return {"name": "G", "rules": rules, "seats": SEATS, "seated": True, "options": options}


def keys(count):
    return {f"{number:x}": 0 for number in range(count)}


def chunked():
    """More than the server has room for, with no length given."""
    return repeat(b" " * MEGABYTE, 2 * SPARE // MEGABYTE)


def battle(factions, unit):
    return game("battle", factions=[faction("A", [unit] * 2000)] * factions)


REFUSED = {
    "endless JSON": ("POST /sign-in", chunked, "2 MB"),
    "endless orders": (TEXT, chunked, "2 MB"),
    "endless map": ("POST /maps", chunked, "10 MB"),
    "endless mail": ("POST /admin/mail/inbound", chunked, "50 MB"),
    "endless save": ("PUT {relay}/steps/1/save?filename=a", chunked, "64 MB"),
    "large scenario": ("POST /scenarios", lambda: b" " * 5 * MEGABYTE, "4 MB"),
    "huge number": (ORDERS, lambda: b'{"orders":[%s]}' % (b"9" * MEGABYTE), "out of range"),
    "huge number as text": (TEXT, lambda: b"deploy %s Alaska" % (b"9" * MEGABYTE), "500 char"),
    "deep JSON": ("POST /games", lambda: b"[" * 10_000, "200 deep"),
    "deep map": ("POST /maps", lambda: b'{"territories":' + b"[" * 100_000, "32"),
    "deep scenario": ("POST /scenarios", lambda: b"a." * MEGABYTE + b"a=1", "20 deep"),
    "many fields": ("POST /sign-in", lambda: keys(50_000), "100 fields"),
    "many values": (ORDERS, lambda: {"orders": [keys(190_000)]}, "60000 values"),
    "many objects": ("POST /games", lambda: battle(25, {}), "20000 lists and objects"),
    "many seats": ("POST /games", lambda: game("relay") | {"seats": [{}] * 9999}, "at most 100"),
    "many orders": (ORDERS, lambda: {"orders": [{}] * (MAX_ORDERS + 1)}, "5000 orders"),
    "many junk lines": (TEXT, lambda: b"x\n" * MEGABYTE, "5000 orders"),
    "many map lines": ("POST /maps", lambda: b"[continents]" + b"\na" * 5_000_000, "100000 lines"),
    "many territories": (
        "POST /maps",
        lambda: b'{"territories":[%s1]}' % (b"1," * 5_000_000),
        "10000 territories",
    ),
    "many scenario values": (
        "POST /scenarios",
        lambda: {"rules": "regimes"} | keys(380_000),
        "200000 values",
    ),
}
WITHIN_LIMITS = {
    "one long field": ("POST /sign-in", lambda: {"a" * MEGABYTE: 0}, "is missing"),
    "empty objects": ("POST /games", lambda: battle(MAX_BRACKETS // 2000 - 1, {}), "missing"),
    "wrong values": ("POST /games", lambda: battle(MAX_VALUES // 2000 - 1, 0), "named fields"),
    "unknown fields": (
        ORDERS,
        lambda: {"orders": [{"type": "deploy"} | keys(MAX_VALUES - 9)]},
        "is missing",
    ),
    "bad orders": (TEXT, lambda: b"deploy 1 Atlantis\n" * MAX_ORDERS, "Atlantis"),
    "comments": (TEXT, lambda: b"#\n" * MEGABYTE, "no orders"),
    "unknown scenario fields": (
        "POST /scenarios",
        lambda: {"rules": "regimes"} | keys(199_000),
        "is missing",
    ),
}


@pytest.mark.parametrize("name", [*REFUSED, *WITHIN_LIMITS])
def test_it_is_refused_briefly_with_its_cause_and_the_server_goes_on(server, name):
    request, body, cause = (REFUSED | WITHIN_LIMITS)[name]
    answer = server.send(request, body())
    assert answer.status_code in {413, 422}
    assert cause in answer.json()["detail"]
    assert len(answer.content) < 100_000
    assert server.process.ready()


def test_the_largest_map_takes_a_custom_start_and_the_longest_list(server):
    names = [f"Land {number}" for number in range(10_000)]
    lands = [
        {"id": n, "name": name, "connectedTo": [(n - 1) % len(names), (n + 1) % len(names)]}
        for n, name in enumerate(names)
    ]
    uploaded = server.send("POST /maps", {"name": "Ring", "territories": lands})
    assert uploaded.status_code == 201, uploaded.text
    position = [
        {"territory": name, "owner": SEATS[n % 2]["name"], "armies": 9}
        for n, name in enumerate(names)
    ]
    made = server.create("/games", game("conquest", map=uploaded.json()["id"], position=position))
    moves = [
        {"type": "move", "from": names[n], "to": names[n + 1], "armies": 1}
        for n in range(0, len(names), 2)
    ]
    draft = {"orders": moves, "commit": False}
    answer = server.send(f"PUT /games/{made['id']}/steps/1/orders", draft)
    assert (len(moves), answer.status_code) == (MAX_ORDERS, 200), answer.text


@pytest.mark.parametrize("filler", [b"a: b\r\n", b"a"])
def test_headers_that_never_end_are_cut_off(server, filler):
    with socket.create_connection(("127.0.0.1", server.process.port), timeout=60) as line:
        with suppress(ConnectionError):
            line.sendall(b"GET /healthz HTTP/1.1\r\nHost: club.test\r\nX: " + filler * 300_000)
        assert b"at most 64 KB" in line.recv(1000)
    assert server.process.ready()


@on_one_database
@pytest.mark.parametrize("orders", ["#\n" * 50_000, [{}] * MAX_ORDERS], ids=["text", "JSON"])
async def test_a_long_list_on_a_small_game_is_read_off_the_event_loop(
    club, ann, monkeypatch, orders
):
    threads, problems_with = [], order_parsing.problems_with

    def watched(*arguments, **options):
        threads.append(threading.current_thread())
        return problems_with(*arguments, **options)

    monkeypatch.setattr(order_parsing, "problems_with", watched)
    await ann.send(await club.game(options=OPTIONS["conquest"]), 1, orders, 422)
    assert [thread is threading.current_thread() for thread in threads] == [False]
