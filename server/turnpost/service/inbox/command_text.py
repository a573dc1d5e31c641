"""Parting the typed lines of a reply into commands, messages and the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from turnpost.mail.incoming.body import Typed, looks_wrapped
from turnpost.service.outbox.letters.command_words import (
    Command,
    first_word,
    is_any_command,
    message_in,
    table_command_in,
)


@dataclass
class TypedMessage:
    names: str | None
    """Its readers, as they were typed. None for the answer to a message."""
    lines: list[str]
    in_doubt: bool = False
    """Its first line may be only the end of a sentence."""


@dataclass
class Parted:
    commands: list[Command] = field(default_factory=list)
    messages: list[TypedMessage] = field(default_factory=list)
    rest: list[Typed] = field(default_factory=list)
    """Orders, a file's note, chat and the signature."""
    first_command: int | None = None
    """How many of those stand above it."""


def part(typed: Sequence[Typed], verbs: Sequence[str], *, is_answer: bool) -> Parted:
    """In the answer to a message, a word such as "Agree" is talk, and no command."""
    parted, above, stands_alone = Parted(), "", True
    for line in _as_typed(typed):
        text = line.text
        may_command = not line.in_signature and first_word(text) not in verbs
        stands_alone = not _runs_on(above, text, verbs, stands_alone and is_any_command(above))
        is_wrapped_talk = not stands_alone and ":" not in text and looks_wrapped(above, text)
        if may_command and not is_wrapped_talk and (opening := message_in(text)):
            names, first = opening
            parted.messages.append(TypedMessage(names, [first], in_doubt=not stands_alone))
        elif parted.messages and not line.in_signature:
            parted.messages[-1].lines.append(text)
        elif may_command and stands_alone and not is_answer and (found := table_command_in(text)):
            if not parted.commands:
                parted.first_command = len(parted.rest)
            parted.commands.append(found)
        else:
            parted.rest.append(line)
        above = text
    return parted


def is_greeting(line: str) -> bool:
    return line.endswith(",") and len(line.split()) <= 2


def _as_typed(typed: Sequence[Typed]) -> Iterator[Typed]:
    """Flowed text runs two lines together if the first was typed with a space at its end."""
    for line in typed:
        if line.pieces[1:] and any(map(is_any_command, line.pieces)):
            yield from (Typed([piece], line.in_signature) for piece in line.pieces)
        else:
            yield line


def _runs_on(above: str, line: str, verbs: Sequence[str], below_command: bool) -> bool:
    """Whether the line may go on with a sentence, as in "I don't / agree"."""
    if not above or above.endswith((".", "!", "?")):
        return False
    if looks_wrapped(above, line):
        return True
    return not (is_greeting(above) or below_command or first_word(above) in verbs)
