"""The words of every mail. Each is written as it is sent, from what is stored."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from turnpost.service.outbox.letters import account, game_news, message, receipt, turn, webhook
from turnpost.service.outbox.letters.builder import LetterBuilder


@dataclass(frozen=True)
class Kind:
    write: Callable[[LetterBuilder], Awaitable[None]]
    asked_for: bool = False
    """Its reader has just asked for it, so it goes even to one who has unsubscribed."""


KINDS = {
    "turn": Kind(turn.turn),
    "end": Kind(turn.end),
    "invitation": Kind(game_news.invitation),
    "declined": Kind(game_news.declined),
    "news": Kind(game_news.news),
    "message": Kind(message.message),
    "reminder": Kind(game_news.reminder),
    "webhook_stopped": Kind(webhook.stopped),
    "delayed_turn": Kind(receipt.delayed_turn),
    "wrong_sender": Kind(receipt.wrong_sender),
    "receipt": Kind(receipt.receipt, asked_for=True),
    "link": Kind(game_news.link, asked_for=True),
    "sign_in": Kind(account.sign_in, asked_for=True),
    "address": Kind(account.address, asked_for=True),
    "moved": Kind(account.moved, asked_for=True),
    "alert": Kind(account.alert, asked_for=True),
}
