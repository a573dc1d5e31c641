"""Storing messages, and what becomes of those that can't be acted on."""

import asyncio

import pytest
from sqlalchemy import select

from tests.harness.club import HOLD
from tests.harness.post import act, alerts, committed, hand_in, heads, outcomes, post, reply_to
from turnpost.mail.incoming import MAX_BYTES, mime
from turnpost.service.inbox import acknowledge, process, receive
from turnpost.store import tables


def nested(mail, depth):
    head = f"From: {mail.to}\nTo: {mail.message['Reply-To']}\n"
    parts = (f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth))
    return (head + "".join(parts) + "\npass\n").encode()


def fail_with(monkeypatch, error):
    """At the last moment: the orders are stored and the message is done, but not committed."""

    async def fail(*arguments):
        monkeypatch.undo()
        raise error

    monkeypatch.setattr(acknowledge, "queue", fail)


async def test_only_the_admin_hands_in_mail_and_only_within_the_limit(club, ann):
    await ann.request("POST", "/admin/mail/inbound", 403, content=b"Subject: x\n")
    await ann.get("/admin/mail/inbox", 403)
    claimed = {"Content-Length": str(MAX_BYTES + 1)}
    refused = await club.admin.request("POST", "/admin/mail/inbound", 413, claimed, content=b"x")
    assert "50 MB" in refused.text


async def test_an_unreadable_message_is_set_aside_and_blocks_no_other(club, ann, game, mails):
    deep = nested(mails["Ann"], 30)
    await receive.store_message(club.server, b"\x00\xff")
    sent = await hand_in(club, deep, reply_to(mails["Ann"], HOLD["Ann"]))
    assert [subject for _, subject in heads(sent)] == [
        "Your reply couldn't be read",
        "Orders accepted: turn 1 (orders)",
    ]
    aside = (await club.admin.get("/admin/mail/inbox", state="set_aside"))["items"]
    assert [(item["player_id"], item["size"]) for item in aside] == [(ann.id, len(deep)), (None, 2)]
    assert "more than 20 levels" in aside[0]["outcome"]

    raw = await club.admin.request("GET", f"/admin/mail/inbox/{aside[0]['id']}/raw")
    assert raw.content == deep
    assert (await ann.get(f"{game}/log"))["items"][0]["act"] == "inspect"
    for item in aside:
        assert "inbox" in await alerts(club)
        await club.admin.json("DELETE", f"/admin/mail/inbox/{item['id']}", status=204)
    assert await alerts(club) == {}


async def test_a_large_message_is_kept_whole_until_it_is_done(club, mails, monkeypatch):
    raw = reply_to(mails["Ann"], HOLD["Ann"], files={"a.zip": bytes(range(256)) * 9000})
    fail_with(monkeypatch, KeyError())
    stored = await post(club, raw)
    await act(club)
    assert (await club.admin.request("GET", f"/admin/mail/inbox/{stored}/raw")).content == raw
    assert (await club.admin.post(f"/admin/mail/inbox/{stored}/retry"))["size"] == len(raw)
    await act(club)
    assert await outcomes(club) == ["accepted"]
    assert await club.server.db.rows(select(tables.inbox_chunks.c.number)) == []


@pytest.mark.parametrize("to", ["turns@club.test", f"turns+{'a' * 26}@club.test"])
async def test_a_strangers_body_is_neither_kept_nor_parsed(club, monkeypatch, to):
    headers = f"From: eve@far.test\nTo: {to}\nContent-Type: multipart/mixed\n\n".encode()
    monkeypatch.delattr(mime, "parse")
    await post(club, headers + b"x\n" * 1_000_000)
    assert await club.server.db.value(select(tables.inbox.c.raw)) == headers
    await act(club)
    assert await outcomes(club) == ["ignored: not sent to a reply address that is in use"]
    assert await alerts(club) == {}


async def test_the_start_of_an_oversized_message_is_never_obeyed(club, ann, game, mails):
    stored = await receive.store_message(
        club.server, reply_to(mails["Ann"], HOLD["Ann"]), whole=False
    )
    [receipt] = await hand_in(club)
    assert "more than 52,428,800 bytes" in receipt.text
    await club.admin.post(f"/admin/mail/inbox/{stored}/retry")
    await act(club)
    assert await committed(ann, game) is None


async def test_a_message_that_met_a_fault_can_be_retried(club, ann, game, mails, monkeypatch):
    fail_with(monkeypatch, KeyError("a secret"))
    stored = await post(club, reply_to(mails["Ann"], HOLD["Ann"]))
    [receipt] = await hand_in(club)
    assert "the server failed on it (KeyError)" in receipt.text
    assert await committed(ann, game) is None

    await club.admin.post(f"/admin/mail/inbox/{stored}/retry")
    await act(club)
    assert await committed(ann, game) == [HOLD["Ann"]]
    assert await alerts(club) == {}
    await club.admin.get(f"/admin/mail/inbox/{stored}/raw", 404)


async def test_a_worker_that_dies_in_the_act_loses_nothing(club, ann, game, mails, monkeypatch):
    await post(club, reply_to(mails["Ann"], HOLD["Ann"]))
    fail_with(monkeypatch, asyncio.CancelledError())
    with pytest.raises(asyncio.CancelledError):
        await act(club)
    orders = [HOLD["Ann"], "move 1 Alaska to Kamchatka"]
    later = reply_to(mails["Ann"], "\n".join(orders))
    assert await hand_in(club, later) == []

    await club.wait(seconds=process.CLAIM.total_seconds())
    assert len(await hand_in(club)) == 2
    assert await committed(ann, game) == orders


async def test_a_message_that_keeps_killing_its_worker_is_set_aside(club, mails, monkeypatch):
    await post(club, reply_to(mails["Ann"], HOLD["Ann"]))
    for _ in range(process.MAX_ATTEMPTS):
        fail_with(monkeypatch, asyncio.CancelledError())
        with pytest.raises(asyncio.CancelledError):
            await act(club)
        await club.wait(minutes=1)
    await act(club)
    assert await outcomes(club) == ["the server was stopped 5 times while working on it"]
