"""The baseline that the real bot is measured against, and the match between them."""

from turnpost.engine import Dice, Phase
from turnpost.rules.conquest import Conquest
from turnpost.testing.table import Table


def plain_orders(rules, view, dice):
    """Pick at random, deploy on a border, attack the weakest neighbours, bring up the rest."""
    if view.phase == "picks":
        return [{"type": "pick", "territory": one} for one in dice.shuffled(view.pickable)[:6]]
    lands = {land.id: land for land in view.territories}
    exits = {one.id: one.neighbors for one in rules.material.territories}
    armies = {land.id: land.armies for land in view.territories if land.owner == view.seat}
    fronts = [own for own in armies if any(near not in armies for near in exits[own])]
    cards = view.cards.get("reinforcement", 0)
    orders = [{"type": "card", "card": "reinforcement"}] * cards
    if income := view.income + cards * view.reinforcement:
        chosen = dice.choice(fronts or list(armies))
        armies[chosen] += income
        orders.append({"type": "deploy", "territory": chosen, "armies": income})
    steps = _steps_to(fronts, exits)
    for own in armies:
        spare = armies[own] - 1
        if own in fronts:
            defenders = {near: lands[near].armies or 2 for near in exits[own] if near not in armies}
            target = min(defenders, key=defenders.get)
            go = spare * 0.6 + 0.5 >= defenders[target]
        else:
            target = steps.get(own)
            go = target is not None
        if go and spare > 0:
            orders.append({"type": "move", "from": own, "to": target, "armies": spare})
    return orders


def _steps_to(fronts, exits):
    steps, reached = dict.fromkeys(fronts), list(fronts)
    for here in reached:
        for near in exits[here]:
            if near not in steps and here in exits[near]:
                steps[near] = here
                reached.append(near)
    return steps


def real_bot_wins(number, options=None, material=None):
    """One seeded game. The real bot changes seat from one game to the next."""
    table = Table(Conquest, options=options, material=material, seed=f"match {number}")
    real, plain = ("A", "B") if number % 2 else ("B", "A")
    dice = Dice(table.seed, "bots")
    while isinstance(table.phase, Phase):
        table.play(
            {
                real: table.rules.bot(table.view(real), dice),
                plain: plain_orders(table.rules, table.view(plain), dice),
            }
        )
    return table.phase.reason == "victory" and table.phase.winners == (table.seat(real),)
