"""What a commit reads, and when."""

import pytest

from tests.harness.club import FACE_OFF, HOLD


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_commit_takes_two_round_trips_and_so_does_its_steps_result(
    club, ann, bob, monkeypatch
):
    game = await club.game(options=FACE_OFF)
    db, sent = club.server.db, []
    fetch = db.fetch
    with monkeypatch.context() as patch:
        patch.setattr(db, "fetch", lambda query, **values: sent.append(1) or fetch(query, **values))
        patch.setattr(db, "read", None)
        patch.setattr(db, "write", None)
        await ann.send(game, 1, HOLD["Ann"])
        assert len(sent) == 2
        await bob.send(game, 1, HOLD["Bob"])
        assert len(sent) == 2 + 2 + 2
    assert await club.step(game) == 2


async def test_a_token_that_is_revoked_while_the_list_arrives_commits_nothing(club, ann):
    game = await club.game(options=FACE_OFF)
    [token] = (await ann.get("/tokens"))["items"]

    async def slowly():
        yield b"deploy 5 "
        await ann.json("DELETE", f"/tokens/{token['id']}")
        yield b"Alaska"

    text = {"Content-Type": "text/plain"}
    await ann.request("PUT", f"{game}/steps/1/orders", 401, text, content=slowly())
    assert (await club.admin.get(game))["waiting_for"] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/games/none/steps/1/orders", b'{"orders": []}', 404),
        ("/games/a%00b/steps/1/orders", b'{"orders": []}', 422),
        ("/games/none/steps/-1/orders", b'{"orders": []}', 422),
        ("/games/none/steps/1/orders?step=2", b'{"orders": []}', 422),
        ("/games/none/steps/1/orders?dry_run=perhaps", b'{"orders": []}', 422),
        ("/games/none/steps/1/orders", bytes(3_000_000), 413),
    ],
    ids=["no game", "bad id", "bad step", "stray parameter", "bad dry run", "too large"],
)
async def test_who_is_asking_comes_before_any_other_refusal(club, ann, path, body, status):
    await ann.request("PUT", path, status, content=body)
    await ann.request("PUT", path, 401, {"Authorization": "Bearer wrong"}, content=body)
