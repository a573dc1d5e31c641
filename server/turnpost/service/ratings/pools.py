"""Which ratings a game counts for. Each rule set has a pool, and so has each of its variants."""

from dataclasses import dataclass

from turnpost.engine import RuleSet
from turnpost.engine.contract import Rules
from turnpost.service.games.positions import Position


@dataclass(frozen=True)
class Pool:
    name: str
    title: str


def of(rules: Rules, position: Position | None = None) -> Pool:
    """Without a position, as far as the options tell."""
    # A large state takes long to load, and few rule sets look at it.
    has_variants = type(rules).variant is not RuleSet.variant
    if has_variants and (variant := rules.variant(position and position.state)):
        name, title = variant
        return Pool(f"{rules.name}:{name}", title)
    return Pool(rules.name, rules.title)
