"""The proposals and seats that 0.1.0 left open go on under today's rules of consent."""

import json
import sqlite3
from contextlib import closing

from tests.harness.club import Caller, open_club
from tests.releases.test_releases import RELEASES, unpack


async def test_a_proposal_stays_open_unless_its_turn_had_ended(tmp_path):
    release = RELEASES["0.1.0"]
    contents = json.loads((release / "contents.json").read_text())
    game = contents["games"]["relay"]
    with closing(sqlite3.connect(unpack(release, "turnpost.db", tmp_path))) as db, db:
        game_id, standing, bob, at = db.execute(
            "SELECT id, standing, player_id, created_at FROM games JOIN seats ON game_id = id "
            "WHERE id = ? AND seats.name = 'Bob'",
            [game.removeprefix("/games/")],
        ).fetchone()
        turn = json.loads(standing)["turn"]
        for key, made_in, act in [
            ("old", turn - 1, {"act": "boot", "seat": "Ann"}),
            ("new", turn, {"act": "end", "winners": ["Bob"]}),
        ]:
            db.execute(
                "INSERT INTO proposals (id, game_id, turn, player_id, act, consents, state, "
                "created_at) VALUES (?, ?, ?, ?, ?, ?, 'open', ?)",
                [key, game_id, made_in, bob, json.dumps(act), json.dumps([bob]), at],
            )
    async with open_club(tmp_path) as club:
        ann = Caller(club.http, contents["token"])
        [kept] = (await ann.get(f"{game}/proposals"))["items"]
        assert (kept["by"], kept["text"]) == ("Bob", "end the game, with Bob winning")
        assert not any("lapsed" in line for line in await club.log(game))
        await ann.post(f"{game}/proposals/new/agree")
        assert (await ann.get(game))["winners"] == ["Bob"]


async def test_the_seat_of_a_substitute_who_had_declined_is_offered_to_all(tmp_path):
    release = RELEASES["0.1.0"]
    game = json.loads((release / "contents.json").read_text())["games"]["relay"]
    with closing(sqlite3.connect(unpack(release, "turnpost.db", tmp_path))) as db, db:
        db.execute("UPDATE seats SET status = 'declined' WHERE name = 'Bob'")
    async with open_club(tmp_path) as club:
        cat = await club.player("Cat")
        [offered] = (await cat.get("/games?open=true"))["items"]
        assert f"/games/{offered['id']}" == game
        assert (await cat.post(f"{game}/join"))["you"] == "Bob"
