"""Reading what comes in: replies, their files, bounces and automatic mail."""

from turnpost.mail.incoming.bounces import Bounce
from turnpost.mail.incoming.imap import Location, Mailbox, MailboxError, TooLarge
from turnpost.mail.incoming.message import (
    Incoming,
    is_ours,
    read_headers,
    read_message,
    read_start,
    without_body,
)
from turnpost.mail.incoming.mime import HEAD, MAX_BYTES, Unreadable
from turnpost.mail.incoming.parts import File
