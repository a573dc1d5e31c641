"""Debian's Postfix on a free loopback port, with a scratch configuration and queue.

@needs_postfix
def test_a_turn_mail_arrives():
    with Postfix(["ann@club.test"], message_size_limit=50_000) as postfix:
        settings = Settings(smtp_url=postfix.url)
        ...
        [raw] = postfix.wait_for("ann@club.test")

It asks no DNS and has no SMTP client, so mail to any other domain bounces.
"""

import os
import pwd
import shutil
import smtplib
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.harness.processes import free_port

BINARY = shutil.which("postconf", path=f"{os.environ.get('PATH', '')}:/usr/sbin")

needs_postfix = pytest.mark.skipif(
    not BINARY or os.geteuid() != 0, reason="Postfix isn't installed, or this user isn't root"
)

MAIN = {
    "compatibility_level": "3.6",
    "myhostname": "mail.club.test",
    "mydestination": "",
    "mynetworks": "127.0.0.0/8",
    "inet_interfaces": "127.0.0.1",
    "inet_protocols": "ipv4",
    "smtpd_peername_lookup": "no",
    "default_transport": "error:5.4.4 nothing leaves this machine",
    "relay_transport": "$default_transport",
    "local_transport": "$default_transport",
    "alias_maps": "",
    "recipient_delimiter": "+",
    "virtual_mailbox_base": "/",
    # Unknown users get a bounce. With "yes" they are refused at RCPT.
    "smtpd_reject_unlisted_recipient": "no",
    "smtpd_error_sleep_time": "0",
    "in_flow_delay": "0",
}

SERVICES = """\
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
discard unix - - n - - discard
virtual unix - n n - - virtual
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
"""
QUEUES = "active bounce corrupt defer deferred flush hold incoming private public trace"


class Postfix:
    """Each of `users` gets a Maildir, and other keywords are settings of main.cf.

    `maildirs` gives an address a Maildir that exists elsewhere, such as `Dovecot.maildir`.
    `pipes` gives an address a shell command. Mail is delivered as the user `nobody`.
    """

    def __init__(self, users=(), *, maildirs=None, pipes=None, **settings):
        self.port = free_port()
        self.url = f"smtp+plain://127.0.0.1:{self.port}"
        # Not under pytest's own folder, which Postfix's unprivileged users can't enter.
        self._scratch = tempfile.TemporaryDirectory(prefix="postfix-", ignore_cleanup_errors=True)
        self._root = Path(self._scratch.name)
        self._maildirs = {user: self._root / "mail" / user for user in users} | (maildirs or {})
        self._pipes = pipes or {}
        self._process = None
        self._make_folders()
        self._settings = MAIN | self._own_settings()
        self.configure(**settings)

    def configure(self, **settings):
        """Changes main.cf, with a restart if it is running. None removes a setting."""
        self._settings |= settings
        given = {name: value for name, value in self._settings.items() if value is not None}
        main = self._root / "main.cf"
        main.write_text("".join(f"{name} = {value}\n" for name, value in given.items()))
        # Postfix waits for a file that has only just been written to settle.
        os.utime(main, (time.time() - 60,) * 2)
        if self._process:
            self.stop()
            self.start()

    def start(self):
        asked = [BINARY, "-c", self._root, "-h", "daemon_directory"]
        master = Path(subprocess.check_output(asked, text=True).strip()) / "master"
        self._process = subprocess.Popen([master, "-c", self._root], stdin=subprocess.DEVNULL)
        deadline = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), self._connect():
                return self
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"Postfix didn't start: {self.log()}")

    def stop(self):
        """The mail and the queue stay, and `start` goes on with them."""
        if self._process:
            self._process.terminate()
            self._process.wait(30)
            self._process = None

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
        self._scratch.cleanup()

    def send(self, sender, recipient, raw):
        with self._connect() as smtp:
            smtp.sendmail(sender, [recipient], b"\r\n".join([*raw.splitlines(), b""]))

    def delivered(self, address):
        """The messages in that address's Maildir, oldest first."""
        folder = self._maildirs[address]
        while True:
            # Dovecot renames a message when its flags change.
            with suppress(FileNotFoundError):
                paths = [*folder.glob("new/*"), *folder.glob("cur/*")]
                return [one.read_bytes() for one in sorted(paths, key=os.path.getmtime)]

    def wait_for(self, address, count=1):
        """Those messages, once there are at least `count`."""
        self._wait(lambda: len(self.delivered(address)) >= count)
        return self.delivered(address)

    def settle(self):
        """Waits until all that was accepted is delivered, bounced or deferred."""
        # A message and then its bounce pass through these in turn.
        busy = [self._root / "queue" / name for name in ("incoming", "active") * 2]
        self._wait(lambda: not any(files for queue in busy for *_, files in os.walk(queue)))

    def log(self):
        path = self._root / "log"
        return path.read_text() if path.exists() else ""

    def _connect(self):
        return smtplib.SMTP("127.0.0.1", self.port, "pc.test", timeout=10)

    def _wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.log()
            time.sleep(0.02)

    def _make_folders(self):
        root = self._root
        root.chmod(0o755)
        (root / "queue/pid").mkdir(parents=True)
        owners = {f"queue/{name}": "postfix" for name in QUEUES.split()}
        for name, owner in (owners | {"data": "postfix", "mail": "nobody"}).items():
            (root / name).mkdir()
            shutil.chown(root / name, owner)
        services = SERVICES.format(port=self.port)
        for number, command in enumerate(self._pipes.values()):
            script = root / f"pipe{number}.sh"
            script.write_text(command)
            script.chmod(0o644)
            services += f"pipe{number} unix - n n - - pipe flags=DR user=nobody"
            services += f" argv=/bin/sh {script}\n"
        (root / "master.cf").write_text(services)

    def _own_settings(self):
        root, nobody = self._root, pwd.getpwnam("nobody")
        boxes = {address: f"{path}/" for address, path in self._maildirs.items()}
        pipes = {address: f"pipe{number}:" for number, address in enumerate(self._pipes)}
        domains = {"club.test", *(address.partition("@")[2] for address in boxes | pipes)}
        return {
            "queue_directory": root / "queue",
            "data_directory": root / "data",
            "maillog_file": root / "log",
            "maillog_file_prefixes": root,
            "virtual_mailbox_domains": " ".join(sorted(domains)),
            "virtual_mailbox_maps": _table(boxes | pipes),
            "virtual_uid_maps": f"static:{nobody.pw_uid}",
            "virtual_gid_maps": f"static:{nobody.pw_gid}",
            "transport_maps": _table(pipes),
            "default_destination_recipient_limit": 1,
        }


def _table(entries):
    pairs = ", ".join(f"{key}={value}" for key, value in entries.items())
    return f"inline:{{ {pairs} }}" if entries else "inline:{ nobody@invalid=error: }"
