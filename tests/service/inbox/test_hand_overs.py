"""Games in which one seat acts at a time: one reply does for each hand-over."""

import json

import pytest

from tests.harness.post import act, answer, heads, on_one_database, post, reply_to, turn_mails
from tests.rules.front.field import always, blue, red, scenario
from turnpost.service.inbox import order_reply, process
from turnpost.service.outbox import send_mail
from turnpost.service.turns import resolve
from turnpost.store.database import Unavailable

MISSIONS = [{"type": "mission", "unit": n, "mission": "recon", "at": "0805"} for n in (8, 9)]
ASSAULT = "move 1st Armour -> 0705\nend phase\nattack 0805 with 1st Armour\nend phase"
MARCH = "move 1st Rifles -> 0504"


async def duel(club, ann):
    units = blue("Foot", "infantry", "0606"), red("Guard", "infantry", "0806")
    field = json.dumps(scenario(*units, combat=always("0/1")))
    made = (await ann.request("POST", "/scenarios", content=field)).json()
    return await club.game(rules="front", options={"scenario": made["id"]})


async def test_a_turn_of_front_takes_four_replies_each_with_one_mail_to_each_seat(club, ann):
    await duel(club, ann)
    mail, sent = (await turn_mails(club))["Ann"], []
    attack = "move Foot to 0706\nend phase\nattack 0806 with Foot\nend phase"
    for text in ("pass", "pass", attack, "pass\nattack 0706 with Guard\npass"):
        receipt, mail = await answer(club, mail, text)
        sent += [receipt, mail]
    assert heads(sent) == [
        ("ann", "Orders accepted: turn 1 (deploy)"),
        ("bob", "Your move: turn 1 (deploy)"),
        ("bob", "Orders accepted: turn 1 (deploy)"),
        ("ann", "Your move: turn 1 (move)"),
        ("ann", "Orders accepted: turn 1 (move)"),
        ("bob", "Your move: turn 1 (move)"),
        ("bob", "Orders accepted: turn 1 (move)"),
        ("ann", "Your move: turn 2 (deploy)"),
    ]
    assert "Ann attacked Guard at 0806 with Foot" in sent[4].text
    assert "Bob attacked Foot at 0706 with Guard" in sent[6].text
    assert list(sent[6].files) == ["Test-Bob-turn-2-step-5.json"]
    assert "| move Guard -> " in sent[5].text and "| fly" not in sent[5].text


@on_one_database
async def test_the_report_of_a_turn_waits_for_a_receipt_that_was_put_off(club, ann, bob):
    game = await duel(club, ann)
    for step, (player, text) in enumerate([(ann, "pass"), (bob, "pass"), (ann, "pass; pass")], 1):
        await player.send(game, step, text)
    await post(club, reply_to((await turn_mails(club))["Bob"], "pass\npass"))
    await act(club)
    await send_mail.claim_next(club.server, "mail")
    assert heads(await club.mail()) == [("ann", "Your move: turn 2 (deploy)")]
    await club.wait(minutes=1)
    early = await club.mail()
    await club.wait(minutes=5)
    [receipt] = early + await club.mail()
    assert "accepted" in receipt.subject and receipt.files


@on_one_database
async def test_a_wrong_attack_refuses_the_moves_before_it(club, ann, bob):
    game = await club.game(rules="front")
    await ann.send(game, 1, "pass")
    await bob.send(game, 2, "pass")
    mail = (await turn_mails(club))["Ann"]
    [receipt] = await answer(club, mail, ASSAULT.replace("with 1st Armour", "with 1st Infantry"))
    assert "1st Infantry is not beside 0805" in receipt.text
    assert await club.step(game) == 3


async def test_the_enemy_sees_the_same_however_many_missions_are_given(club, ann, bob):
    seen = []
    for given in ([], MISSIONS):
        game = await club.game(rules="front", name=f"With {len(given)}")
        await club.mail()
        for count in (1, 2):
            await club.wait(minutes=5)
            if given:
                await ann.send(game, 1, given[:count], commit=False)
        await ann.send(game, 1, [*given, {"type": "end_phase"}])
        [mail], summary = await club.mail(), await bob.get(game)
        told = mail.text.partition("The position")[2].partition("Your save file")[0]
        report = await bob.get(f"{game}/steps/1/report")
        seen.append((summary["step"], summary["version"], report, told))
    assert seen[0] == seen[1]


@pytest.fixture
async def regimes(club):
    game = await club.game(rules="regimes")
    return game, (await turn_mails(club))["Ann"]


async def where_rifles_are(ann, game):
    units = (await ann.get(f"{game}/view"))["units"]
    return next(unit["at"] for unit in units if unit["name"] == "1st Rifles")


async def test_orders_follow_begin_in_one_reply(club, ann, regimes):
    game, mail = regimes
    receipt, call = await answer(club, mail, f"Begin\n{MARCH}\nend turn")
    assert heads([receipt, call]) == [
        ("ann", "Orders accepted: turn 1"),
        ("bob", "Your move: turn 1"),
    ]
    assert "0504" in receipt.text.partition("What happened")[2]
    assert await where_rifles_are(ann, game) == "0504"


@on_one_database
async def test_a_wrong_order_after_begin_leaves_the_turn_begun_and_plays_none(club, ann, regimes):
    game, mail = regimes
    [receipt] = await answer(club, mail, f"begin\n{MARCH}\nmove 2nd Rifles -> 1208\nend turn")
    assert "You have begun." in receipt.text and "nothing else was changed" in receipt.text
    assert receipt.files and await where_rifles_are(ann, game) == "0404"
    [receipt] = await answer(club, receipt, MARCH)
    assert "accepted" in receipt.subject


async def test_a_crash_between_begin_and_the_orders_loses_neither(club, ann, regimes, monkeypatch):
    async def crash(self):
        raise Unavailable("the process died here")

    game, mail = regimes
    await post(club, reply_to(mail, f"begin\n{MARCH}"))
    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(order_reply.Move, "prepare", crash)
        await act(club)
    assert (await club.step(game), await club.mail()) == (2, [])
    await club.wait(seconds=process.CLAIM.total_seconds())
    await act(club)
    [receipt] = await club.mail()
    assert "accepted" in receipt.subject
    assert (await club.step(game), await where_rifles_are(ann, game)) == (3, "0504")


@on_one_database
async def test_orders_wait_for_a_turn_that_is_slow_to_begin(club, ann, regimes, monkeypatch):
    game, mail = regimes
    await post(club, reply_to(mail, f"begin\n{MARCH}"))
    with monkeypatch.context() as patch:
        patch.setattr(resolve, "ANSWER_WITHIN", 0)
        await act(club)
    assert await club.mail() == []
    await club.wait(seconds=process.CLAIM.total_seconds())
    await act(club)
    await club.work()
    assert await where_rifles_are(ann, game) == "0504"


@on_one_database
async def test_pressing_begin_sends_no_mail(club, ann, bob, regimes):
    game, _ = regimes
    await ann.post(f"{game}/begin")
    assert await club.mail() == []
    await ann.send(game, 2, "end turn")
    await bob.post(f"{game}/begin")
    assert await club.mail() == []


@on_one_database
async def test_an_order_in_a_message_is_known_before_its_seat_has_begun(club, ann, regimes):
    game, mail = regimes
    not_sent = [("ann", "Nobody got your message")]
    assert heads(await answer(club, mail, f"message to all: Hello\nThen {MARCH}")) == not_sent
    sent = await answer(club, mail, f"begin\n{MARCH}\nmessage to all: Hi\nmvoe 2nd Rifles to 0505")
    assert heads(sent) == not_sent and sent[0].files
    assert await where_rifles_are(ann, game) == "0404"
