"""Orders as the lines that `parsing` reads."""

from turnpost.engine import Problem
from turnpost.engine.order_parsing import tidy
from turnpost.rules.conquest.atlas import Directory
from turnpost.rules.conquest.fields import card_title
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.notation.parsing import TEAMMATES_TOO
from turnpost.rules.conquest.orders import Deploy, Discard, Move, Order, Pick, Play


def write(game: Game, order: Order) -> str:
    territories = game.atlas.territories
    match order:
        case Pick():
            return f"pick {_name(territories, order.territory)}"
        case Deploy():
            return f"deploy {order.armies} {_name(territories, order.territory)}"
        case Move():
            verb = "move" if order.mode == "either" else order.mode
            route = _joined(_name(territories, order.source), _name(territories, order.to))
            suffix = TEAMMATES_TOO * order.attack_teammates
            return f"{verb} {order.armies}{'%' * order.percent} {route}{suffix}"
        case Discard():
            return f"discard {card_title(order.card)}"
        case Play():
            return f"play {card_title(order.card)} {_targets(game, order)}".rstrip()


def _targets(game: Game, order: Play) -> str:
    if order.seats:
        return _joined(*(game.names[seat] for seat in order.seats), between="and")
    if order.bonus is not None:
        return _name(game.atlas.bonuses, order.bonus)
    places = (order.territory, order.source, order.to)
    names = [_name(game.atlas.territories, ref) for ref in places if ref is not None]
    if order.seat is not None:
        names.append(game.names[order.seat])
    return f"{order.armies or ''} {_joined(*names)}".lstrip()


def _joined(*names: str, between: str = "to") -> str:
    """With an arrow if a name has a word in it that could be taken for the separator."""
    words = " ".join(names).casefold().replace(",", " , ").split()
    confusing = {"and", "with", "&", ","} if between == "and" else {"to", "into"}
    return f" {'->' if confusing.intersection(words) else between} ".join(names)


def _name(directory: Directory, ref: int | str) -> str:
    """The name where that reads back as the same place, and otherwise the id."""
    number = directory.find(ref)
    if isinstance(number, Problem):
        return ref if isinstance(ref, str) else f"#{ref}"
    name = directory.names[number]
    line = f"pick {name}"
    plain = tidy(line) == line and "->" not in name and "%" not in name
    plain = plain and not any(word in name.casefold() for word in ("percent", "card", "teammates"))
    return name if plain and directory.find(name) == number else f"#{directory.ids[number]}"
