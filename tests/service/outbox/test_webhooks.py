import json
import ssl
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import pytest
import trustme
from standardwebhooks import Webhook, WebhookVerificationError

from tests.harness.club import FACE_OFF, HOLD
from tests.saves.made import civ6
from turnpost.service.outbox import safe_http, webhooks

trusting = pytest.mark.settings(private_webhooks=True)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, dict(self.headers), body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.status, server.retry_after = [], 204, None
        server.url = f"http://hooks.club.test:{server.server_port}/turns"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


async def to_loopback(host):
    return ["127.0.0.1"]


async def call_all(club):
    while await webhooks.call_next(club.server, to_loopback):
        pass


async def calls_of(player):
    return [
        item for item in (await player.get("/me/outbox"))["items"] if item["channel"] == "webhook"
    ]


@trusting
async def test_your_turn_is_signed_and_holds_nothing_of_the_position(club, ann, receiver):
    club.now = datetime.now(UTC)  # the library's check of the signature reads the real clock
    hook = await ann.post("/me/webhooks", {"url": receiver.url})
    await club.game(options=FACE_OFF)
    await call_all(club)

    [(path, headers, body)] = receiver.calls
    event = Webhook(hook["secret"]).verify(body, headers)
    assert (path, headers["Host"]) == ("/turns", f"hooks.club.test:{receiver.server_port}")
    assert (event["type"], event["data"]["seat"], event["data"]["step"]) == (
        "game.your_turn",
        "Ann",
        1,
    )
    assert b"Alaska" not in body
    with pytest.raises(WebhookVerificationError):
        Webhook(hook["secret"]).verify(body + b" ", headers)
    assert "secret" not in (await ann.get("/me/webhooks"))["items"][0]


@trusting
async def test_a_league_hears_of_every_result_and_a_player_not_of_others_ids(
    club, ann, bob, receiver
):
    game = await club.game(options=FACE_OFF, ref="round-1")
    await club.admin.post("/admin/webhooks", {"url": receiver.url + "/league"})
    await bob.post("/me/webhooks", {"url": receiver.url + "/bob"})
    await bob.post(f"{game}/surrender")
    await call_all(club)

    heard = {path: json.loads(body)["data"] for path, _, body in receiver.calls}
    league = heard["/turns/league"]
    assert (league["ref"], league["reason"]) == ("round-1", "victory")
    assert [(s["player"], s["outcome"]) for s in league["seats"]] == [
        (ann.id, "won"),
        (bob.id, "lost"),
    ]
    assert ann.id not in json.dumps(heard["/turns/bob"])
    assert "ref" not in heard["/turns/bob"]


@trusting
async def test_a_call_has_a_saves_own_turn_and_the_seats_leader(club, ann, bob, receiver):
    await bob.post("/me/webhooks", {"url": receiver.url})
    await bob.post("/me/webhooks", {"url": receiver.url + "/discord", "form": "discord"})
    game = await club.game(rules="relay")
    await ann.request("PUT", f"{game}/steps/1/save?filename=a.sav", content=civ6(36, [1]))
    await call_all(club)

    heard = {path: json.loads(body) for path, _, body in receiver.calls}
    assert (heard["/turns"]["data"]["turn"], heard["/turns"]["data"]["plays_as"]) == (
        36,
        "Cleopatra",
    )
    assert "your move, Bob as Cleopatra (turn 36)" in heard["/turns/discord"]["content"]


@trusting
async def test_names_stay_text_in_discord(club, ann, receiver):
    await ann.post("/me/webhooks", {"url": receiver.url, "form": "discord"})
    await club.game(options=FACE_OFF, name="@everyone [a](b) **")
    await call_all(club)

    message = json.loads(receiver.calls[0][2])
    assert message["content"].startswith(r"**\@everyone \[a\]\(b\) \*\***: your move, Ann")
    assert message["allowed_mentions"] == {"parse": []}


@trusting
async def test_a_failed_call_is_retried_under_its_id_until_it_is_pointless(club, ann, receiver):
    await ann.post("/me/webhooks", {"url": receiver.url})
    game = await club.game(options=FACE_OFF)
    receiver.status = 500
    for _ in range(2):
        await call_all(club)
        await club.wait(seconds=5)
    assert len({headers["webhook-id"] for _, headers, _ in receiver.calls}) == 1
    assert (await calls_of(ann))[0]["last_error"] == "it answered 500"

    await ann.send(game, 1, HOLD["Ann"])
    await call_all(club)
    assert (len(receiver.calls), (await calls_of(ann))[0]["state"]) == (2, "dropped")


@trusting
async def test_a_redirect_is_not_followed(club, ann, receiver):
    await ann.post("/me/webhooks", {"url": receiver.url})
    await club.game(options=FACE_OFF)
    receiver.status = 307
    await call_all(club)
    assert [path for path, *_ in receiver.calls] == ["/turns"]
    assert "redirects" in (await calls_of(ann))[0]["last_error"]


@trusting
@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [
        ("120", 120),
        ("119.5", 120),
        ("Mon, 04 Mar 2030 12:02:00 GMT", 120),
        ("Mon Mar  4 12:02:00 2030", 120),
        pytest.param("9" * 400, 86400, id="endless"),
        ("Mon, 04 Mar 2030 11:00:00 GMT", 2),
        ("nan", 2),
    ],
)
async def test_retry_after_is_honoured(club, ann, receiver, retry_after, seconds):
    await ann.post("/me/webhooks", {"url": receiver.url})
    await club.game(options=FACE_OFF)
    receiver.status, receiver.retry_after = 429, retry_after
    await call_all(club)
    receiver.status = 204
    for pause, calls in ((seconds - 1, 1), (1, 2)):
        await club.wait(seconds=pause)
        await call_all(club)
        assert len(receiver.calls) == calls


@trusting
async def test_retry_after_holds_back_that_webhooks_other_calls_only(club, ann, bob, receiver):
    await ann.post("/me/webhooks", {"url": receiver.url + "/ann"})
    await club.game(options=FACE_OFF)
    receiver.status, receiver.retry_after = 503, "60"
    await call_all(club)
    receiver.status = 204
    await bob.post("/me/webhooks", {"url": receiver.url + "/bob"})
    await club.game(options=FACE_OFF)
    await call_all(club)
    assert [path for path, *_ in receiver.calls] == ["/turns/ann", "/turns/bob"]
    await club.wait(seconds=60)
    await call_all(club)
    assert [(c["state"], c["attempts"]) for c in await calls_of(ann)] == [("sent", 1), ("sent", 2)]


@trusting
@pytest.mark.parametrize(("form", "status"), [("standard", 410), ("discord", 404)])
async def test_a_webhook_that_is_gone_stops_and_its_owner_is_told_once(
    club, ann, receiver, form, status
):
    await ann.post("/me/webhooks", {"url": f"{receiver.url}/secret-token", "form": form})
    for _ in range(2):
        await club.game(options=FACE_OFF)
    receiver.status = status
    await call_all(club)
    await club.game(options=FACE_OFF)
    await ann.post(f"/me/outbox/{(await calls_of(ann))[0]['id']}/resend")
    await call_all(club)

    assert len(receiver.calls) == 1
    assert [call["state"] for call in await calls_of(ann)] == ["failed"] * 2
    [hook] = (await ann.get("/me/webhooks"))["items"]
    assert hook["stopped_because"] == f"it answered {status}"
    [mail] = [mail for mail in await club.mail() if "webhook" in mail.subject]
    assert mail.to == ann.email
    assert "hooks.club.test" in mail.text and "secret-token" not in mail.text


@trusting
async def test_a_404_from_a_program_is_tried_again(club, ann, receiver):
    await ann.post("/me/webhooks", {"url": receiver.url})
    await club.game(options=FACE_OFF)
    receiver.status = 404
    await call_all(club)
    assert (await calls_of(ann))[0]["state"] == "queued"


@trusting
async def test_the_admins_stopped_webhook_is_an_alert_until_it_is_removed(club, bob, receiver):
    hook = await club.admin.post("/admin/webhooks", {"url": receiver.url})
    await bob.post(f"{await club.game(options=FACE_OFF)}/surrender")
    receiver.status = 410
    await call_all(club)
    [alert] = (await club.admin.get("/admin/status"))["alerts"]
    assert f"remove-webhook {hook['id']}" in alert["text"]
    await club.admin.json("DELETE", f"/admin/webhooks/{hook['id']}")
    assert (await club.admin.get("/admin/status"))["alerts"] == []


async def test_by_default_a_name_that_resolves_to_loopback_is_not_called(club, ann, receiver):
    await ann.post("/me/webhooks", {"url": receiver.url})
    await club.game(options=FACE_OFF)
    await call_all(club)
    [call] = await calls_of(ann)
    assert (receiver.calls, call["state"]) == ([], "failed")
    assert "private or loopback" in call["last_error"]


async def test_by_default_a_loopback_url_is_refused_at_once(ann, receiver):
    for host in ("127.0.0.1", "localhost", "LOCALHOST.", "[::ffff:127.0.0.1]"):
        url = f"http://{host}:{receiver.server_port}/"
        assert "loopback" in (await ann.post("/me/webhooks", {"url": url}, 422))["detail"]
    for url in (
        "ftp://hooks.club.test",
        "hooks.club.test",
        "http://",
        "http://a\nb",
        "http://a:99999",
    ):
        await ann.post("/me/webhooks", {"url": url}, 422)


async def test_webhooks_are_their_owners_alone_and_limited(club, ann, bob):
    made = [
        await ann.post("/me/webhooks", {"url": f"https://hooks.club.test/{n}"}) for n in range(5)
    ]
    await ann.post("/me/webhooks", {"url": "https://hooks.club.test/"}, 409)
    await bob.json("DELETE", f"/me/webhooks/{made[0]['id']}", status=404)
    await bob.post("/admin/webhooks", {"url": "https://hooks.club.test/"}, 403)
    assert (await club.admin.get("/admin/webhooks"))["items"] == []
    await ann.json("DELETE", f"/me/webhooks/{made[0]['id']}")
    assert len((await ann.get("/me/webhooks"))["items"]) == 4


async def test_the_certificate_is_checked_against_the_name_not_the_address(receiver, monkeypatch):
    authority = trustme.CA()
    serving, trusted = (
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH),
        ssl.create_default_context(),
    )
    authority.issue_cert("hooks.club.test").configure_cert(serving)
    authority.configure_trust(trusted)
    receiver.socket = serving.wrap_socket(receiver.socket, server_side=True)
    monkeypatch.setattr(safe_http, "_tls", lambda: trusted)

    url = receiver.url.replace("http:", "https:")
    await safe_http.post(url, b"{}", {}, to_loopback, allow_private=True)
    with pytest.raises(safe_http.CallFailed):
        await safe_http.post(
            url.replace("hooks", "other"), b"{}", {}, to_loopback, allow_private=True
        )
    assert len(receiver.calls) == 1


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fd00::1",
        "ff02::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "2002:a00:1::",
        "64:ff9b::a00:1",
    ],
)
def test_what_counts_as_private(address):
    assert not safe_http.is_public(ip_address(address))


def test_what_counts_as_public():
    assert all(
        safe_http.is_public(ip_address(one)) for one in ("11.0.0.1", "2a00::1", "64:ff9b::b00:1")
    )
