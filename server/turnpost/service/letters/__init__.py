"""The words of every mail. Each is written as it is sent, from what is stored."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from turnpost.service.letters import account, receipts, table_talk, turns
from turnpost.service.letters.draft import Draft


@dataclass(frozen=True)
class Kind:
    write: Callable[[Draft], Awaitable[None]]
    asked_for: bool = False
    """Its reader has just asked for it, so it goes even to one who has unsubscribed."""


KINDS = {
    "turn": Kind(turns.turn),
    "end": Kind(turns.end),
    "invitation": Kind(table_talk.invitation),
    "declined": Kind(table_talk.declined),
    "news": Kind(table_talk.news),
    "message": Kind(table_talk.message),
    "reminder": Kind(table_talk.reminder),
    "sequel": Kind(receipts.sequel),
    "stranger": Kind(receipts.stranger),
    "receipt": Kind(receipts.receipt, asked_for=True),
    "link": Kind(table_talk.link, asked_for=True),
    "sign_in": Kind(account.sign_in, asked_for=True),
    "address": Kind(account.address, asked_for=True),
    "moved": Kind(account.moved, asked_for=True),
    "alert": Kind(account.alert, asked_for=True),
}
