import json

from tests.harness.club import FACE_OFF, HOLD

NO_LUCK = {"move_order": "no_luck_cycle"}


async def sequence(player, game, step, kind):
    events = (await player.get(f"{game}/steps/{step}/report"))["events"]
    return [event["seat"] for event in events if event["kind"] == kind]


async def test_before_begin_no_route_and_no_mail_shows_the_board(club, ann, bob):
    game = await club.game(options={**NO_LUCK, **FACE_OFF, "fog": "none"})
    await ann.post(f"{game}/begin")
    await ann.send(game, 1, HOLD["Ann"])
    await ann.post(f"{game}/pause")
    await ann.post(f"{game}/resume")
    await club.wait(days=3)

    hidden = ["view", "record", "steps/0/report", "steps/1/report", "steps/0/save", "steps/1/save"]
    told = [await bob.get(f"{game}/{route}", 409) for route in hidden]
    told += [await bob.get(f"{game}{route}") for route in ("", "/steps/1/orders", "/log")]
    told.append(await bob.send(game, 1, "deploy 5 Peru", 409))
    told.append(await bob.json("PUT", f"{game}/steps/1/orders", {"orders": []}, 409, dry_run=True))
    mails = await club.mail("Bob")
    assert any("Your move" in mail.subject for mail in mails)
    for mail in mails:
        assert {part.get_content_maintype() for part in mail.message.walk()} == {
            "multipart",
            "text",
        }
        told += [mail.text, mail.html]
    assert "Kamchatka" not in json.dumps(told) and 'armies\\":' not in json.dumps(told)


async def test_the_timer_runs_from_the_first_begin_to_the_last_change(club, ann, bob):
    game = await club.game(options={**NO_LUCK, **FACE_OFF})
    await club.wait(hours=1)
    view = await ann.post(f"{game}/begin")
    await club.wait(minutes=10)
    assert await ann.post(f"{game}/begin") == view == await ann.get(f"{game}/view")
    await ann.send(game, 1, HOLD["Ann"])
    await club.wait(minutes=20)
    await ann.send(game, 1, "deploy 2 Alaska\ndeploy 3 Alaska")
    await club.wait(hours=5)
    await ann.send(game, 1, "deploy 2 Alaska\ndeploy 3 Alaska")
    await bob.post(f"{game}/begin")
    before = await bob.get(game)
    assert before["move_order"] is None
    assert [before["seats"][0][key] for key in ("began_at", "committed_at", "seconds")] == [
        None
    ] * 3
    await club.wait(minutes=29, seconds=59.5)
    await bob.send(game, 1, HOLD["Bob"])

    after = await bob.get(game)
    assert [seat["seconds"] for seat in after["seats"]] == [1800, 1799.5]
    times = after["seats"][0]["began_at"], after["seats"][0]["committed_at"]
    assert times == ("2030-03-04T13:00:00Z", "2030-03-04T13:30:00Z")
    assert (await sequence(ann, game, 1, "deploy"))[:2] == ["Bob", "Ann"]
    assert after["move_order"] == ["Ann", "Bob"]


async def test_a_team_is_as_fast_as_its_slowest_and_picks_count_in_the_cycle(club):
    minutes = {"Ann": 1, "Bob": 9, "Cat": 5, "Dan": 4}
    seats = [{"name": name, "team": team} for name, team in zip(minutes, "AABB", strict=True)]
    game = await club.game(seats, options={**NO_LUCK, "distribution": "manual"})
    for name, taken in minutes.items():
        await club.players[name].post(f"{game}/begin")
        await club.wait(minutes=taken)
        await club.players[name].send(game, 1, "pick Alaska")
    assert (await club.admin.get(game))["move_order"] == ["Dan", "Ann", "Cat", "Bob"][::-1]


async def test_a_seat_that_never_committed_goes_last_though_its_draft_is_played(club, ann, bob):
    clock = {"limit": "P1D", "on_timeout": "skip"}
    game = await club.game(options={**NO_LUCK, **FACE_OFF}, clock=clock)
    for player in (ann, bob):
        await player.post(f"{game}/begin")
    await ann.send(game, 1, HOLD["Ann"])
    await ann.json("DELETE", f"{game}/steps/1/commit")
    await club.wait(hours=23)
    await bob.send(game, 1, HOLD["Bob"])
    await club.wait(hours=1)
    assert await sequence(ann, game, 1, "deploy") == ["Bob", "Ann"]


async def test_a_cycle_is_kept_secret_and_reverses_each_round_and_each_turn(club, ann, bob):
    game = await club.game(options=FACE_OFF)
    turns = []
    for step in (1, 2, 3):
        for player, home in ((ann, "Alaska"), (bob, "Kamchatka")):
            await player.send(game, step, f"deploy 1 {home}\ndeploy 2 {home}\ndeploy 2 {home}")
        turns.append("".join(seat[0] for seat in await sequence(ann, game, step, "deploy")))
        assert (await ann.get(game))["move_order"] is None
    assert turns in (["ABBAAB", "BAABBA", "ABBAAB"], ["BAABBA", "ABBAAB", "BAABBA"])


async def test_nothing_in_the_game_tells_when_an_opponent_began(club, ann, bob):
    game = await club.game(options={**NO_LUCK, **FACE_OFF})
    before = await bob.get(game)
    await ann.post(f"{game}/begin")
    assert await bob.get(game) == before
