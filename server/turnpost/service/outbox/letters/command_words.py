"""The words that count in a reply where they are a whole line."""

from turnpost.engine import order_parsing

COMMANDS = ("join", "begin", "pass", "surrender", "confirm", "yes")


def command_in(line: str) -> str | None:
    word = order_parsing.tidy(line).casefold().rstrip(".!").strip("*_\"'“”‘’`")
    return word if word in COMMANDS else None
