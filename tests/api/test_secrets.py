import json

from tests.harness.club import FACE_OFF, HOLD

PLANTED, ORDERED = 987654321, 876543219
"""Long enough not to turn up by chance in an id or a digest."""


async def all_that_is_told(club, player, game):
    """Every answer of every GET route, and every mail."""
    told = []
    for path, methods in club.app.openapi()["paths"].items():
        if "get" in methods and "/updates" not in path and "/events" not in path:
            for step in ("0", "1", "2") if "{step}" in path else ("",):
                url = path.replace("/games/{id}", game).replace("{step}", step)
                for query in ("", "?seat=Bob", "?hidden=true") if game in url else ("",):
                    token = {"Authorization": f"Bearer {player.token}"}
                    told.append((await club.http.get(url + query, headers=token)).text)
    for mail in await club.mail(player.name):
        told += [mail.text, mail.html, *(file.decode() for file in mail.files.values())]
    return "\n".join(told)


async def test_what_the_fog_hides_reaches_no_opponent_not_even_the_host(club, ann, bob):
    hoard = {"territory": "Madagascar", "owner": "Bob", "armies": PLANTED}
    game = await club.game(options={"position": [*FACE_OFF["position"], hoard]})
    told = await all_that_is_told(club, ann, game)
    await ann.send(game, 1, HOLD["Ann"])
    await bob.send(game, 1, "deploy 5 Madagascar")
    lands = (await bob.get("/maps/world"))["territories"]
    island = next(land for land in lands if land["name"] == "Madagascar")
    move = {"type": "move", "from": island["id"], "to": island["neighbors"][0], "armies": ORDERED}
    await bob.send(game, 2, [{"type": "deploy", "territory": "Kamchatka", "armies": 5}, move])
    told += await all_that_is_told(club, ann, game)

    own = await all_that_is_told(club, bob, game)
    assert str(PLANTED + 5) in own and str(ORDERED) in own
    await bob.post(f"{game}/surrender")
    seed = (await ann.get(f"{game}/record"))["seed"]
    secrets = (str(PLANTED)[:-1], str(ORDERED), seed, bob.email, bob.token)
    assert [secret for secret in secrets if secret in told] == []
    assert str(PLANTED + 5) in json.dumps(await ann.get(f"{game}/view"))


async def test_answers_are_the_same_whatever_the_fog_hides(club, ann, bob):
    async def answers(owner):
        far = {"territory": "Madagascar", "owner": owner, "armies": 9}
        game = await club.game(options={"position": [*FACE_OFF["position"], far]})
        if owner == "Bob":
            await bob.send(game, 1, [], commit=False)
        shown = {**await ann.get(game), "id": None, "seed_hash": None}
        probe = "deploy 5 Madagascar\nattack 3 Madagascar to Alaska"
        return shown, await ann.send(game, 1, probe, 422), await ann.get(f"{game}/view")

    assert await answers("Bob") == await answers("neutral")
