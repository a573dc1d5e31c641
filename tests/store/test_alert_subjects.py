"""An alert that 0.1.0 raised about a game's step goes by the subject that now clears it."""

import sqlite3
from contextlib import closing

from tests.harness.club import open_club
from tests.harness.post import alerts
from tests.releases.test_releases import RELEASES, unpack


async def test_a_stored_alert_loses_its_step(tmp_path):
    with closing(sqlite3.connect(unpack(RELEASES["0.1.0"], "turnpost.db", tmp_path))) as db, db:
        db.execute("INSERT INTO alerts VALUES ('game abc step 3', 'Stuck', '2030-01-01 00:00:00')")
    async with open_club(tmp_path) as club:
        assert (await alerts(club))["game abc"] == "Stuck"
