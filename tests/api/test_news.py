from turnpost.service.games import news


async def test_news_goes_back_to_the_seats_last_list_of_an_earlier_turn(
    club, ann, bob, cat, monkeypatch
):
    async def play(*lists):
        for player, text in lists:
            await player.send(game, await club.step(game), text)

    async def steps(player, **query):
        told = (await player.get(f"{game}/news", **query))["steps"]
        for one in told:
            report = await player.get(f"{game}/steps/{one['step']}/report")
            assert one["events"] == report["events"]
        return [(one["step"], one["mine"]) for one in told]

    game = await club.game(rules="front")
    assert await steps(ann) == [(0, False)]
    await play(*((player, "end phase") for player in (ann, bob, ann, ann, bob, bob)))
    await play((ann, "fly 1st Bombers: bomb 0805"), (ann, "end phase"), (bob, "end phase"))
    assert await steps(ann) == [(step, step in (4, 7, 8)) for step in range(4, 10)]
    assert await steps(bob) == [(step, step in (6, 9)) for step in range(6, 10)]
    assert await steps(bob, since=9) == [(9, True)]
    await cat.get(f"{game}/news", 404)

    monkeypatch.setattr(news, "MAX_STEPS", 1)
    assert await steps(ann) == await steps(ann, since=0) == [(8, True), (9, False)]


async def test_a_seat_that_must_begin_gets_none(club, ann):
    await ann.get(f"{await club.game(rules='regimes')}/news", 409)
