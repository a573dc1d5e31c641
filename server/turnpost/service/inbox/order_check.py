"""Which lines of a reply look like orders, whether or not its seat can give any just now."""

from collections.abc import Sequence

from turnpost.engine import registry
from turnpost.engine.lookalikes import words_of
from turnpost.engine.order_parsing import LineReader, tidy
from turnpost.engine.orders import MAX_ORDERS
from turnpost.service.common import Server
from turnpost.service.games import open_step, positions, runner
from turnpost.service.outbox.letters.command_words import first_word
from turnpost.store.game import Game, Seat


async def order_lines(server: Server, game: Game, seat: Seat, lines: Sequence[str]) -> list[str]:
    texts = [text for text in map(tidy, lines) if text][:MAX_ORDERS]
    if game.phase is None or not texts or not positions.parses_orders(game):
        return []
    if not registry.is_installed(game.rules):
        return texts  # Only the rules could tell that a line is harmless.
    position = await positions.latest(server, game)
    rules = position.rules
    if not seat.seated or open_step.must_begin(game, seat):
        # The view is hidden, and a verdict that drew on it would tell which names are in it.
        return [text for text in texts if _may_be_order(text, rules.verbs)]

    def work() -> list[str]:
        return list(filter(LineReader(rules, position.view(seat.number)).holds_order, texts))

    return await runner.in_place(server, work)


def verbs_of(game: Game) -> Sequence[str]:
    return registry.rule_set(game.rules).verbs if registry.is_installed(game.rules) else ()


def _may_be_order(text: str, verbs: Sequence[str]) -> bool:
    """It starts with a verb, or has a number and a verb or an arrow."""
    words = words_of(text)
    has_number = any(map(str.isdigit, words))
    return first_word(text) in verbs or (has_number and not {*verbs, "->"}.isdisjoint(words))
