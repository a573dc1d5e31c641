"""The words of every mail. Each is written as it is sent, from what is stored."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from turnpost.service.outbox.letters import (
    account,
    club,
    command_receipt,
    competition,
    correction,
    game_news,
    message,
    receipt,
    seat_news,
    turn,
    webhook,
)
from turnpost.service.outbox.letters.builder import LetterBuilder
from turnpost.store.game import MailChoice


@dataclass(frozen=True)
class Kind:
    write: Callable[[LetterBuilder], Awaitable[None]]
    asked_for: bool = False
    """Its reader has just asked for it, so it goes even to one who has unsubscribed."""
    goes_with: MailChoice = "all"
    """The least of a game's mail that a player may choose and still get it, unasked."""


KINDS = {
    "turn": Kind(turn.turn, goes_with="turns"),
    "end": Kind(turn.end, goes_with="turns"),
    "corrected": Kind(correction.corrected, goes_with="turns"),
    "booted": Kind(seat_news.booted, goes_with="turns"),
    "replaced": Kind(seat_news.replaced),
    "invitation": Kind(game_news.invitation, goes_with="none"),
    "declined": Kind(game_news.declined, goes_with="turns"),
    "decided": Kind(game_news.decided),
    "news": Kind(game_news.news, goes_with="turns"),
    "pairing": Kind(competition.pairing, goes_with="turns"),
    "walkover": Kind(competition.walkover),
    "unpaired": Kind(competition.unpaired),
    "final_table": Kind(competition.final_table),
    "message": Kind(message.message),
    "reminder": Kind(game_news.reminder),
    "welcome": Kind(club.welcome),
    "seat_offer": Kind(club.seat_offer),
    "webhook_stopped": Kind(webhook.stopped),
    "delayed_turn": Kind(receipt.delayed_turn, goes_with="turns"),
    "wrong_sender": Kind(receipt.wrong_sender, goes_with="none"),
    "receipt": Kind(receipt.receipt, asked_for=True),
    "no_game": Kind(command_receipt.no_game, asked_for=True),
    "link": Kind(game_news.link, asked_for=True),
    "sign_in": Kind(account.sign_in, asked_for=True),
    "address": Kind(account.address, asked_for=True),
    "moved": Kind(account.moved, asked_for=True),
    "alert": Kind(account.alert, asked_for=True),
}
