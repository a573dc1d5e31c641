"""The words that count in a reply where they are a whole line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from turnpost.engine import fold, order_parsing

STEP_WORDS = ("join", "begin", "pass", "surrender", "confirm", "yes")
"""These act on a step, as orders do."""
CODE_LENGTH = 6
"""A proposal is named by the end of its id."""

_FORMS = {
    "decline": "decline",
    "agree": rf"agree(?: ([0-9a-z]{{{CODE_LENGTH}}}))?",
    "reject": rf"reject(?: ([0-9a-z]{{{CODE_LENGTH}}}))?",
    "take_back": "take[ -]?back",
    "vacation": r"vacation(?::? ([0-9]{1,9}) ?(?:days?)?)?",
    "end_vacation": "vacation:? (?:end|off)",
    "substitute": "substitute",
    "keep_seat": "keep (?:my )?seat",
    "mail": "mail:? (all|turns|none)",
    "status": r"status\??",
    "help": r"help\??",
}
# The prefix reaches a command whose word a rule set has taken for a verb.
_COMMANDS = {name: re.compile(f"(?:turnpost )?{form}") for name, form in _FORMS.items()}
_ANY_COMMAND = re.compile("|".join([*STEP_WORDS, *(form.pattern for form in _COMMANDS.values())]))
_MESSAGE = re.compile(
    r"[\s*_]*(?:turnpost\s+)?(?:private\s+)?message\b"
    r"(?:(?:\s+to\b)?(?P<names>[^:]{0,500}):(?P<text>.*)|\s+to\s(?P<only_names>.*))",
    re.IGNORECASE,
)
_ADDRESSED = re.compile(r"\bmessage\s+to\s[^:.!?]{1,200}:", re.IGNORECASE)

HELP = {
    "status": "The position, your orders and what waits for you",
    "message to all: TEXT": "Also to team, or to seats by name. It runs to the end of your reply",
    "agree, reject": "In reply to the mail about a proposal",
    "take back": "The orders or the file that you sent last",
    "vacation 7, vacation end": "Stops your clocks for that many days",
    "substitute, keep seat": "Offers your seat to any member; takes it back, from a bot too",
    "mail all, mail turns, mail none": "How much of this game's mail you get",
    "join, decline": "In reply to an invitation",
    "begin": "Shows a position that is hidden until you do",
    "surrender": "You are asked to confirm it",
    "help": "This list",
}


@dataclass(frozen=True)
class Command:
    name: str
    argument: str
    line: str


def command_in(line: str) -> str | None:
    word = _bare(line)
    return word if word in STEP_WORDS else None


def table_command_in(line: str) -> Command | None:
    words = _bare(line)
    for name, form in _COMMANDS.items():
        if found := form.fullmatch(words):
            return Command(name, "".join(found.groups("")), words)
    return None


def message_in(line: str) -> tuple[str, str] | None:
    """For a line that opens a message: whom it names, and the first of the text."""
    found = _MESSAGE.fullmatch(line)
    if found is None:
        return None
    return (found["names"] or found["only_names"] or "").strip(), (found["text"] or "").strip()


def hides_message(line: str, seats: Sequence[str]) -> bool:
    """For a line within a text that others will read: it may have been meant to open a new one."""
    tidy = order_parsing.tidy(line)
    opens = message_in(tidy) or _ADDRESSED.search(line) or _nearly_opens_message(tidy, seats)
    return bool(opens) and not line.startswith("# ")


def is_any_command(line: str) -> bool:
    return bool(_ANY_COMMAND.fullmatch(_bare(line)) or message_in(line))


def first_word(line: str) -> str:
    """As it would stand among a rule set's verbs."""
    return order_parsing.tidy(line).partition(" ")[0].casefold().rstrip(":.!,;")


def _nearly_opens_message(line: str, seats: Sequence[str]) -> bool:
    """It starts with two of the three parts of `message to Cat:`, however the first is spelt."""
    head, colon, _ = line.casefold().partition(":")
    words, readers = head.split(), {"team", "myteam", *map(fold, seats)}
    for count in range(1, min(4, len(words))):
        before, after = words[:count], " ".join(words[count:])
        has_verb = any(map(_is_like_message, before if colon else before[:1]))
        has_to = bool(colon) and before[-1] == "to"
        has_reader = fold(re.split(",| and | & ", after, maxsplit=1)[0]) in readers
        if has_verb + has_to + has_reader >= 2:
            return True
    return False


def _is_like_message(word: str) -> bool:
    is_near = word[0] == "m" and SequenceMatcher(None, word[:20], "message").ratio() > 0.7
    return is_near or word in {"msg", "pm", "dm", "whisper"}


def _bare(line: str) -> str:
    return order_parsing.tidy(line).casefold().rstrip(".!").strip("*_\"'“”‘’`")
