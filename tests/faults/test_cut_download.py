"""A file that can't be read to its end, once its answer has begun."""

import sqlite3
from contextlib import closing

import httpx
import pytest

from tests.harness.processes import Process, wait_until
from tests.web.browser import Site
from turnpost.service.games.files import CHUNK


def test_the_client_sees_that_it_is_cut_short_and_the_log_has_no_traceback(tmp_path):
    with Process(tmp_path) as server:
        site = Site(server)
        ann, bob = site.player("Ann"), site.player("Bob")
        game = site.game("relay", [ann, bob])
        wait_until(lambda: ann.get(game)["waiting_for"])
        ann.call("PUT", f"{game}/steps/1/save?filename=1.sav", content=b"x" * (CHUNK + 1))
        wait_until(lambda: [mail for mail in bob.mails() if mail.files])
        with closing(sqlite3.connect(tmp_path / "data" / "turnpost.db")) as database, database:
            database.execute("DELETE FROM file_chunks WHERE number = 1")
        with pytest.raises(httpx.RemoteProtocolError):
            bob.get(f"{game}/steps/2/save")
    assert "Traceback" not in server.log.read_text()
