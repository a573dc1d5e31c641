"""When the bot plays its cards."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from turnpost.rules.conquest.bot.survey import Survey
from turnpost.rules.conquest.fields import MAX_ARMIES, CardName
from turnpost.rules.conquest.orders import Deploy, Discard, Move, Order, Play

Hand = Mapping[CardName, int]

MAX_REINFORCEMENTS = 100


def before_moves(survey: Survey, hand: Hand) -> list[Play]:
    """The cards that the moves can count on. The survey is changed to match."""
    plays = [Play(card="reinforcement")] * min(hand.get("reinforcement", 0), MAX_REINFORCEMENTS)
    exits = survey.atlas.exits
    enemies = [n for own in survey.mine for n in exits[own] if survey.hostile[n]]
    if "bomb" in hand and enemies:
        target = max(enemies, key=survey.armies.__getitem__)
        if survey.armies[target] >= survey.view.income:
            survey.armies[target] -= survey.armies[target] // 2
            plays.append(Play(card="bomb", territory=survey.ids[target]))
    if "airlift" in hand:
        plays += _airlift(survey)
    return plays


def reinforcements(plays: Sequence[Play]) -> int:
    return sum(play.card == "reinforcement" for play in plays)


def with_last_cards(
    survey: Survey, hand: Hand, plays: Sequence[Play], moves: Sequence[Order]
) -> list[Order]:
    """The whole list: also the cards that depend on the moves, and any discards."""
    plays = [*plays, *(play for play in _against_enemies(survey, moves) if play.card in hand)]
    plays += _blockade(survey, hand, moves)
    left = Counter(hand) - Counter(play.card for play in plays)
    excess = max(0, survey.view.excess_cards - len(plays))
    discards = [Discard(card=card) for card in sorted(left.elements(), key="gift".__ne__)[:excess]]
    # A delay goes last among the attacks on the enemy, so that it holds back only the neutrals.
    delays = [play for play in plays if play.card == "order_delay"]
    early = [play for play in plays if play.card != "order_delay"]
    cut = max((n + 1 for n, order in enumerate(moves) if _strikes(survey, order)), default=0)
    return [*discards, *early, *moves[:cut], *delays, *moves[cut:]]


def _airlift(survey: Survey) -> Iterator[Play]:
    """Fly the largest stack that is far from any fighting to the most threatened border."""
    exits = survey.atlas.exits
    idle = [n for n in survey.mine if all(survey.friendly[near] for near in exits[n])]
    front = max(survey.mine, key=survey.threat)
    source = max(idle, key=survey.armies.__getitem__, default=front)
    armies = min(survey.armies[source] - survey.options.guard, MAX_ARMIES)
    if source != front and survey.threat(front) and armies >= 3:
        survey.armies[source] -= armies
        route = {"from": survey.ids[source], "to": survey.ids[front], "armies": armies}
        yield Play.model_validate({"card": "airlift", **route})


def _against_enemies(survey: Survey, moves: Sequence[Order]) -> Iterator[Play]:
    """Every card that would be of use now, whether or not it is in the hand."""
    strength: Counter[int] = Counter()
    for territory, owner in enumerate(survey.owners):
        if owner is not None and survey.hostile[territory]:
            strength[owner] += survey.armies[territory]
    if not strength:
        return
    ((rival, armies),) = strength.most_common(1)
    theirs = max(
        (n for n, owner in enumerate(survey.owners) if owner == rival), key=survey.worth.__getitem__
    )
    yield Play(card="sanctions", seat=rival)
    if any(_strikes(survey, order) for order in moves):
        yield Play(card="order_priority")
        yield Play(card="order_delay")
    if armies > 2 * sum(survey.armies[n] for n in survey.mine) and rival not in survey.at_peace:
        yield Play(card="diplomacy", seats=(survey.view.seat, rival))
    if survey.options.fog != "none":
        yield Play(card="spy", seat=rival)
        yield Play(card="reconnaissance", territory=survey.ids[theirs])
        regions = survey.atlas.regions
        if home := [n for n, region in enumerate(regions) if theirs in region.territories]:
            yield Play(card="surveillance", bonus=survey.atlas.bonuses.ids[home[0]])


def _blockade(survey: Survey, hand: Hand, moves: Sequence[Order]) -> Iterator[Play]:
    """Wall off a border of little worth that is about to fall anyway."""
    card: CardName = "emergency_blockade" if "emergency_blockade" in hand else "blockade"
    if card not in hand or len(survey.mine) < 4:
        return
    busy = {order.source for order in moves if isinstance(order, Move)}
    busy |= {order.territory for order in moves if isinstance(order, Deploy)}
    doomed = [
        n
        for n in survey.mine
        if survey.ids[n] not in busy
        and survey.worth[n] < 1
        and survey.armies[n] >= 3
        and survey.threat(n) > survey.armies[n]
    ]
    if doomed:
        yield Play(card=card, territory=survey.ids[max(doomed, key=survey.armies.__getitem__)])


def _strikes(survey: Survey, order: Order) -> bool:
    return isinstance(order, Move) and survey.hostile[survey.atlas.territories.number(order.to)]
