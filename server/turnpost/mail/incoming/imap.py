"""Collecting replies from an IMAP mailbox, which a person may be using too."""

import heapq
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import NamedTuple

from imapclient import FLAGGED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from imapclient.imapclient import JUNK
from imapclient.util import to_unicode

from turnpost.mail.connection_errors import explain
from turnpost.mail.incoming import mime
from turnpost.mail.incoming.addresses import RECIPIENT_HEADERS, tokens_anywhere
from turnpost.mail.incoming.auto_replies import ROBOT_HEADERS, may_be_a_bounce
from turnpost.mail.incoming.message import is_ours
from turnpost.settings import MEGABYTE, PREFIX, MailServer

TIMEOUT = 30.0
KEYWORD = b"TurnpostDone"
"""Marks what has been dealt with. `\\Seen` can't, since a person may open a reply first."""

_BATCH = 200
_PIECE = 2 * MEGABYTE
"""Of a message in one answer, which the library copies several times."""
_FIELDS = f"BODY.PEEK[HEADER.FIELDS ({' '.join(RECIPIENT_HEADERS + ROBOT_HEADERS)})]"
_NEVER = datetime.max.replace(tzinfo=UTC)

Issued = Callable[[Sequence[str]], bool]
"""Says whether any of some tokens is one that this server gave out."""


class Location(NamedTuple):
    folder: str
    uid: int


class MailboxError(Exception):
    """The mailbox can't be used. The text says why, and holds no password."""


class TooLarge(Exception):
    """A message that was left on the server. `head` is its start, with its headers."""

    def __init__(self, head: bytes) -> None:
        self.head = head


class Mailbox:
    """Call `waiting`, and for each message `fetch`, store, and only then `done`.

    Every call blocks; make one at a time. Keep the object between polls, as it remembers
    which mail isn't ours.
    """

    def __init__(self, server: MailServer, reply_address: str) -> None:
        self._server, self._reply_address = server, reply_address
        self._imap: IMAPClient | None = None
        self._folder: str | None = None
        """The one that is selected."""
        self._validity: int | None = None
        self._ours: dict[tuple[str, int | None], dict[int, bool]] = defaultdict(dict)
        self._keeps_keywords = True

    def waiting(self, issued: Issued = lambda tokens: False) -> list[Location]:
        """Our messages that aren't done, oldest first. Connects if need be.

        Mail to another address than the reply address is ours if its token was `issued`.
        """
        folder = self._server.folder
        try:
            # Unlike NOOP, this makes the library forget the news of other mail that piles up.
            self._select(folder)
        except MailboxError:
            self._connect()
            self._select(folder)
        found = [self._search(folder, issued)]
        # A list of orders can look like spam to the provider, which tells nobody.
        with self._connection() as imap:
            spam = imap.find_special_folder(JUNK)
        if spam and spam != folder and self._try_to_select(spam):
            found.append(self._search(spam, issued))
        return list(heapq.merge(*found, key=lambda one: self.arrival(one) or _NEVER))

    def fetch(self, location: Location) -> bytes | None:
        """The message, or None if someone has removed it. Raises `TooLarge`."""
        uid = self._go_to(location)
        with self._connection() as imap:
            size = imap.fetch(uid, "RFC822.SIZE").get(uid, {}).get(b"RFC822.SIZE", 0)
        if size > mime.MAX_BYTES:
            raise TooLarge(self._head(uid))
        message = io.BytesIO()
        # One byte more tells the message's end from its removal.
        while piece := self._read(uid, message.tell(), _PIECE + 1):
            if len(piece) <= _PIECE or message.tell() > mime.MAX_BYTES:
                message.write(piece)
                return message.getvalue()
            message.write(piece[:_PIECE])
        return None

    def arrival(self, location: Location) -> datetime | None:
        """When the message reached the mailbox, by the server's clock."""
        uid = self._go_to(location)
        with self._connection() as imap:
            date = imap.fetch(uid, "INTERNALDATE").get(uid, {}).get(b"INTERNALDATE")
        return date.astimezone(UTC) if date else None

    def done(self, location: Location) -> None:
        uid = self._go_to(location)
        with self._connection() as imap:
            imap.add_flags(uid, [SEEN, KEYWORD if self._keeps_keywords else FLAGGED], silent=True)

    def close(self) -> None:
        # Not IMAP's CLOSE, which would erase whatever a person has marked as deleted.
        with suppress(MailboxError), self._connection() as imap:
            imap.logout()
        self._imap = None

    def _connect(self) -> None:
        server = self._server
        with self._faults():
            self._imap = imap = IMAPClient(
                server.host, server.port, ssl=server.scheme == "imaps", timeout=TIMEOUT
            )
            imap.normalise_times = False
            private = server.on_loopback and not imap.has_capability("LOGINDISABLED")
            if server.scheme == "imap" and not private:
                imap.starttls()
            self._log_in(imap)

    def _log_in(self, imap: IMAPClient) -> None:
        user, password = self._server.user or "", self._server.password or ""
        # LOGIN takes only ASCII, and the library doesn't quote the user.
        simple = re.fullmatch(r"[\w@.+-]+", user, re.ASCII) and re.fullmatch(r"[ -~]*", password)
        try:
            (imap.login if simple else imap.plain_login)(user, password)
        except LoginError as error:
            # The library's own text is a repr, and it raises this for a broken connection too.
            cause = error.__context__ or error
            refused = not isinstance(cause, IMAPClientAbortError)
            answer = to_unicode(cause.args[0])
            raise MailboxError(explain(self._server, answer, login=refused)) from None

    def _go_to(self, location: Location) -> int:
        if location.folder != self._folder:
            self._select(location.folder)
        return location.uid

    def _select(self, name: str) -> None:
        with self._faults():
            if not self._try_to_select(name):
                raise MailboxError(f"the mailbox has no folder {name!r}; check {PREFIX}IMAP_URL")

    def _try_to_select(self, name: str) -> bool:
        self._folder = None
        with self._connection() as imap:
            try:
                folder = imap.select_folder(name)
            except IMAPClientAbortError:
                raise
            except IMAPClientError:
                return False
        flags = folder.get(b"PERMANENTFLAGS", [KEYWORD])
        self._keeps_keywords = rb"\*" in flags or KEYWORD in flags
        self._folder, self._validity = name, folder.get(b"UIDVALIDITY")
        return True

    def _search(self, folder: str, issued: Issued) -> list[Location]:
        """The folder must be selected."""
        # Two searches, since Dovecot 2.3 misses messages when they are joined with OR.
        searches = [b"UNKEYWORD " + KEYWORD] if self._keeps_keywords else [b"UNSEEN", b"UNFLAGGED"]
        with self._connection() as imap:
            uids = sorted({uid for keys in searches for uid in imap.search(keys)})
        ours = self._ours[folder, self._validity]
        new = [uid for uid in uids if uid not in ours]
        for at in range(0, len(new), _BATCH):
            for uid, fields in self._download(new[at : at + _BATCH], _FIELDS).items():
                tokens = tokens_anywhere(fields.decode(errors="replace"))
                ours[uid] = self._is_ours(uid, fields) or bool(tokens and issued(tokens))
        return [Location(folder, uid) for uid in uids if ours.get(uid)]

    def _is_ours(self, uid: int, fields: bytes) -> bool:
        if is_ours(fields, self._reply_address):
            return True
        with suppress(mime.Unreadable):
            if may_be_a_bounce(mime.parse_headers(fields)):
                return is_ours(self._head(uid), self._reply_address)
        return False

    def _head(self, uid: int) -> bytes:
        return self._read(uid, 0, mime.HEAD)

    def _read(self, uid: int, start: int, size: int) -> bytes:
        return self._download([uid], f"BODY.PEEK[]<{start}.{size}>").get(uid, b"")

    def _download(self, uids: Sequence[int], section: str) -> dict[int, bytes]:
        with self._connection() as imap:
            # Servers differ in how they spell the section's name in their answer.
            return {
                uid: data
                for uid, items in imap.fetch(uids, section).items()
                for name, data in items.items()
                if name.startswith(b"BODY[") and data
            }

    @contextmanager
    def _connection(self) -> Iterator[IMAPClient]:
        if not self._imap:
            raise MailboxError("the connection to the IMAP server is closed")
        with self._faults():
            yield self._imap

    @contextmanager
    def _faults(self) -> Iterator[None]:
        """After any failure the connection's state is in doubt, so the next poll starts anew."""
        try:
            yield
        except (IMAPClientError, OSError, ValueError, MailboxError) as error:
            if self._imap:
                with suppress(OSError):
                    self._imap.shutdown()
                self._imap = None
            if isinstance(error, MailboxError):
                raise
            raise MailboxError(explain(self._server, error)) from None
