"""Orders in a reply that the rules don't parse. Only their place tells them from chat."""

import re
from collections.abc import Sequence

from turnpost.mail.incoming import Incoming
from turnpost.mail.incoming.body import Typed
from turnpost.mail.incoming.quotes import Place
from turnpost.service.inbox.command_text import Parted, is_greeting
from turnpost.service.outbox.letters.command_words import command_in
from turnpost.service.outbox.letters.reply_outcome import CommandOutcome

_APART = CommandOutcome(
    "No orders were taken",
    "No orders were taken from your text, since it isn't clear where they end. Write them at the "
    "top, and any command or message below them, after an empty line. Or attach them as a file.",
)
_THANKS = re.compile(r"(\w+\W+){0,2}(thanks?|thx|cheers)\b", re.IGNORECASE)


def keep_apart(parted: Parted) -> CommandOutcome | None:
    """Orders stand above every command. Drops the other lines unless that is plainly so."""
    below = [] if parted.first_command is None else parted.rest[parted.first_command :]
    if _written(below) or any(message.in_doubt for message in parted.messages):
        parted.rest.clear()
        return _APART
    if (parted.commands or parted.messages) and all(map(is_greeting, _written(parted.rest))):
        parted.rest.clear()
    return None


def typed_orders(incoming: Incoming) -> str:
    """As they were typed, without the signature. Empty if the reply has none."""
    if all(command_in(line) not in {None, "pass"} for line in _written(incoming.typed)):
        return ""
    if _opens_with_thanks(incoming):
        return ""
    lines = [piece for line in incoming.unsigned for piece in line.pieces]
    # HTML mail holds an indent as spaces that don't break.
    lines = [line.replace("\xa0", " ") for line in lines]
    filled = [at for at, line in enumerate(lines) if line.strip()]
    return "".join(f"{line}\n" for line in lines[filled[0] : filled[-1] + 1])


def left_out(incoming: Incoming, *, with_typed: bool) -> list[str]:
    """What its sender may have meant as orders."""
    with_typed = with_typed or _opens_with_thanks(incoming)
    typed = [line.text for line in incoming.typed if with_typed or line.in_signature]
    return typed + [line.text for line in incoming.untyped if line.place is Place.UNSURE]


def _opens_with_thanks(incoming: Incoming) -> bool:
    """A judge that accepts any text would let it take the place of a turn's orders."""
    for line in _written(incoming.typed):
        if _THANKS.match(line):
            return True
        if not is_greeting(line):
            break
    return False


def _written(lines: Sequence[Typed]) -> list[str]:
    return [line.text for line in lines if line.text and not line.in_signature]
