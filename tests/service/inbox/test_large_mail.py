"""The memory that the largest mail takes in a real server, by each door."""

import base64
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote_from_bytes

import httpx
import pytest

from tests.harness.club import Mail
from tests.harness.post import ADDRESS, on_one_database, reply_to
from tests.harness.processes import Process, environment, wait_until
from tests.mail.dovecot import Dovecot, needs_dovecot
from tests.service.inbox.test_processes import client, create
from turnpost.settings import MEGABYTE

SECRET = "the-mail-services-secret"
SIZE = 49 * MEGABYTE
LINE = bytes(range(199, 256))
LINES = SIZE // len(base64.encodebytes(LINE))
WITH_STATUS = """
import atexit, runpy
atexit.register(lambda: print(open("/proc/self/status").read()))
runpy.run_module("turnpost", run_name="__main__")
"""


def large(small, write=bytes):
    """Only the small message goes through `write`, and one line of the large."""
    before, after = small.split(base64.encodebytes(LINE))
    return write(before) + write(base64.encodebytes(LINE)) * LINES + write(after)


def postmark(small):
    raw = large(small, lambda text: json.dumps(text.decode())[1:-1].encode())
    again = base64.b64encode(LINE) * LINES
    return {"content": b'{"Attachments": [{"Content": "%b"}], "RawEmail": "%b"}' % (again, raw)}


POSTS = [
    lambda small: {"content": large(small)},
    lambda small: {"files": {"email": (None, large(small))}},
    lambda small: {"content": b"body-mime=" + large(small, lambda t: quote_from_bytes(t).encode())},
    postmark,
]


@on_one_database
@needs_dovecot
@pytest.mark.skipif(not Path("/proc/self/clear_refs").exists(), reason="needs Linux's /proc")
def test_a_49_mb_reply_is_played_within_three_times_its_size(tmp_path, database_url):
    def held(field, status=None):
        status = status or (proc / "status").read_text()
        return 1024 * int(re.search(rf"{field}:\s+(\d+)", status)[1])

    def peak_of_pipe(raw):
        command = [sys.executable, "-c", WITH_STATUS, "mail", "receive"]
        env = environment(tmp_path, **settings)
        return held("VmHWM", subprocess.check_output(command, input=raw, env=env).decode())

    def move_mail(game_name):
        mails = (Mail(path.read_bytes()) for path in (tmp_path / "data/mail/new").glob("*"))
        return next((m for m in mails if game_name in m.subject and "Your move" in m.subject), None)

    def post(how):
        url = f"{server.url}/api/v1/inbound/mime"
        return lambda small: httpx.post(url, auth=("", SECRET), timeout=60, **how(small))

    with Dovecot() as dovecot:
        settings = {"reply_address": ADDRESS, "inbound_secret": SECRET, "imap_url": dovecot.url}
        settings |= {"database_url": database_url, "imap_poll_seconds": 0.2}
        with Process(tmp_path, **settings) as server, client(server) as admin:
            for name in ("Ann", "Bob"):
                admin.post("/admin/players", json={"name": name, "email": f"{name}@club.test"})
            proc, rises = Path(f"/proc/{server.popen.pid}"), []
            for n, door in enumerate([*map(post, POSTS), lambda m: dovecot.deliver(large(m))]):
                game = create(admin, ["Ann", "Bob"], rules="relay", name=f"Door {n}", seated=True)
                small = reply_to(wait_until(lambda n=n: move_mail(f"Door {n}")), files={"a": LINE})
                (proc / "clear_refs").write_text("5")  # resets the peak
                before = held("VmRSS")
                door(small)
                wait_until(lambda game=game: admin.get(game).json()["step"] == 2)
                rises.append(round((held("VmHWM") - before) / SIZE, 2))
                wait_until(lambda before=before: held("VmRSS") < before + SIZE * 0.7)
            piped = peak_of_pipe(large(small) + b"\n") - peak_of_pipe(small)
            rises.append(round(piped / SIZE, 2))
    print("peak memory rose by these multiples of the mail:", rises)
    assert max(rises) < 3
