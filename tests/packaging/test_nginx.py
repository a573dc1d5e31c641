"""The nginx site that the docs give, in a real nginx that logs all else as Debian's does."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import trustme

from tests.harness.processes import Process, free_port, wait_until
from turnpost.api.inbound import MAX_POST

BINARY = shutil.which("nginx", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
PAGE = Path(__file__).parents[2] / "docs" / "running-a-server.md"
HOST = "turns.club.example"
SECRET = "s3cretc0de"
LINKS = [f"/{kind}/{SECRET}" for kind in ("play", "sign-in", "address", "unsubscribe")]

pytestmark = pytest.mark.skipif(not BINARY, reason="nginx isn't installed")

# Another site is the default one, as on a machine that the club uses for more.
CONFIG = """
daemon off;
master_process off;
pid {root}/pid;
error_log {root}/error.log info;
events {{}}
http {{
    access_log {root}/access.log;
    client_body_temp_path {root}/body;
    proxy_temp_path {root}/proxy;
    fastcgi_temp_path {root}/fastcgi;
    uwsgi_temp_path {root}/uwsgi;
    scgi_temp_path {root}/scgi;
    server {{
        listen 127.0.0.1:{port} ssl default_server;
        ssl_certificate {root}/fullchain.pem;
        ssl_certificate_key {root}/privkey.pem;
        root {root};
    }}
    {site}
}}
"""


def documented_site(root, port, upstream):
    [site] = re.findall(r"```nginx\n(.*?)```", PAGE.read_text(), re.S)
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        f"/etc/ssl/{HOST}": str(root),
        "http://127.0.0.1:8000": upstream,
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    return site


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def nginx(root, upstream):
    """Gives a function that sends a request's head, and returns the answer's status."""
    port, authority, trust = free_port(), trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert(HOST, "other.example")
    certificate.cert_chain_pems[0].write_to_path(root / "fullchain.pem")
    certificate.private_key_pem.write_to_path(root / "privkey.pem")
    site = documented_site(root, port, upstream)
    (root / "nginx.conf").write_text(CONFIG.format(root=root, port=port, site=site))

    def ask(method, path, *headers, host=HOST, body=b""):
        head = "\r\n".join([f"{method} {path} HTTP/1.1", f"Host: {host}", *headers, "", ""])
        with (
            socket.create_connection(("127.0.0.1", port), 30) as plain,
            trust.wrap_socket(plain, server_hostname=host) as line,
        ):
            line.sendall(head.encode() + body)
            return int(line.recv(4096).split()[1])

    running = subprocess.Popen([BINARY, "-e", root / "error.log", "-c", root / "nginx.conf"])
    try:
        wait_until(lambda: running.poll() is not None or listens(port))
        assert running.poll() is None, (root / "error.log").read_text()
        yield ask
    finally:
        running.terminate()
        running.wait(30)


def test_the_largest_post_of_a_mail_service_is_let_through(tmp_path):
    with nginx(tmp_path, f"http://127.0.0.1:{free_port()}") as ask:
        headers = f"Content-Length: {MAX_POST}", "Expect: 100-continue"
        assert ask("POST", "/api/v1/inbound/mime", *headers) == 100


def test_no_links_secret_gets_into_a_log(tmp_path):
    server = Process(tmp_path, "--no-worker")
    with nginx(tmp_path, server.url) as ask:
        with server:
            assert [ask("GET", path) for path in LINKS] == [404, 200, 200, 200]
        for path in LINKS:
            assert ask("GET", path) == 502
            assert ask("GET", "/", f"Referer: https://{HOST}{path}") == 502
            assert ask("POST", path, f"Content-Length: {MAX_POST + 1}") == 413
            assert ask("GET", path, "Cookie: " + "x" * 9000) == 400
        # With nowhere to spool a body, the error is a critical one.
        (tmp_path / "body").rmdir()
        assert ask("POST", LINKS[0], "Content-Length: 30000", body=b"x" * 30000) == 500
        assert ask("GET", "/elsewhere", host="other.example") == 404
    for name in ("access.log", "error.log"):
        log = (tmp_path / name).read_text()
        assert "/elsewhere" in log and SECRET not in log
    assert SECRET not in server.output
