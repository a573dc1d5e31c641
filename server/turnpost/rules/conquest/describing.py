"""The position as text, full enough to play from."""

from collections.abc import Iterator

from turnpost.engine.words import count_of
from turnpost.rules.conquest.fields import NEUTRAL, card_title
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.view import KnownEffect, Land, View
from turnpost.rules.conquest.words import armies


def describe(game: Game, view: View) -> str:
    if view.phase == "picks":
        sections = [_picks(game, view), _others(game, view), _bonuses(game, view)]
    else:
        sections = [_standing(game, view), _cards(game, view), _my_land(game, view)]
        sections += [_others(game, view), _bonuses(game, view)]
    return "\n\n".join(filter(None, ("\n".join(section) for section in sections)))


def _picks(game: Game, view: View) -> Iterator[str]:
    atlas = game.atlas
    yield f"You are {game.names[view.seat]}, and get {count_of(game.options.starts, 'start')}."
    yield "Rank your picks, best first. List spares, as others may take some."
    yield ""
    yield "You may pick:"
    for territory_id in view.pickable:
        number = atlas.territories.numbers[territory_id]
        exits = ", ".join(map(atlas.territories.label, atlas.exits[number]))
        yield f"  {atlas.territories.label(number)}, next to {exits or 'nothing'}"


def _standing(game: Game, view: View) -> Iterator[str]:
    def names(seats: list[int]) -> str:
        return ", ".join(game.names[seat] for seat in seats)

    yield f"Turn {view.turn}. You are {game.names[view.seat]}."
    if view.phase == "orders" and view.seat not in view.out:
        yield f"You have {armies(view.income)} to deploy."
    if view.teammates:
        yield f"Teammates: {names(view.teammates)}."
    if view.move_order:
        yield f"Move order: {names(view.move_order)}."
    if view.out:
        yield f"Out: {names(view.out)}."


def _cards(game: Game, view: View) -> Iterator[str]:
    if view.cards:
        yield f"Cards: {', '.join(f'{n} {card_title(card)}' for card, n in view.cards.items())}."
    if "reinforcement" in view.cards:
        yield f"A reinforcement card adds {armies(view.reinforcement)} to deploy."
    if view.excess_cards:
        yield f"The hand is over its limit: play or discard {count_of(view.excess_cards, 'card')}."
    if view.pieces:
        needed = game.options.cards.settings
        parts = (f"{card_title(c)} {n} of {needed(c).pieces}" for c, n in view.pieces.items())
        yield f"Pieces: {', '.join(parts)}."
    for effect in view.effects:
        yield (
            f"In force through turn {effect.last_turn}: {game.names[effect.by]}'s"
            f" {card_title(effect.card)} card on {_target(game, effect)}."
        )


def _target(game: Game, effect: KnownEffect) -> str:
    for directory, ref in (
        (game.atlas.territories, effect.territory),
        (game.atlas.bonuses, effect.bonus),
    ):
        if ref is not None:
            return directory.label(directory.numbers[ref])
    return " and ".join(game.names[seat] for seat in effect.seats)


def _my_land(game: Game, view: View) -> Iterator[str]:
    label = game.atlas.territories.label
    mine = [n for n, land in enumerate(view.territories) if land.owner == view.seat]
    yield "Your land, and where it leads:" if mine else "You have no land."
    for number in mine:
        yield f"  {label(number)}: {armies(view.territories[number].armies)}"
        for neighbour in game.atlas.exits[number]:
            yield f"    to {label(neighbour)}: {_holding(game, view, view.territories[neighbour])}"


def _others(game: Game, view: View) -> Iterator[str]:
    """Land in sight that isn't listed yet, but for plain neutrals, which may be thousands."""
    atlas, pickable = game.atlas, set(view.pickable)
    plain = (None, game.options.neutral_armies)
    lines = [
        f"  {atlas.territories.label(number)}: {_holding(game, view, land)}"
        for number, land in enumerate(view.territories)
        if land.owner not in (None, view.seat)
        and land.id not in pickable
        and not (land.owner == NEUTRAL and land.armies in plain)
        and all(view.territories[n].owner != view.seat for n in atlas.entrances[number])
    ]
    if lines:
        yield "Also in sight:"
        yield from lines


def _bonuses(game: Game, view: View) -> Iterator[str]:
    """Those that the seat has a foot in, or could have."""
    atlas, pickable, lines = game.atlas, set(view.pickable), []
    for number, region in enumerate(atlas.regions):
        lands = {member: view.territories[member] for member in region.territories}
        missing = [member for member, land in lands.items() if land.owner != view.seat]
        if region.value and (
            len(missing) < len(lands) or any(land.id in pickable for land in lands.values())
        ):
            needs = f"needs {', '.join(map(atlas.territories.label, missing))}"
            title = f"{atlas.bonuses.label(number)} ({region.value:+})"
            lines.append(f"  {title}: {needs if missing else 'yours'}")
    if lines:
        yield "Bonuses:"
        yield from lines


def _holding(game: Game, view: View, land: Land) -> str:
    if land.owner is None:
        return "in fog"
    if land.owner == NEUTRAL:
        owner = "neutral"
    else:
        owner = "yours" if land.owner == view.seat else game.names[land.owner]
    return owner if land.armies is None else f"{owner}, {land.armies}"
