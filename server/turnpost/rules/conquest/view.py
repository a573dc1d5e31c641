"""What one seat knows."""

from dataclasses import dataclass
from typing import Literal

from turnpost.engine import Seat
from turnpost.rules.conquest.fields import CARDS, CardName, Owner
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.sight import Sight
from turnpost.rules.conquest.state import SPYING, Effect, State


@dataclass(slots=True)
class Land:
    """A territory. What is fogged is null."""

    id: int
    owner: Owner | None
    armies: int | None


@dataclass(slots=True)
class KnownEffect:
    """A card in force that my team played, or that binds one of us."""

    card: CardName
    by: Seat
    last_turn: int
    seats: list[Seat]
    territory: int | None = None
    bonus: int | None = None


@dataclass(slots=True)
class View:
    seat: Seat
    turn: int
    phase: Literal["picks", "orders", "over"]
    territories: list[Land]
    """All of them, in the map's sequence."""
    income: int
    """Before reinforcement cards."""
    pickable: list[int]
    cards: dict[CardName, int]
    pieces: dict[CardName, int]
    """Towards the next card of each kind."""
    reinforcement: int
    """The armies that one reinforcement card adds."""
    excess_cards: int
    """How many cards must be played or discarded."""
    effects: list[KnownEffect]
    teammates: list[Seat]
    """Those still playing."""
    out: list[Seat]
    move_order: list[Seat] | None
    """Only where it is public."""


def view_of(game: Game, state: State, seat: int) -> View:
    options, ids = game.options, game.atlas.territories.ids
    # Nobody has land during the picks, and a picker needs to see the wastelands.
    sight = Sight(game, state, "none" if state.over or state.turn == 0 else options.fog)
    hidden = [None] * len(ids)
    owners = hidden if sight.far == "nothing" else state.owners
    territories = list(map(Land, ids, owners, state.armies if sight.far == "armies" else hidden))
    owner_seen, armies_seen = sight.seen_by(seat)
    for number in owner_seen:
        territories[number].owner = state.owners[number]
    for number in armies_seen:
        territories[number].armies = state.armies[number]
    team, hand = game.team_of[seat], game.hand(state, seat)
    loose = {
        card: n % options.cards.settings(card).pieces for card, n in state.pieces[team].items()
    }
    return View(
        seat=seat,
        turn=state.turn,
        phase="over" if state.over else "orders" if state.turn else "picks",
        territories=territories,
        income=game.incomes(state).get(seat, 0),
        pickable=[ids[number] for number in state.pickable],
        cards=hand,
        pieces={card: loose[card] for card in CARDS if loose.get(card)},
        reinforcement=options.cards.settings("reinforcement").armies,
        excess_cards=game.over_limit(sum(hand.values())) if state.turn else 0,
        effects=[_known(game, one) for one in state.in_force(*CARDS) if _knows(game, seat, one)],
        teammates=[one for one in game.teams[team] if one != seat and one not in state.out],
        out=list(state.out),
        move_order=public_move_order(game, state),
    )


def public_move_order(game: Game, state: State) -> list[int] | None:
    if game.options.move_order != "no_luck_cycle" or not state.cycle:
        return None
    return [seat for seat in state.cycle if seat not in state.out]


def _knows(game: Game, seat: int, effect: Effect) -> bool:
    told = [effect.seat] if effect.card in SPYING else [effect.seat, *effect.targets]
    return any(game.allied(seat, one) for one in told)


def _known(game: Game, effect: Effect) -> KnownEffect:
    known = KnownEffect(effect.card, effect.seat, effect.last_turn, [])
    if effect.card == "reconnaissance":
        known.territory = game.atlas.territories.ids[effect.targets[0]]
    elif effect.card == "surveillance":
        known.bonus = game.atlas.bonuses.ids[effect.targets[0]]
    else:
        known.seats = list(effect.targets)
    return known
