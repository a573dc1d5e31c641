import json

from tests.harness.club import FACE_OFF, HOLD


async def test_a_game_is_played_to_its_end_and_each_seat_is_mailed_its_own_save(club, ann, bob):
    game = await club.game(options=FACE_OFF)
    assert [(mail.to, mail.subject) for mail in await club.mail()] == [
        (bob.email, "[Test] Invitation to play Conquest"),
        (ann.email, "[Test] Your move: turn 1 (orders)"),
        (bob.email, "[Test] Your move: turn 1 (orders)"),
    ]

    await ann.send(game, 1, HOLD["Ann"])
    assert (await bob.get(game))["waiting_for"] == ["Bob"]
    await bob.send(game, 1, "deploy 5 Kamchatka\nattack 14 Kamchatka to Alaska")
    for player, mail in zip((ann, bob), await club.mail(), strict=True):
        save = mail.files[f"Test-{player.name}-turn-2.json"]
        assert save == (await player.request("GET", f"{game}/steps/2/save")).content
        assert (mail.to, json.loads(save)["seat"]) == (player.email, player.name)

    await ann.send(game, 2, "deploy 5 Alaska\nattack 100% Alaska to Kamchatka")
    await bob.send(game, 2, "deploy 5 Kamchatka")
    await ann.get(f"{game}/record", 409)
    ended = await bob.post(f"{game}/surrender")
    assert (ended["status"], ended["winners"]) == ("finished", ["Ann"])
    assert {mail.subject for mail in await club.mail()} == {"[Test] Game over: Ann won"}
    assert (await bob.get(f"{game}/record"))["seed_hash"] == ended["seed_hash"]
