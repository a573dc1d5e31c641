"""Undoing what a mail program did to orders, where only the order parser can tell."""

from collections.abc import Callable, Iterator, Sequence

from turnpost.engine.order_parsing import COMMENT, MAX_LINE, is_order, tidy
from turnpost.engine.orders import MAX_ORDERS
from turnpost.mail.incoming.body import MAX_WRAPS, Typed, looks_wrapped

Parse = Callable[[str], object]
"""Gives an order, a `Problem`, or None for chat, as `LineReader.parse_whole` does.

It knows no comments, or one could swallow the line below it.
"""


def rejoin_wrapped_orders(typed: Sequence[Typed], parse: Parse) -> list[str]:
    """The typed lines with wrapped orders whole again, and no motto that starts like an order."""
    if sum(len(line.pieces) for line in typed if line.text) > MAX_ORDERS:
        return [line.text for line in typed]  # Too long to be a list of orders.
    # People type below their signature too, so only what is plainly no order is dropped from it.
    if not any(line.in_signature and _is_order(line.text, parse) for line in typed):
        typed = [line for line in typed if not _is_motto(line, parse)]
    return list(_rejoined([text for line in typed for text in _parted(line, parse)], parse))


def _is_motto(line: Typed, parse: Parse) -> bool:
    """A line such as "Play hard!" would otherwise refuse every list that its author sends."""
    return (
        line.in_signature
        and not any(map(str.isdigit, line.text))
        and not _is_chat(line.text, parse)
    )


def _is_order(line: str, parse: Parse) -> bool:
    return bool(line) and is_order(parse(tidy(line)))


def _is_chat(line: str, parse: Parse) -> bool:
    return not line or parse(tidy(line)) is None


def _parted(line: Typed, parse: Parse) -> list[str]:
    """Flowed text runs two orders together if the first was typed with a space at its end."""
    if len(line.pieces) == 1 or _is_order(line.text, parse):
        return [line.text]
    if COMMENT.search(line.text) or any(_is_order(piece, parse) for piece in line.pieces):
        return [piece.strip() for piece in line.pieces]
    return [line.text]


def _rejoined(lines: Sequence[str], parse: Parse) -> Iterator[str]:
    """A full line takes the chat below it as its own end, if that makes it a sound order."""
    at = 0
    while at < len(lines):
        ends = _possible_ends(lines, at, parse)
        end = max((e for e in ends if _is_order(" ".join(lines[at:e]), parse)), default=at + 1)
        yield " ".join(lines[at:end])
        at = end


def _possible_ends(lines: Sequence[str], start: int, parse: Parse) -> Iterator[int]:
    for at in range(start + 1, min(start + MAX_WRAPS, len(lines))):
        above, line = lines[at - 1], lines[at]
        if len(above) > MAX_LINE or not looks_wrapped(above, line):
            return
        if _is_chat(lines[start], parse) or not _is_chat(line, parse):
            return
        yield at + 1
