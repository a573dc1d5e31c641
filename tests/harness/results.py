"""Games that are decided at once, and the ratings that come of them."""

from tests.harness.club import FACE_OFF

WON, DREW, LOST = 1658, 1500, 1342
"""A newcomer's rating after one game against another."""


async def decided(club, seats=("Ann", "Bob"), winners=("Ann",), rules="relay", **fields):
    """A rated game that the admin has ended."""
    game = await club.game(seats, rules, **{"rated": True, **fields})
    await end(club, game, *winners)
    return game


async def surrendered(club, **fields):
    """A game of conquest in which a turn was played, and Bob then gave up."""
    game = await club.game(options=FACE_OFF, **fields)
    await club.players["Ann"].send(game, 1, "deploy 5 Alaska")
    await club.players["Bob"].send(game, 1, "deploy 5 Kamchatka")
    await club.work()
    await club.players["Bob"].post(f"{game}/surrender")
    return game


async def end(club, game, *winners):
    await club.admin.post(f"/admin{game}/end", {"winners": list(winners)})


async def correct(club, game, *winners, status=None, **fields):
    body = {"reason": "A mistake", **(fields or {"winners": list(winners)})}
    return await club.admin.post(f"/admin{game}/result", body, status)


async def table(club, pool="relay"):
    return (await club.admin.get("/ratings", pool=pool))["items"]


async def ratings(club, pool="relay"):
    return {one["name"]: one["rating"] for one in await table(club, pool)}
