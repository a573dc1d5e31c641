import hashlib
import json

from typer.testing import CliRunner

from tests.harness.club import FACE_OFF, HOLD, TRIO
from turnpost.cli import app


async def test_a_game_with_a_timeout_a_surrender_and_a_rewind_verifies(
    club, ann, bob, cat, tmp_path
):
    third = {"territory": "Madagascar", "owner": "Cat", "armies": 3}
    options = {"position": [*FACE_OFF["position"], third], "luck": 0.5}
    clock = {"limit": "P1D", "on_timeout": "skip"}
    game, saves = await club.game(TRIO, options=options, clock=clock), []

    async def play(step):
        await ann.send(game, step, "deploy 5 Alaska\nattack 6 Alaska to Kamchatka")
        await bob.send(game, step, HOLD["Bob"])
        saves.extend(save for mail in await club.mail() for save in mail.files.values())

    await play(1)
    await club.wait(days=1)
    await play(2)
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 2})
    await cat.post(f"{game}/surrender")
    await play(3)
    await bob.post(f"{game}/surrender")
    saves.extend(save for mail in await club.mail() for save in mail.files.values())

    record = await cat.get(f"{game}/record")
    assert hashlib.sha256(record["seed"].encode()).hexdigest() == (await ann.get(game))["seed_hash"]
    assert record["map"]["territories"] and record["options"]["position"]

    def verify(text):
        paths = [tmp_path / f"{number}.json" for number in range(len(saves) + 1)]
        for path, data in zip(paths, [text.encode(), *saves], strict=True):
            path.write_bytes(data)
        return CliRunner().invoke(app, ["verify", *map(str, paths)])

    text = json.dumps(record)
    assert "vouch for the whole game" in verify(text).output
    assert verify(text.replace('"armies": 6', '"armies": 7', 1)).exit_code == 1
