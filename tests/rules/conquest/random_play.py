"""Legal lists with no sense in them, which reach what a bot never tries."""

from turnpost.rules.conquest.orders import TARGETS, Deploy, Discard, Move, Pick, Play


def attempts(rules, view, dice):
    """Orders of every kind, many of them illegal."""
    territories, seats = rules.material.territories, range(len(rules.names))
    mine = [
        t for t, land in zip(territories, view.territories, strict=True) if land.owner == view.seat
    ]

    def somewhere():
        return dice.choice(mine if mine and dice.below(3) else territories)

    orders = [Pick(territory=one) for one in dice.shuffled(view.pickable)[:3]]
    for source in (somewhere() for _ in range(8)):
        orders.append(
            Move(
                source=source.id,
                to=dice.choice(source.neighbors),
                armies=dice.roll(100),
                mode=dice.choice(["either", "either", "attack", "transfer"]),
                percent=not dice.below(3),
                attack_teammates=not dice.below(5),
            )
        )
    for card in dice.shuffled(TARGETS)[:6]:
        targets = {
            "territory": somewhere().id,
            "from": somewhere().id,
            "to": somewhere().id,
            "armies": dice.roll(9),
            "seat": dice.choice(seats),
            "seats": dice.shuffled(seats)[:2],
            "bonus": dice.choice(rules.material.bonuses).id,
        }
        play = Play(card=card, **{key: targets[key] for key in TARGETS[card]})
        orders.append(play if dice.below(8) else Discard(card=card))
    return dice.shuffled(orders)


def legal_list(rules, view, dice):
    orders = attempts(rules, view, dice)
    while wrong := {p.index for p in rules.check(view, orders) if p.index is not None}:
        orders = [order for index, order in enumerate(orders) if index not in wrong]
    if view.phase == "picks":
        return orders
    mine = [land.id for land in view.territories if land.owner == view.seat]
    income = view.income + view.reinforcement * orders.count(Play(card="reinforcement"))
    first = dice.below(income + 1)
    shares = [share for share in (first, income - first) if share]
    return orders + [Deploy(territory=dice.choice(mine), armies=share) for share in shares]
