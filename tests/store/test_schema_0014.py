"""The directory gives away no address that 0.1.0 had stored as a name."""

import sqlite3
from contextlib import closing

from tests.harness.club import open_club
from tests.releases.test_releases import RELEASES, unpack


async def test_one_who_was_named_after_their_address_isnt_listed(tmp_path):
    with closing(sqlite3.connect(unpack(RELEASES["0.1.0"], "turnpost.db", tmp_path))) as db, db:
        for name, email in (
            ("d.lee", "d.lee@x.test"),
            ("e@x.test", "e@x.test"),
            ("Fay", "fay@x.test"),
        ):
            db.execute(
                "INSERT INTO players (id, email, email_key, name, may_invite, disabled, time_zone, "
                "unsubscribed, created_at) VALUES (?, ?, ?, ?, 0, 0, 'UTC', 0, '2026-01-01')",
                [email[0], email, email, name],
            )
    async with open_club(tmp_path) as club:
        listed = {one["name"] for one in (await club.admin.get("/players"))["items"]}
        assert listed & {"Ann", "Fay", "d.lee", "e@x.test"} == {"Ann", "Fay"}
        assert (await club.admin.get("/admin/players/d"))["name"] == "d.lee"
