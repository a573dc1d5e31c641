"""Players who answer their mail."""

from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

import pytest

from turnpost.service.inbox import process

ADDRESS = "turns@club.test"

on_one_database = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
"""For a slow test whose every query the other tests run on both."""


def reply_to(mail, text="", *, sender=None, files=None, date=None, **headers):
    """As a mail program writes it, with the whole mail quoted below."""
    message = EmailMessage()
    message["From"], message["To"] = sender or mail.to, mail.message["Reply-To"]
    message["Subject"], message["Message-ID"] = f"Re: {mail.subject}", make_msgid(domain="pc.test")
    if date:
        message["Date"] = format_datetime(date)
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    quoted = "".join(f"> {line}\n" for line in mail.text.splitlines())
    message.set_content(f"{text}\n\nOn 4 March 2030, Turnpost <{ADDRESS}> wrote:\n{quoted}")
    for name, data in (files or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(message)


def bounce_of(mail, *, to=None, recipient=None, status="5.1.1 No such user", action="failed"):
    """An RFC 3464 report, sent to the envelope sender unless `to` stands for a rewritten one."""
    key = mail.message["Message-ID"].strip("<>").partition("@")[0]
    returned = f"Message-ID: {mail.message['Message-ID']}" if to else "Subject: cut"
    return f"""\
Return-Path: <>
From: MAILER-DAEMON@far.test
To: {to or f"turns+{key}@club.test"}
Message-ID: {make_msgid(domain="far.test")}
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

Your mail could not be delivered.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; far.test

Final-Recipient: rfc822; {recipient or mail.to}
Action: {action}
Status: {status.split()[0]}
Diagnostic-Code: smtp; 550 {status}

--b
Content-Type: text/rfc822-headers

{returned}

--b--
""".encode()


async def post(club, raw):
    answer = await club.admin.request("POST", "/admin/mail/inbound", 202, content=raw)
    return answer.json()["id"]


async def act(club):
    while await process.process_next(club.server):
        pass


async def hand_in(club, *raws):
    """All the mail that goes out once these messages have been acted on."""
    for raw in raws:
        await post(club, raw)
    await act(club)
    return await club.mail()


async def answer(club, mail, text="", **more):
    return await hand_in(club, reply_to(mail, text, **more))


async def turn_mails(club):
    """Each player's latest mail, by name."""
    return {mail.to.partition("@")[0].title(): mail for mail in await club.mail()}


async def outcomes(club):
    return [item["outcome"] for item in (await club.admin.get("/admin/mail/inbox"))["items"]][::-1]


async def alerts(club):
    return {
        one["subject"]: one["text"] for one in (await club.admin.get("/admin/status"))["alerts"]
    }


async def committed(player, game, step=1):
    """The lines of a seat's committed list, or None."""
    own = await player.get(f"{game}/steps/{step}/orders")
    return own["text"] if own["committed"] else None


def heads(mails):
    return [(mail.to.partition("@")[0], mail.subject.removeprefix("[Test] ")) for mail in mails]
