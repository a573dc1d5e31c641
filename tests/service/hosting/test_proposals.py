from tests.harness.club import TRIO, statuses

BOT = {"name": "Tin", "bot": True}


async def propose(player, game, status=201, **act):
    made = await player.post(f"{game}/proposals", act, status)
    return {**made, "path": f"{game}/proposals/{made.get('id')}"}


async def test_a_vote_to_end_needs_every_other_live_seat(club, ann, bob, cat, toy):
    game = await toy([*TRIO, "Dan", BOT])
    dan = await club.player("Dan")
    await dan.post(f"{game}/surrender")
    await propose(dan, game, 403, act="end")
    vote = await propose(bob, game, act="end", winners=["Ann"])
    assert (vote["text"], vote["waiting_for"]) == ("end the game, with Ann winning", ["Ann", "Cat"])
    assert {mail.to for mail in await club.mail()} == {ann.email, cat.email}
    await dan.post(f"{vote['path']}/reject", None, 403)
    assert (await ann.post(f"{vote['path']}/agree"))["state"] == "open"
    assert (await cat.get(f"{game}/proposals"))["items"][0]["waiting_for"] == ["Cat"]
    assert (await cat.post(f"{vote['path']}/agree"))["state"] == "carried"
    ended = await bob.get(game)
    assert (ended["winners"], ended["reason"]) == (["Ann"], "vote")


async def test_one_seat_can_turn_a_proposal_down(club, ann, bob, cat, toy):
    game = await toy(TRIO, {"limit": "P1D"})
    path = (await propose(bob, game, act="extend", step=1, by="PT36H"))["path"]
    await cat.post(f"{path}/reject")
    await ann.post(f"{path}/agree", None, 409)
    assert await club.log(game) == [
        "Bob proposed to extend step 1 by 1 day 12 hours.",
        "Cat turned down the proposal to extend step 1 by 1 day 12 hours.",
    ]


async def test_an_overdue_seat_cannot_block_what_is_about_itself(club, ann, bob, toy):
    game = await toy(TRIO, {"limit": "P1D"})
    await ann.send(game, 1, "pass")
    await bob.send(game, 1, "pass")
    boot = await propose(ann, game, act="boot", seat="Cat")
    assert (await bob.post(f"{boot['path']}/agree"))["waiting_for"] == ["Cat"]
    await club.wait(days=1)
    assert (await propose(ann, game, act="end"))["waiting_for"] == ["Bob", "Cat"]
    assert (await bob.post(f"{boot['path']}/agree"))["state"] == "carried"
    now = await ann.get(game)
    assert (now["step"], statuses(now)[2]) == (2, "booted")
    assert (await club.log(game))[-1] == "The seats booted Cat."


async def test_a_proposal_outlasts_quick_steps_but_not_its_turn(club, ann, bob, toy):
    game = await toy(steps_a_turn=2)
    vote, force = await propose(ann, game, act="end"), await propose(ann, game, act="force", step=1)
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    assert [one["id"] for one in (await bob.get(f"{game}/proposals"))["items"]] == [vote["id"]]
    await bob.post(f"{force['path']}/agree", None, 409)
    await club.admin.post(f"/admin{game}/force", {"step": 2})
    await bob.post(f"{vote['path']}/agree", None, 409)
    await club.admin.post(f"/admin{game}/rewind", {"to_step": 1})
    await bob.post(f"{vote['path']}/agree", None, 409)


async def test_a_rewind_by_consent_is_carried_out(club, ann, bob, toy):
    game = await toy()
    await club.admin.post(f"/admin{game}/force", {"step": 1})
    rewind = await propose(bob, game, act="rewind", to_step=1)
    assert (await ann.post(f"{rewind['path']}/agree"))["state"] == "carried"
    assert (await ann.get(game))["turn"] == 1


async def test_against_bots_alone_only_the_host_has_their_way(club, ann, toy):
    own, league = await toy(["Ann", BOT]), await toy([BOT, "Ann"])
    assert (await propose(ann, own, act="rewind", to_step=1))["state"] == "carried"
    await propose(ann, league, 403, act="boot", seat="Tin")


async def test_a_player_whose_seat_a_bot_plays_is_still_asked_about_the_result(club, ann, toy):
    game = await toy()
    await club.admin.post(f"/admin{game}/bot", {"seat": "Bob"})
    assert (await propose(ann, game, act="end", winners=["Ann"]))["waiting_for"] == ["Bob"]
    assert (await propose(ann, game, act="boot", seat="Bob"))["waiting_for"] == ["Bob"]
    assert (await propose(ann, game, act="end"))["state"] == "carried"


async def test_a_substitute_by_consent_gets_one_invitation_and_then_the_turn(
    club, ann, bob, cat, toy
):
    game = await toy()
    swap = await propose(bob, game, act="replace", seat="Bob", email=cat.email)
    assert cat.email not in str(await ann.post(f"{swap['path']}/agree"))
    await propose(ann, game, act="end")
    await cat.get(f"{game}/view", 409)
    assert ["Invitation" in mail.subject for mail in await club.mail("Cat")] == [True]
    await cat.post(f"{game}/join")
    assert [bool(mail.files) for mail in await club.mail("Cat")] == [True]
