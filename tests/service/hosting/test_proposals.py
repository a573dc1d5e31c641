import pytest

from tests.harness.club import TRIO, statuses
from tests.harness.votes import agree, propose

BOT = {"name": "Tin", "bot": True}


async def test_a_vote_to_end_needs_every_other_live_seat(club, ann, bob, cat, toy):
    game = await toy([*TRIO, "Dan", BOT])
    dan = await club.player("Dan")
    await dan.post(f"{game}/surrender")
    await propose(dan, game, 403, act="end")
    vote = await propose(bob, game, act="end", winners=["Ann"])
    assert (vote["text"], vote["waiting_for"]) == ("end the game, with Ann winning", ["Ann", "Cat"])
    asked = [mail.to for mail in await club.mail() if "with Ann winning" in mail.subject]
    assert asked == [ann.email, cat.email]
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
        "Bob proposed to extend turn 1 by 1 day 12 hours.",
        "Cat turned down the proposal to extend turn 1 by 1 day 12 hours.",
    ]


async def test_a_vote_begun_before_the_deadline_carries_by_itself(club, ann, bob, toy):
    game = await toy(TRIO, {"limit": "P1D"})
    await ann.send(game, 1, "pass")
    await bob.send(game, 1, "pass")
    boot = await propose(ann, game, act="boot", seat="Cat")
    assert (await bob.post(f"{boot['path']}/agree"))["waiting_for"] == ["Cat"]
    await propose(ann, game, act="end")
    await club.wait(days=1)
    now = await ann.get(game)
    assert (now["step"], statuses(now)[2]) == (2, "booted")
    assert (await club.log(game))[-2:] == [
        "The seats booted Cat.",
        "A proposal lapsed: to end the game, with nobody winning.",
    ]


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


@pytest.mark.parametrize(
    ("rules", "act", "status"),
    [
        ("relay", {"act": "force", "step": 1}, 409),
        ("relay", {"act": "bot", "seat": "Bob"}, 422),
        ("relay", {"act": "clock", "clock": {"limit": "P1D", "on_timeout": "skip"}}, 422),
        ("relay", {"act": "replace", "seat": "Bob", "email": "ann@club.test"}, 409),
        ("relay", {"act": "resume"}, 409),
        ("relay", {"act": "rewind", "to_turn": 2}, 409),
        ("toy", {"act": "human", "seat": "Tin"}, 409),
    ],
)
async def test_an_impossible_proposal_is_refused_at_once(club, ann, toy, rules, act, status):
    game = await club.game(["Ann", "Bob"] + [BOT] * (rules == "toy"), rules)
    await propose(ann, game, status, **act)
    assert await club.log(game) == []


async def test_one_that_becomes_impossible_lapses_and_is_no_error_of_the_last_voters(
    club, ann, bob, cat, toy
):
    game = await toy()
    swap = await propose(ann, game, act="replace", seat="Ann", email=cat.email)
    await club.admin.json("PATCH", f"/admin/players/{cat.id}", {"disabled": True})
    await propose(bob, game, 422, act="replace", seat="Bob", email=cat.email)
    assert (await agree(swap, bob))["state"] == "lapsed"


async def test_to_propose_the_same_again_is_to_agree(club, ann, bob, toy):
    game = await toy()
    first, again = await propose(ann, game, act="pause"), await propose(ann, game, act="pause")
    assert (again["id"], len(await club.mail())) == (first["id"], 1)
    assert (await propose(bob, game, act="pause"))["state"] == "carried"


async def test_the_mail_and_the_log_say_who_would_get_the_seat_but_give_no_address(
    club, ann, bob, cat, toy
):
    game = await toy()
    await propose(ann, game, act="replace", seat="Ann", email=cat.email)
    await propose(ann, game, act="replace", seat="Ann", email="dora.b@far.test")
    said = [
        "Ann proposed to give Ann's seat to Cat.",
        "Ann proposed to give Ann's seat to dora.b@… (not a member).",
    ]
    assert await club.log(game) == said
    for mail, sentence in zip(await club.mail("Bob"), said, strict=True):
        assert sentence in mail.text and "It needs your consent." in mail.text
    await club.admin.json("DELETE", f"/admin/players/{cat.id}", None, 204)
    assert "Cat" not in str(await club.log(game))


async def test_proposals_by_or_about_a_seat_lapse_when_it_changes_hands(club, ann, bob, cat, toy):
    game = await toy(TRIO)
    await propose(bob, game, act="end", winners=["Bob"])
    await agree(await propose(ann, game, act="boot", seat="Bob"), cat)
    await propose(ann, game, act="pause")
    dan = await club.player("Dan")
    swap = await propose(bob, game, act="replace", seat="Bob", email=dan.email)
    carried = await agree(swap, ann, cat)
    assert (carried["by"], carried["state"]) == ("Bob", "carried")
    await club.work()
    assert [one["text"] for one in (await ann.get(f"{game}/proposals"))["items"]] == [
        "pause the game"
    ]
    assert sorted((await club.log(game))[-3:]) == [
        "A proposal lapsed: to boot Bob.",
        "A proposal lapsed: to end the game, with Bob winning.",
        "The seats gave Bob's seat to Dan.",
    ]


async def test_the_log_tells_of_a_withdrawal_a_refusal_a_lapse_and_a_surrender(
    club, ann, bob, cat, toy
):
    game = await toy(TRIO)
    await ann.post(f"{(await propose(ann, game, act='pause'))['path']}/reject")
    await bob.post(f"{(await propose(ann, game, act='pause'))['path']}/reject")
    [mail] = await club.mail()
    assert (mail.to, "Bob turned down" in mail.subject) == (ann.email, True)
    await propose(ann, game, act="rewind", to_turn=1)
    await club.admin.post(f"/admin{game}/rewind", {"to_turn": 1})
    await club.work()
    await cat.post(f"{game}/surrender")
    assert [line for line in await club.log(game) if "proposed" not in line] == [
        "Ann withdrew the proposal to pause the game.",
        "Bob turned down the proposal to pause the game.",
        "The admin rewound the game to turn 1.",
        "A proposal lapsed: to rewind the game to turn 1.",
        "Cat surrendered.",
    ]


async def test_a_refused_change_of_address_is_not_logged(club, ann, bob, toy):
    game = await toy()
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": ann.email}, 409)
    assert await club.log(game) == []
