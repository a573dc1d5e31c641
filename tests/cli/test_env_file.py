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
    def statuses_through(proxy):
        """Of two strangers, who share a rate limit unless the proxy is believed."""
        with httpx.Client(transport=httpx.HTTPTransport(local_address=proxy), timeout=60) as client:
            return [
                client.get(f"{server.url}/api/v1/me", headers={"X-Forwarded-For": one}).status_code
                for one in ("192.0.2.1", "192.0.2.2")
            ]

    (tmp_path / ".env").write_text("FORWARDED_ALLOW_IPS=127.0.0.2\n")
    with Process(tmp_path, rate_limit=1) as server:
        assert statuses_through("127.0.0.2") == [401, 401]
        assert statuses_through("127.0.0.1")[1] == 429
