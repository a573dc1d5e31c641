"""Mail that a service posts, in the forms that its documentation gives."""

import json
from contextlib import suppress

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.harness.club import ADMIN_TOKEN, HOLD
from tests.harness.post import act, alerts, committed, on_one_database, outcomes, reply_to
from turnpost.mail.incoming import Unreadable, posts
from turnpost.settings import Settings

SECRET = "the-mail-services-secret"
ROUTE = "/api/v1/inbound/mime"

pytestmark = pytest.mark.settings(inbound_secret=SECRET)


def multipart(fields):
    return {"files": {name: (None, value) for name, value in fields.items()}}


def mailgun(raw, to):
    fields = {"recipient": to, "sender": "ann@club.test", "subject": "Re: x", "timestamp": "1"}
    return {"data": fields | {"body-mime": raw.decode()}}


def mailgun_with_attachments(raw, to):
    return multipart({"recipient": to, "sender": "ann@club.test", "body-mime": raw})


def postmark(raw, to):
    parsed = {"From": "ann@club.test", "OriginalRecipient": to, "Headers": [], "Attachments": []}
    return {"json": parsed | {"RawEmail": raw.decode()}}


def sendgrid(raw, to):
    envelope = json.dumps({"to": [to], "from": "ann@club.test"})
    return multipart({"dkim": "none", "email": raw, "envelope": envelope, "charsets": "{}"})


SERVICES = [mailgun, mailgun_with_attachments, postmark, sendgrid]


def unwrapped(post):
    request = httpx.Request("POST", "http://club.test", **post)
    return posts.message_in(bytearray(request.read()), request.headers["Content-Type"])


@pytest.mark.parametrize("service", SERVICES)
async def test_a_posted_reply_is_played_once_even_if_only_its_envelope_has_the_token(
    club, ann, game, mails, service
):
    to = str(mails["Ann"].message["Reply-To"])
    raw = reply_to(mails["Ann"], HOLD["Ann"]).replace(to.encode(), b"cat@club.test", 1)
    for _ in range(2):
        answer = await club.http.post(ROUTE, auth=("any", SECRET), **service(raw, to))
        assert answer.status_code == 200
    await act(club)
    assert await outcomes(club) == ["accepted"]
    assert await committed(ann, game) == [HOLD["Ann"]]


@on_one_database
@pytest.mark.parametrize(
    "post",
    [
        {"data": {"recipient": "turns@club.test", "body-plain": "pass"}},
        {"json": {"From": "ann@club.test", "TextBody": "pass"}},
        {"json": {"RawEmail": "pass"}},
        multipart({"headers": "From: ann@club.test", "text": "pass"}),
        {"content": b"--b\r\n", "headers": {"Content-Type": "multipart/form-data"}},
        {"content": b"\x00\xff"},
        {"content": b""},
    ],
)
async def test_a_post_with_no_raw_message_is_refused_and_the_admin_told(club, post):
    answer = await club.http.post(ROUTE, auth=("any", SECRET), **post)
    assert (answer.status_code, "no raw mail message" in answer.text) == (422, True)
    await club.admin.request("POST", "/admin/mail/inbound", 422, **post)
    assert await outcomes(club) == []
    assert "For Mailgun" in (await alerts(club))["inbound"]
    await club.http.post(ROUTE, auth=("any", SECRET), content=b"Subject: Hi\n\n")
    assert await alerts(club) == {}


@on_one_database
async def test_the_secret_hands_in_mail_and_does_nothing_else(club):
    async def status(path=ROUTE, **how):
        return (await club.http.post(path, content=b"Subject: Hi\n\n", **how)).status_code

    assert await status() == await status(auth=("any", "wröng")) == 401
    assert await status(auth=("any", ADMIN_TOKEN)) == 401
    assert await status(headers={"Authorization": "Basic ?a"}) == 401
    bearer = {"Authorization": f"Bearer {SECRET}"}
    assert await status("/api/v1/admin/mail/inbound", headers=bearer) == 401
    assert await status("/api/v1/admin/mail/inbound", auth=("any", SECRET)) == 401
    club.server.settings.inbound_secret = None
    assert await status(auth=("any", "")) == 401
    assert await outcomes(club) == []
    with pytest.raises(ValidationError, match="must differ"):
        Settings(_env_file=None, admin_token=SECRET, inbound_secret=SECRET)


def test_a_bare_message_that_curl_labels_a_form_is_taken_as_it_is():
    raw = b"Subject: a=b&email=c\n\npass\n"
    assert posts.message_in(bytearray(raw), "application/x-www-form-urlencoded") == raw


@given(st.binary(), st.text())
def test_a_message_comes_out_of_its_wrapping_byte_for_byte(data, text):
    head, added = b"Subject: x\r\n\r\n", b"X-Original-To: a@b\r\n"
    for service in SERVICES:
        raw = head + (text.encode() if service in (mailgun, postmark) else data)
        assert unwrapped(service(raw, "a@b")) == added + raw
    assert unwrapped(postmark(head, "a@b\r\nFrom: c@d")) == head


@pytest.mark.parametrize("service", [mailgun_with_attachments, postmark, sendgrid])
def test_a_post_that_is_cut_short_gives_the_whole_message_or_none(service):
    raw = b"Subject: x\r\n\r\ndeploy 5 Alaska\r\nattack 4 Alaska to Yukon"
    request = httpx.Request("POST", "http://club.test", **service(raw, "a@b"))
    body = bytearray(request.read())
    for end in range(len(body)):
        with suppress(Unreadable):
            assert posts.message_in(body[:end], request.headers["Content-Type"]).endswith(raw)


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize("shift", range(4))
def test_no_character_is_broken_where_a_long_message_is_cut_into_pieces(service, shift):
    raw = b"Subject: x\r\n\r\n" + ("x" * shift + "😀" * 20_000 + '😀"%é\\\n' * 9000).encode()
    assert unwrapped(service(raw, "a@b")).endswith(raw)
    assert posts.message_in(bytearray(json.dumps({"RawEmail": raw.decode()}), "ascii"), "") == raw
