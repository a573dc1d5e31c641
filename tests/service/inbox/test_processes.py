"""Real processes: a game by mail alone, a mail server's pipe, and a large file."""

import hashlib
import random
import re
import socket
from pathlib import Path

import httpx
import pytest

from tests.harness.club import HOLD, Mail
from tests.harness.post import ADDRESS, reply_to
from tests.harness.processes import ADMIN_TOKEN, Process, turnpost, wait_until
from tests.mail.dovecot import Dovecot, needs_dovecot
from tests.mail.smtp_server import SmtpServer


def client(server, token=ADMIN_TOKEN):
    return httpx.Client(
        base_url=f"{server.url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=60
    )


def create(admin, names, **fields):
    seats = [{"name": name, "email": f"{name.lower()}@club.test"} for name in names]
    made = admin.post("/games", json={"name": "Test", "seats": seats, **fields})
    return f"/games/{made.raise_for_status().json()['id']}"


@needs_dovecot
def test_a_no_luck_cycle_game_is_played_from_invitation_to_victory_by_mail_alone(tmp_path):
    position = [
        {"territory": "Alaska", "owner": "Ann", "armies": 10},
        {"territory": "Kamchatka", "owner": "Bob", "armies": 1},
    ]
    options = {"move_order": "no_luck_cycle", "position": position}
    with SmtpServer(tls="implicit") as smtp, Dovecot() as dovecot:
        settings = {"smtp_url": smtp.url, "mail_from": ADDRESS, "reply_address": ADDRESS}
        settings |= {"imap_url": dovecot.url, "imap_poll_seconds": 0.1}

        def got(name, subject):
            to = f"{name.lower()}@club.test"
            found = smtp.wait_for(lambda one: one["To"] == to and subject in one["Subject"])
            return Mail(found.envelope.raw)

        def write(name, subject, text):
            dovecot.deliver(reply_to(got(name, subject), text))

        trust = {"SSL_CERT_FILE": smtp.ca_file}
        with Process(tmp_path, extra_env=trust, **settings) as server, client(server) as admin:
            game = create(admin, HOLD, rules="conquest", options=options)
            for name in HOLD:
                write(name, "Invitation", "join")
            for name in ("Bob", "Ann"):
                write(name, "Your move: turn 1", "begin")
            write("Ann", "You have begun", HOLD["Ann"])
            write("Bob", "You have begun", HOLD["Bob"])
            write("Ann", "Your move: turn 2", f"{HOLD['Ann']}\nattack 2 Alaska to Kamchatka")
            write("Ann", "accepted: turn 2", f"{HOLD['Ann']}\nattack 19 Alaska to Kamchatka")
            write("Bob", "Your move: turn 2", HOLD["Bob"])
            for name in HOLD:
                assert got(name, "Game over: Ann won").files
                assert not got(name, "Your move: turn 1").files
            assert all(seat["seconds"] > 0 for seat in admin.get(game).json()["seats"])
            assert admin.get("/admin/status").json()["alerts"] == []


def test_a_piped_message_is_acted_on_or_the_mail_server_is_told_to_retry(tmp_path):
    settings = {"reply_address": ADDRESS}
    with Process(tmp_path, **settings) as server, client(server) as admin:
        game = create(admin, HOLD, rules="relay")
        paths = wait_until(lambda: list((tmp_path / "data/mail/new").glob("*")))
        reply = b"From ann@club.test Mon Mar  4 12:00:00 2030\n"
        reply += reply_to(Mail(paths[0].read_bytes()), "join")

        (tmp_path / "file").touch()
        failed = turnpost(tmp_path, "mail", "receive", stdin=reply, data_dir=tmp_path / "file/data")
        assert (failed.returncode, failed.stderr.count(b"\n")) == (75, 1)
        assert turnpost(tmp_path, "mail", "receive", stdin=reply, **settings).returncode == 0
        wait_until(lambda: any(s["status"] == "joined" for s in admin.get(game).json()["seats"]))


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux's /proc")
def test_a_60_mb_save_goes_round_three_seats_in_less_memory_than_its_size(tmp_path):
    def kilobytes(field):
        status = Path(f"/proc/{server.popen.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1])

    names, size = ["Ann", "Bob", "Cy"], 60_000_000
    block = random.Random(1).randbytes(size // 60)
    with Process(tmp_path) as server, client(server) as admin:
        new = ({"name": name, "email": f"{name.lower()}@club.test"} for name in names)
        tokens = [admin.post("/admin/players", json=one).json()["token"] for one in new]
        game = create(admin, names, rules="relay")
        seats = [{"Authorization": f"Bearer {token}"} for token in tokens]
        for seat in seats:
            admin.post(f"{game}/join", headers=seat).raise_for_status()
        with socket.create_connection(("127.0.0.1", server.port)) as cut_off:
            cut_off.sendall(
                f"PUT /api/v1{game}/steps/1/save?filename=cut.sav HTTP/1.1\r\nHost: club\r\n"
                f"Authorization: Bearer {tokens[0]}\r\nContent-Length: {size}\r\n\r\n".encode()
                + block
            )
        before = kilobytes("VmRSS")

        for step, seat in enumerate(seats, 1):
            save = bytes([step]) + (block * 60)[1:]
            path = f"{game}/steps/{step}/save?filename={step}.sav"
            admin.put(path, content=save, headers=seat).raise_for_status()
            wait_until(lambda step=step: admin.get(game).json()["step"] > step)
            passed_on = admin.get(f"{game}/steps/{step + 1}/save", headers=seats[step % 3])
            assert hashlib.sha256(passed_on.content).digest() == hashlib.sha256(save).digest()
        rise = (kilobytes("VmHWM") - before) * 1024
        print(f"peak memory rose by {rise / 1e6:.0f} MB")
        assert rise < size
