"""Collecting replies from an IMAP mailbox, which a person may be using too."""

import base64
import imaplib
import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from turnpost.mail.connection_errors import explain
from turnpost.mail.incoming import mime
from turnpost.mail.incoming.addresses import RECIPIENT_HEADERS
from turnpost.mail.incoming.auto_replies import ROBOT_HEADERS, may_be_a_bounce
from turnpost.mail.incoming.message import is_ours
from turnpost.settings import PREFIX, MailServer

TIMEOUT = 30.0
KEYWORD = "TurnpostDone"
"""Marks what has been dealt with. `\\Seen` can't, since a person may open a reply first."""

_BATCH = 200
_FIELDS = f"BODY.PEEK[HEADER.FIELDS ({' '.join(RECIPIENT_HEADERS + ROBOT_HEADERS)})]"
_HEAD = f"BODY.PEEK[]<0.{mime.HEAD}>"


class MailboxError(Exception):
    """The mailbox can't be used. The text says why, and holds no password."""


class TooLarge(mime.Unreadable):
    """A message that was left on the server. `head` is its start, with its headers."""

    def __init__(self, size: int, limit: int, head: bytes) -> None:
        super().__init__(f"the message has {size:,} bytes, and the limit is {limit:,}")
        self.head = head


class Mailbox:
    """Call `waiting`, and for each id `fetch`, store, and only then `done`.

    Every call blocks; make one at a time. Keep the object between polls, as it remembers
    which mail isn't ours.
    """

    def __init__(
        self,
        server: MailServer,
        reply_address: str,
        *,
        max_bytes: int = mime.MAX_BYTES,
        timeout: float = TIMEOUT,
    ) -> None:
        self._server, self._reply_address = server, reply_address
        self._max_bytes, self._timeout = max_bytes, timeout
        self._imap: imaplib.IMAP4 | None = None
        self._validity: object = None
        self._ours: dict[int, bool] = {}
        self._keeps_keywords = True

    def waiting(self) -> list[int]:
        """The ids of our messages that aren't done, oldest first. Connects if need be."""
        if self._imap:
            with suppress(MailboxError), self._faults() as imap:
                imap.noop()
        if not self._imap:
            self.connect()
        # Two searches, since Dovecot 2.3 misses messages when they are joined with OR.
        searches = [f"UNKEYWORD {KEYWORD}"] if self._keeps_keywords else ["UNSEEN", "UNFLAGGED"]
        found = b" ".join(line or b"" for keys in searches for line in self._uid("SEARCH", keys))
        uids = sorted(set(map(int, found.split())))
        new = [uid for uid in uids if uid not in self._ours]
        for at in range(0, len(new), _BATCH):
            for uid, fields in self._download(new[at : at + _BATCH], _FIELDS).items():
                self._ours[uid] = self._is_ours(uid, fields)
        return [uid for uid in uids if self._ours.get(uid)]

    def fetch(self, uid: int) -> bytes | None:
        """The message, or None if someone has removed it. Raises `TooLarge`."""
        answer = repr(self._uid("FETCH", str(uid), "(RFC822.SIZE)"))
        size = re.search(r"RFC822\.SIZE (\d+)", answer)
        if size and int(size[1]) > self._max_bytes:
            raise TooLarge(
                int(size[1]), self._max_bytes, self._download([uid], _HEAD).get(uid, b"")
            )
        return self._download([uid], "BODY.PEEK[]").get(uid)

    def done(self, uid: int) -> None:
        flag = KEYWORD if self._keeps_keywords else r"\Flagged"
        self._uid("STORE", str(uid), "+FLAGS.SILENT", rf"(\Seen {flag})")

    def connect(self) -> None:
        """Logs in and opens the folder."""
        self._drop()
        server = self._server
        try:
            if server.scheme == "imaps":
                self._imap = imaplib.IMAP4_SSL(
                    server.host, server.port, ssl_context=_tls(), timeout=self._timeout
                )
            else:
                self._imap = imaplib.IMAP4(server.host, server.port, self._timeout)
        except (imaplib.IMAP4.error, OSError, ValueError) as error:
            raise MailboxError(explain(server, error)) from None
        with self._faults() as imap:
            private = server.on_loopback and "LOGINDISABLED" not in imap.capabilities
            if server.scheme == "imap" and not private:
                imap.starttls(_tls())
            self._log_in(imap)
            self._select(imap)

    def close(self) -> None:
        # Not IMAP's CLOSE, which would erase whatever a person has marked as deleted.
        with suppress(MailboxError), self._faults() as imap:
            imap.logout()
        self._drop()

    def _log_in(self, imap: imaplib.IMAP4) -> None:
        user, password = self._server.user or "", self._server.password or ""
        try:
            if re.fullmatch(r"[ -~]*", user + password):
                imap.login(_quoted(user), password)
            else:
                imap.authenticate("PLAIN", lambda _: f"\0{user}\0{password}".encode())
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            said = error.args[0]
            answer = said.decode(errors="replace") if isinstance(said, bytes) else said
            raise MailboxError(explain(self._server, answer, login=True)) from None

    def _select(self, imap: imaplib.IMAP4) -> None:
        folder = self._server.folder
        if imap.select(_quoted(_utf7(folder)))[0] != "OK":
            raise MailboxError(f"the mailbox has no folder {folder!r}; check {PREFIX}IMAP_URL")
        flags = imap.response("PERMANENTFLAGS")[1][-1] or rb"\*"
        self._keeps_keywords = rb"\*" in flags or KEYWORD.encode() in flags
        validity = imap.response("UIDVALIDITY")[1]
        if validity != self._validity:
            self._validity, self._ours = validity, {}

    def _is_ours(self, uid: int, fields: bytes) -> bool:
        if is_ours(fields, self._reply_address):
            return True
        with suppress(mime.Unreadable):
            if may_be_a_bounce(mime.parse_headers(fields)):
                return is_ours(self._download([uid], _HEAD).get(uid, b""), self._reply_address)
        return False

    def _download(self, uids: Sequence[int], section: str) -> dict[int, bytes]:
        answer = self._uid("FETCH", ",".join(map(str, uids)), f"(UID {section})")
        found = {}
        for item, after in zip(answer, [*answer[1:], b""], strict=True):
            if isinstance(item, tuple):
                # The id may come before the text or after it.
                around = item[0] + (after if isinstance(after, bytes) else b"")
                if uid := re.search(rb"\bUID (\d+)", around):
                    found[int(uid[1])] = item[1]
        return found

    def _uid(self, command: str, *arguments: str) -> list[Any]:
        with self._faults() as imap:
            status, answer = imap.uid(command, *arguments)
            # News of other mail would pile up for as long as the connection lasts.
            imap.untagged_responses.clear()
            if status != "OK":
                raise imaplib.IMAP4.error(f"{command} was refused: {answer[-1]!r}")
            return answer

    @contextmanager
    def _faults(self) -> Iterator[imaplib.IMAP4]:
        if not self._imap:
            raise MailboxError("the connection to the IMAP server is closed")
        try:
            yield self._imap
        except (imaplib.IMAP4.error, OSError, ValueError) as error:
            self._drop()
            raise MailboxError(explain(self._server, error)) from None
        except MailboxError:
            self._drop()
            raise

    def _drop(self) -> None:
        if self._imap:
            with suppress(OSError):
                self._imap.shutdown()
            self._imap = None


def _tls() -> ssl.SSLContext:
    """Without this, imaplib checks no certificate."""
    return ssl.create_default_context()


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _utf7(folder: str) -> str:
    """A folder's name as RFC 3501 spells it."""

    def encoded(run: re.Match[str]) -> str:
        return f"&{base64.b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    return re.sub(r"[^ -~]+", encoded, folder.replace("&", "&-"))
