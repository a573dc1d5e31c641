"""The outbox, through a real SMTP server."""

import asyncio
import json

import pytest

from tests.harness.club import FACE_OFF, HOLD, Mail, open_club
from tests.harness.post import ADDRESS, alerts, heads
from tests.harness.processes import until
from tests.mail.smtp_server import SmtpServer
from turnpost.mail.transport import open_transport
from turnpost.service.outbox import failures, send_mail

POLICY = "550 5.7.1 Recipient rejected by policy"


@pytest.fixture
def smtp(monkeypatch):
    with SmtpServer(tls="starttls", login=("turns", "secret")) as running:
        monkeypatch.setenv("SSL_CERT_FILE", running.ca_file)
        yield running


@pytest.fixture
async def club(tmp_path, database_url, smtp):
    settings = {"smtp_url": smtp.url, "mail_from": ADDRESS, "reply_address": ADDRESS}
    async with open_club(tmp_path, database_url, **settings) as opened:
        opened.smtp = smtp
        yield opened


async def send(club, **wait):
    """What the server takes, once that time has passed."""
    await club.wait(**wait)
    before, transport = len(club.smtp.messages), open_transport(club.server.settings)
    while await send_mail.send_next(club.server, transport):
        pass
    await transport.close()
    return [Mail(message.envelope.raw) for message in club.smtp.messages[before:]]


async def play(club, game, step):
    for name, orders in HOLD.items():
        await club.players[name].send(game, step, orders)


async def clocks_stand(club):
    return (await club.admin.get("/admin/status"))["mail_down_since"] is not None


async def test_a_sender_whose_domain_is_not_ascii_can_send(tmp_path, database_url):
    async with open_club(tmp_path, database_url, mail_from="turns@bücher.test") as club:
        await club.player("Ann")
        await club.player("Bob")
        await club.game()
        ids = {mail.message["Message-ID"].partition("@")[2] for mail in await club.mail()}
    assert ids == {"xn--bcher-kva.test>"}


async def test_each_seat_gets_its_own_mail_over_tls_threaded_by_game(club, smtp, game):
    _, *turns = await send(club)
    assert [json.loads(*mail.files.values())["seat"] for mail in turns] == ["Ann", "Bob"]
    assert all("Deadline: Mon 4 Mar 2030, 13:00 (UTC)" in m.text and m.links for m in turns)
    assert len({message["References"] for message in smtp.messages}) == 1
    for message in smtp.messages:
        key = message["Message-ID"].strip("<>").partition("@")[0]
        assert message.envelope.tls and message.envelope.recipients == [message["To"]]
        assert message.envelope.sender == f"turns+{key}@club.test"
        assert message["Auto-Submitted"] == "auto-generated"
        assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    await club.players["Bob"].post(f"{game}/surrender")
    assert heads(await send(club)) == [(to, "Game over: Ann won") for to in ("ann", "bob")]


async def test_acting_alone_over_http_brings_no_mail_but_to_those_the_rules_name(club, ann):
    game = await club.game(rules="battle")
    await send(club)
    await ann.send(game, 1, "place Reavers left\nplace Wardens right\nstart")
    assert await send(club) == []
    await ann.send(game, 2, "fight")
    assert ("bob", "Report: turn 1 (fought)") in heads(await send(club))


async def test_a_temporary_failure_is_retried_with_growing_gaps_for_days(club, smtp, bob):
    await club.lobby(options=FACE_OFF)
    smtp.refuse(bob.email, "451 4.7.1 Greylisted")
    for seconds in (0, 2, 3, 1):
        await send(club, seconds=seconds)
    [item] = (await bob.get("/me/outbox"))["items"]
    assert (item["state"], item["attempts"]) == ("queued", 3)
    assert not await clocks_stand(club)
    gaps = map(failures.gap_after, range(1, failures.GIVE_UP_AFTER))
    assert sum(gap.total_seconds() for gap in gaps) > 7 * 86400
    smtp.behave()
    assert len(await send(club, seconds=8)) == 1


async def test_turns_resolve_while_smtp_is_down_and_no_event_is_lost(club, smtp, ann, game):
    await send(club)
    smtp.stop()
    for step in (1, 2):
        await play(club, game, step)
        assert await send(club, seconds=10) == []
    assert (await ann.get(game))["step"] == 3
    assert await clocks_stand(club)
    assert "refuses connections" in (await alerts(club))["mail"]

    smtp.start()
    sent = await send(club, minutes=1)
    assert sorted(heads(sent)) == [(to, "Your move: turn 3 (orders)") for to in ("ann", "bob")]
    assert all(mail.text.count("Ann deployed 5 armies") == 2 for mail in sent)
    assert await alerts(club) == {} and not await clocks_stand(club)
    await play(club, game, 3)
    assert [mail.text.count("Ann deployed 5 armies") for mail in await send(club)] == [1, 1]


async def test_a_refused_address_is_shown_and_mail_goes_on_once_it_is_mended(club, smtp, bob, game):
    smtp.refuse(bob.email)
    assert heads(await send(club)) == [("ann", "Your move: turn 1 (orders)")]
    assert "No such user" in (await bob.get("/me"))["mail_problem"]
    assert list(await alerts(club)) == [f"address {bob.id}"]
    smtp.behave()
    assert await send(club, minutes=1) == []
    await club.admin.json("PATCH", f"/admin/players/{bob.id}", {"email": bob.email})
    assert [mail.to for mail in await send(club)] == [bob.email] * 2


@pytest.mark.parametrize("fault", ["quota", "certificate"])
async def test_the_servers_fault_keeps_the_mail(club, smtp, bob, game, monkeypatch, fault):
    if fault == "quota":
        smtp.answer("MAIL", "550 5.4.5 Daily user sending quota exceeded")
    else:
        monkeypatch.delenv("SSL_CERT_FILE")
    assert await send(club) == []
    assert await clocks_stand(club) and "mail" in await alerts(club)
    assert (await bob.get("/me"))["mail_problem"] is None
    smtp.behave()
    monkeypatch.setenv("SSL_CERT_FILE", smtp.ca_file)
    assert len(await send(club, seconds=5)) == 3
    assert await alerts(club) == {}


async def test_one_recipients_refusal_holds_up_neither_mail_nor_clocks(club, smtp, ann, bob, game):
    smtp.refuse(bob.email, POLICY)
    assert [mail.to for mail in await send(club)] == [ann.email]
    await send(club, minutes=1)
    assert not await clocks_stand(club)
    assert "rejected by policy" in (await alerts(club))[f"refusal {bob.id}"]
    assert (await bob.get("/me"))["mail_problem"] is None
    smtp.behave()
    assert len(await send(club, minutes=1)) == 2


@pytest.mark.parametrize("refusal", ["552 5.3.4 Message too big", "552 5.7.0 Blocked"])
async def test_a_message_refused_for_its_file_goes_again_with_a_link(club, smtp, ann, bob, refusal):
    game = await club.game(rules="relay")
    await send(club)
    await ann.request("PUT", f"{game}/steps/1/save?filename=1.sav", content=b"save")
    smtp.answer("DATA", refusal)
    transport = open_transport(club.server.settings)
    await send_mail.send_next(club.server, transport)
    smtp.behave()
    [mail] = await send(club)
    assert not mail.files and "refused as an attachment" in mail.text and mail.links


async def stalled_send(club):
    """A worker whose mail has arrived, though it hasn't been told so."""
    await club.lobby(options=FACE_OFF)
    club.smtp.stall()
    transport = open_transport(club.server.settings)
    sending = asyncio.create_task(send_mail.send_next(club.server, transport))
    [first] = await asyncio.to_thread(club.smtp.wait_for, 1)
    return sending, transport, first


async def test_a_killed_workers_mail_goes_within_a_minute_under_the_same_id(club, smtp):
    sending, _, first = await stalled_send(club)
    sending.cancel()
    await asyncio.wait([sending])
    smtp.behave()
    assert await send(club, seconds=30) == []
    [second] = await send(club, seconds=25)
    assert second.message["Message-ID"] == first["Message-ID"]
    assert await send(club, minutes=5) == []


async def test_a_slow_send_keeps_its_claim(club, smtp, monkeypatch):
    async def the_claim_is_renewed():
        return (await club.admin.get("/admin/outbox"))["items"] != [before]

    monkeypatch.setattr(send_mail, "RENEW_AFTER", 0.02)
    sending, transport, _ = await stalled_send(club)
    [before] = (await club.admin.get("/admin/outbox"))["items"]
    await club.wait(seconds=40)
    await until(the_claim_is_renewed)
    assert await send(club, seconds=40) == []
    smtp.behave()
    await sending
    await transport.close()
    assert (await club.admin.get("/admin/outbox"))["items"][0]["state"] == "sent"
