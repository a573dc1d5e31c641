"""Debian's Dovecot on a free loopback port, with one mailbox and a scratch configuration.

@needs_dovecot
def test_replies_are_collected():
    with Dovecot() as dovecot:
        settings = Settings(imap_url=dovecot.url, reply_address="turns@club.example")
        dovecot.deliver(raw)
"""

import grp
import imaplib
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest
import trustme

from tests.harness.processes import free_port

BINARY = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}:/usr/sbin")

needs_dovecot = pytest.mark.skipif(not BINARY, reason="Dovecot (dovecot-imapd) isn't installed")

# In the words of Dovecot 2.3.
CONFIG = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
first_valid_gid = 1
disable_plaintext_auth = no
auth_failure_delay = 0
mail_location = maildir:{root}/home/Maildir
mail_fsync = never
{tls}
namespace inbox {{
  inbox = yes
  mailbox Bulk {{
    special_use = \\Junk
  }}
}}
passdb {{
  driver = passwd-file
  args = {root}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/home
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    """With `tls`, `url` offers STARTTLS and `tls_url` is imaps; `ca_file` vouches for both."""

    def __init__(self, *, tls=False, password="open sesame"):
        self.user, self.password = "turns@club.example", password
        self.port = free_port()
        self.tls_port = free_port() if tls else 0
        login = f"{quote(self.user, safe='')}:{quote(password, safe='')}@127.0.0.1"
        self.url = f"imap://{login}:{self.port}"
        self.tls_url = f"imaps://{login}:{self.tls_port}"
        # Not under pytest's own folder, which the unprivileged user below can't enter.
        self._scratch = tempfile.TemporaryDirectory(prefix="dovecot-", ignore_cleanup_errors=True)
        self._root = Path(self._scratch.name)
        self.ca_file = str(self._root / "ca.pem")
        self.maildir = self._root / "home/Maildir"
        self._process = None
        self._configure(tls)

    def start(self):
        command = [BINARY, "-F", "-c", self._root / "dovecot.conf"]
        self._process = subprocess.Popen(command, start_new_session=True)
        deadline = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 5) as probe:
                if probe.recv(4) == b"* OK":
                    return self
            time.sleep(0.05)
        self.stop()
        log = self._root / "log"
        raise RuntimeError(f"Dovecot didn't start: {log.read_text() if log.exists() else ''}")

    @property
    def is_running(self):
        return self._process is not None

    def stop(self):
        """The mail stays, and `start` serves it again."""
        if self._process:
            self._process.terminate()
            self._process.wait(30)
            # Or a client that is logged in would be served for a while longer.
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process = None

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
        self._scratch.cleanup()

    @contextmanager
    def session(self):
        """The inbox, as a person's mail program has it."""
        with imaplib.IMAP4("127.0.0.1", self.port, timeout=30) as imap:
            imap.authenticate("PLAIN", lambda _: f"\0{self.user}\0{self.password}".encode())
            imap.select()
            yield imap

    def deliver(self, raw, *, seen=False, folder="INBOX", at=None):
        with self.session() as imap:
            if folder != "INBOX":
                imap.create(folder)
            status, answer = imap.append(folder, r"(\Seen)" if seen else None, at, raw)
            assert status == "OK", answer

    def leave_in_maildir(self, raw):
        """As a mail server delivers it, whether Dovecot runs or not."""
        owner, name = self.maildir.parent.stat(), f"{time.time_ns()}.test"
        for folder in ("", "tmp", "new", "cur"):
            (self.maildir / folder).mkdir(exist_ok=True)
            os.chown(self.maildir / folder, owner.st_uid, owner.st_gid)
        (written := self.maildir / "tmp" / name).write_bytes(raw)
        os.chown(written, owner.st_uid, owner.st_gid)
        written.rename(self.maildir / "new" / name)

    def flags(self):
        """Each message's flags, oldest message first."""
        with self.session() as imap:
            lines = filter(None, imap.uid("FETCH", "1:*", "(FLAGS)")[1])
        found = (re.search(r"FLAGS \((.*?)\)", line.decode())[1] for line in lines)
        return [set(flags.split()) - {r"\Recent"} for flags in found]

    def _configure(self, tls):
        root = self._root
        # Dovecot won't serve mail as root.
        account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        root.chmod(0o755)
        (root / "home").mkdir()
        os.chown(root / "home", account.pw_uid, account.pw_gid)
        (root / "passwords").write_text(f"{self.user}:{{PLAIN}}{self.password}\n", "utf-8")
        (root / "passwords").chmod(0o644)
        if tls:
            authority = trustme.CA()
            authority.cert_pem.write_to_path(self.ca_file)
            certificate = authority.issue_cert("127.0.0.1", "localhost")
            certificate.private_key_and_cert_chain_pem.write_to_path(root / "server.pem")
        pem = f"<{root}/server.pem"
        config = CONFIG.format(
            root=root,
            user=account.pw_name,
            group=grp.getgrgid(account.pw_gid).gr_name,
            port=self.port,
            tls_port=self.tls_port,
            tls=f"ssl = yes\nssl_cert = {pem}\nssl_key = {pem}" if tls else "ssl = no",
        )
        (root / "dovecot.conf").write_text(config)
