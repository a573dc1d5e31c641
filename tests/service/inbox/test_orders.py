"""Order lists by reply, and their receipts."""

from datetime import timedelta

import pytest

from tests.harness.club import HOLD
from tests.harness.holds import At
from tests.harness.post import act, answer, committed, hand_in, heads, outcomes, post, reply_to
from turnpost.service.inbox.acknowledge import RECEIPTS

ATTACK = ["deploy 5 Alaska", "move 3 Alaska to Kamchatka"]
OTHER = "deploy 5 Alaska\nmove 1 Alaska to Kamchatka"


async def test_a_reply_commits_its_orders_and_the_receipt_lists_the_rest(club, ann, game, mails):
    typed = "Hello all\n1. Deploy 5 alaska\n2. move 3 Alaska → Kamchatka\nAnn"
    [receipt] = await answer(club, mails["Ann"], typed)
    assert await committed(ann, game) == ATTACK
    assert heads([receipt]) == [("ann", "Orders accepted: turn 1 (orders)")]
    understood, ignored = receipt.text.split("Ignored")
    assert "\n".join(f"| {line}" for line in ATTACK) in understood
    assert "| Hello all\n| Ann\n" in ignored
    assert not receipt.files

    await answer(club, receipt, OTHER)
    assert await committed(ann, game) == OTHER.splitlines()


async def test_the_last_reply_resolves_the_turn_and_each_seat_gets_one_turn_mail(club, mails):
    await answer(club, mails["Ann"], HOLD["Ann"])
    sent = await answer(club, mails["Bob"], HOLD["Bob"])
    assert heads(sent) == [
        ("bob", "Orders accepted: turn 1 (orders)"),
        ("ann", "Your move: turn 2 (orders)"),
        ("bob", "Your move: turn 2 (orders)"),
    ]
    assert [len(mail.files) for mail in sent] == [0, 1, 1]

    # A change sent to the receipt is about turn 1, and must not become turn 2's list.
    [late] = await answer(club, sent[0], HOLD["Bob"])
    assert heads([late]) == [("bob", "Too late for turn 1 (orders)")]
    assert "A reply to this mail counts for the open move, in turn 2" in late.text


async def test_one_bad_line_refuses_the_list_and_leaves_the_earlier_one(club, ann, game, mails):
    await answer(club, mails["Ann"], HOLD["Ann"])
    [receipt] = await answer(club, mails["Ann"], "deplyo 5 Alaska\nmove 3 Alaska to Kamchtka")
    assert "Orders refused" in receipt.subject
    assert "did you mean 'deploy'?" in receipt.text
    assert "| move 3 Alaska to Kamchtka\n|     there is no territory" in receipt.text
    assert "did you mean Kamchatka" in receipt.text
    assert "What you committed earlier still stands" in receipt.text

    [receipt] = await answer(club, receipt, "Thanks! I pass on the pizza, and never surrender")
    assert "No orders found" in receipt.subject
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_orders_come_from_the_text_or_a_text_file_but_never_from_both(club, ann, game, mails):
    files = {"orders.txt": "\r\n".join(ATTACK).encode("utf-16"), "plan.pdf": b"%PDF"}
    [receipt] = await answer(club, mails["Ann"], "See the file", files=files)
    assert "| (the file plan.pdf)" in receipt.text
    [receipt] = await answer(club, mails["Ann"], HOLD["Ann"], files=files)
    assert "both in your text and in an attached file" in receipt.text
    assert await committed(ann, game) == ATTACK


async def test_a_forwarded_mail_answered_by_another_changes_nothing(club, ann, bob, game, mails):
    [warning] = await answer(club, mails["Ann"], HOLD["Ann"], sender=f'"{ann.email}" <{bob.email}>')
    assert heads([warning]) == [("ann", "A reply from another address was ignored")]
    assert await committed(ann, game) is None
    assert await committed(bob, game) is None


async def test_unknown_tokens_and_robots_get_no_answer(club, ann, game, mails):
    stray = reply_to(mails["Ann"], HOLD["Ann"]).replace(b"turns+", b"turns+x")
    away = reply_to(mails["Ann"], HOLD["Ann"], Auto_Submitted="auto-replied")
    assert await hand_in(club, stray, away) == []
    assert await committed(ann, game) is None


async def test_a_message_delivered_twice_counts_once(club, ann, game, mails):
    first = reply_to(mails["Ann"], HOLD["Ann"])
    second = reply_to(mails["Ann"], "\n".join(ATTACK))
    sent = await hand_in(club, first, second, first, b"Received: by another path\n" + first)
    assert len(sent) == 2
    assert await committed(ann, game) == ATTACK
    assert (await outcomes(club))[-1] == "ignored: the same Message-ID came before"


async def test_a_reply_to_last_weeks_turn_changes_nothing(club, ann, bob, game, mails):
    await ann.send(game, 1, HOLD["Ann"])
    await bob.send(game, 1, HOLD["Bob"])
    await club.mail()
    [receipt] = await answer(club, mails["Ann"], "\n".join(ATTACK))
    assert "Too late for turn 1" in receipt.subject
    assert await committed(ann, game, 2) is None


async def test_several_workers_take_one_players_replies_in_sequence(club, ann, game, mails, hold):
    for armies in range(1, 7):
        await post(
            club, reply_to(mails["Ann"], f"{HOLD['Ann']}\nmove {armies} Alaska to Kamchatka")
        )
    first_worker = await hold(act(club), At.WRITE)
    await act(club)
    assert await committed(ann, game) is None
    await first_worker.finish()
    assert [mail.text.split("| move ")[1][0] for mail in await club.mail()] == list("123456")
    assert await committed(ann, game) == [HOLD["Ann"], "move 6 Alaska to Kamchatka"]


async def test_a_reply_that_was_overtaken_on_its_way_replaces_nothing(club, ann, game, mails):
    slow = reply_to(mails["Ann"], HOLD["Ann"], date=club.now)
    slower = reply_to(mails["Ann"], HOLD["Ann"], date=club.now + timedelta(minutes=1))
    await club.wait(seconds=20)
    await answer(club, mails["Ann"], "\n".join(ATTACK), date=club.now)
    [receipt] = await hand_in(club, slow)
    assert "Your later orders kept" in receipt.subject
    assert await committed(ann, game) == ATTACK

    await club.wait(minutes=20)
    await ann.send(game, 1, OTHER)
    await hand_in(club, slower)
    assert await committed(ann, game) == OTHER.splitlines()


async def test_a_wrong_clock_costs_no_orders(club, mails):
    for text, off in ((OTHER, 0), (HOLD["Ann"], -400), (OTHER, 400), (HOLD["Ann"], 0)):
        await answer(club, mails["Ann"], text, date=club.now + timedelta(days=off))
    assert await outcomes(club) == ["accepted"] * 4


async def test_replaced_and_disabled_players_are_shut_out(club, ann, bob, game, mails):
    await post(club, reply_to(mails["Ann"], HOLD["Ann"]))
    await club.admin.post(f"/admin{game}/replace", {"seat": "Ann", "email": "cy@club.test"})
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"disabled": True})
    replaced, turn = await answer(club, mails["Bob"], HOLD["Bob"])
    assert heads([replaced]) == [("ann", "You were replaced")]
    assert (await club.admin.get(game))["waiting_for"] == ["Ann", "Bob"]
    assert heads(await answer(club, turn, HOLD["Ann"])) == [
        ("cy", "Orders accepted: turn 1 (orders)")
    ]


async def test_after_a_change_of_address_only_the_new_one_counts(club, ann, game, mails):
    await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"email": "ann@new.test"})
    await club.mail()
    [warning] = await answer(club, mails["Ann"], OTHER)
    assert await committed(ann, game) is None
    [receipt] = await answer(club, mails["Ann"], HOLD["Ann"], sender="Ann@New.test")
    assert warning.to == receipt.to == "ann@new.test"
    assert await committed(ann, game) == [HOLD["Ann"]]


@pytest.mark.settings(rate_limit=1000)
async def test_receipts_are_capped_and_no_order_is_lost_to_the_cap(club, ann, game, mails):
    chatter = [reply_to(mails["Ann"], "I am away") for _ in range(RECEIPTS.limit + 2)]
    assert len(await hand_in(club, *chatter)) == RECEIPTS.limit
    changes = [reply_to(mails["Ann"], OTHER) for _ in range(RECEIPTS.limit)]
    assert len(await hand_in(club, *changes)) == RECEIPTS.limit
    assert await answer(club, mails["Ann"], HOLD["Ann"]) == []
    assert await committed(ann, game) == [HOLD["Ann"]]


async def test_a_reply_that_came_in_time_holds_off_its_own_seats_timeout_and_no_other(
    club, ann, cat, game, mails
):
    clock = {"limit": "PT1H", "on_timeout": "skip"}
    other = await club.game(["Cat", "Bob"], clock=clock)
    await club.wait(minutes=59, seconds=59)
    await post(club, reply_to(mails["Ann"], HOLD["Ann"]))
    await club.wait(seconds=2)
    assert ((await ann.get(game))["waiting_for"], await club.step(other)) == (["Ann"], 2)
    await act(club)
    await club.work()
    events = (await ann.get(f"{game}/steps/1/report"))["events"]
    assert [event["seat"] for event in events if event["kind"] == "timeout"] == ["Bob"]


async def test_a_reply_that_is_never_acted_on_holds_its_timeout_off_for_a_week(club, game, mails):
    await club.wait(minutes=59, seconds=59)
    await post(club, reply_to(mails["Ann"], HOLD["Ann"]))
    await club.wait(days=6, hours=23)
    assert await club.step(game) == 1
    await club.wait(hours=2)
    assert await club.step(game) == 2
