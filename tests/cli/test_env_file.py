"""Variables in `.env` that libraries read, in real processes."""

import httpx

from tests.harness.processes import Process, turnpost
from tests.mail.smtp_server import SmtpServer


def test_a_private_authority_is_trusted(tmp_path, monkeypatch):
    with SmtpServer(tls="implicit") as smtp:
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        mail = {"smtp_url": smtp.url, "mail_from": "turns@club.test"}
        assert "certificate" in turnpost(tmp_path, "mail", "check", **mail).stdout
        (tmp_path / ".env").write_text(f"SSL_CERT_FILE={smtp.ca_file}\n")
        done = turnpost(tmp_path, "mail", "check", **mail)
    assert done.returncode == 0, done.stdout


def test_only_the_named_proxy_is_believed(tmp_path):
    def scheme_seen_from(address):
        transport = httpx.HTTPTransport(local_address=address)
        with httpx.Client(transport=transport, headers={"X-Forwarded-Proto": "https"}) as client:
            return httpx.URL(client.get(f"{server.url}/healthz/").headers["Location"]).scheme

    (tmp_path / ".env").write_text("FORWARDED_ALLOW_IPS=127.0.0.2\n")
    with Process(tmp_path) as server:
        assert (scheme_seen_from("127.0.0.1"), scheme_seen_from("127.0.0.2")) == ("http", "https")
