"""Getting, spending and losing cards. A team has one hand, and nobody else ever sees into it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from turnpost.engine import Submission
from turnpost.rules.conquest.fields import CardName
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.orders import Discard, Order, Play
from turnpost.rules.conquest.turn import Turn

_FIRST_CLAIM = ("player", "draft", "bot")


def starting_pieces(game: Game) -> list[dict[CardName, int]]:
    cards, hands = game.options.cards, game.options.hands or {}
    pieces: list[Counter[CardName]] = [Counter() for _ in game.teams]
    for seat, team in game.team_of.items():
        for card, settings in cards.earned().items():
            pieces[team][card] += settings.initial
        for card, count in sorted(hands.get(seat, {}).items()):
            pieces[team][card] += count * cards.settings(card).pieces
    return [dict(+held) for held in pieces]


def pay(turn: Turn, submissions: Mapping[int, Submission[Order]]) -> dict[int, list[Order]]:
    """Take the cards that the lists use, and give the lists back without those that can't be had.

    Drafts reserve nothing, so a team's lists may overdraw its hand. Commits are served first.
    """
    lists: dict[int, list[Order]] = {}
    seats = [seat for seat in turn.move_order if seat in submissions]
    for seat in sorted(seats, key=lambda seat: _FIRST_CLAIM.index(submissions[seat].source)):
        lists[seat] = []
        for order in submissions[seat].orders:
            if isinstance(order, Play | Discard) and not _take(turn, seat, order.card):
                _tell_team(turn, "card_gone", seat, card=order.card)
            else:
                lists[seat].append(order)
    return lists


def discard(turn: Turn, seat: int, order: Discard) -> bool:
    _tell_team(turn, "discard", seat, card=order.card)
    return True


def enforce_limit(turn: Turn) -> None:
    """A team that is still over the limit, as after a timeout, loses what it has most of."""
    for seat, *_ in turn.game.teams_playing(turn.state):
        hand = Counter(turn.game.hand(turn.state, seat))
        for _ in range(turn.game.over_limit(hand.total())):
            ((card, _),) = hand.most_common(1)
            hand[card] -= 1
            _take(turn, seat, card)
            _tell_team(turn, "discard", seat, card=card, forced=True)


def receive(turn: Turn) -> None:
    earned = turn.options.cards.earned()
    sure = Counter({card: settings.minimum for card, settings in earned.items()})
    bag = [card for card, settings in earned.items() for _ in range(settings.weight)]
    draws = turn.options.pieces_per_turn - sure.total() if bag else 0
    for seat in turn.move_order:
        if seat not in turn.conquerors:
            continue
        got = sure + Counter(turn.dice.choice(bag) for _ in range(draws))
        pieces = turn.state.pieces[turn.game.team_of[seat]]
        for card, count in got.items():
            pieces[card] = pieces.get(card, 0) + count
        if got:
            _tell_team(turn, "pieces", seat, pieces=dict(got))


def _take(turn: Turn, seat: int, card: CardName) -> bool:
    pieces = turn.state.pieces[turn.game.team_of[seat]]
    left = pieces.get(card, 0) - turn.options.cards.settings(card).pieces
    if left < 0:
        return False
    pieces[card] = left
    return True


def _tell_team(turn: Turn, kind: str, seat: int, **data: Any) -> None:
    turn.log.add(kind, seat, data, told=turn.sight.team[seat])
