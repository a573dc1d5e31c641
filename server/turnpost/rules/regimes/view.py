"""What one regime knows. A seat and the computer play from the same view."""

from dataclasses import dataclass, field

from turnpost.engine import Seat
from turnpost.rules.hexes.geometry import HexRef
from turnpost.rules.regimes.game import Position
from turnpost.rules.regimes.scenario.values import Stance
from turnpost.rules.regimes.sight import PLAIN_SIGHT, Sight, hide_value, sight_of, watch
from turnpost.rules.regimes.state import Cue, Sighting, Stage, TroopModel, Unit, Works
from turnpost.rules.regimes.steps.victory import victory_points


@dataclass(frozen=True)
class Power:
    """What everybody knows of a regime, and how it stands with the viewer."""

    name: str
    seat: Seat | None
    computer: bool
    asleep: bool
    defeated: bool
    uber: str | None
    stance: Stance


@dataclass(frozen=True)
class Contact:
    """Another regime's unit. Without enough recon, only its presence is known."""

    at: HexRef
    regime: str
    name: str | None = None
    troops: dict[str, int] | None = None
    entrenchment: int | None = None


@dataclass(frozen=True)
class Card:
    name: str
    text: str
    cost: int
    target: str | None
    leads_to: str | None


@dataclass
class View:
    chapter: str | None
    """Once a campaign room has led on: the key of the scenario in its `chapters`."""
    round: int
    stage: Stage
    regime: str
    active: str
    regimes: list[Power]
    lists: int
    """How many lists the regime has played in this turn."""
    points: int
    victory_points: int
    owners: list[str]
    """The map's rows, with the symbol of each hex's owner when it was last seen."""
    watched: list[HexRef]
    """The hexes on which a unit in the open would be seen."""
    zoc: dict[HexRef, int]
    taken: list[HexRef]
    delays: dict[HexRef, int]
    stacked: dict[HexRef, int]
    units: list[Unit]
    contacts: list[Contact]
    locations: list[Works]
    models: dict[str, TroopModel]
    hand: list[Card]
    history: list[Sighting]
    stats: dict[str, list[int]]
    sound: Cue | None
    winners: list[str]
    verdict: str | None
    reach: dict[str, dict[HexRef, int]] = field(default_factory=dict)
    """During the regime's turn: where each unit can move, and at what cost."""
    targets: dict[HexRef, list[str]] = field(default_factory=dict)
    """During the regime's turn: the hexes that can be attacked, and by which units."""


def look(game: Position, number: int) -> View:
    atlas, state, regime = game.atlas, game.state, game.state.regimes[number]
    over, playing = state.stage == "over", state.active == number
    sight: Sight = (lambda at: PLAIN_SIGHT) if over else sight_of(game, number)
    swept = atlas.grid.hexes if over else {*watch(game, number), *regime.recon}
    cards = (atlas.cards[name] for name in regime.hand)
    return View(
        chapter=state.chapter,
        round=state.round,
        stage=state.stage,
        regime=atlas.names[number],
        active=atlas.names[state.active],
        regimes=[_power(game, number, other) for other in game.everyone],
        lists=state.lists if playing else 0,
        points=regime.points,
        victory_points=victory_points(game, number),
        owners=atlas.rows(state.owners if over else regime.known),
        watched=sorted(at for at in swept if sight(at) >= atlas.rules.recon_seen),
        zoc=dict(regime.zoc),
        taken=list(regime.taken),
        delays=dict(regime.delays),
        stacked=dict(regime.stacked),
        units=[unit.copy() for unit in regime.units.values()],
        contacts=_contacts(game, number, sight),
        locations=game.works_of(number),
        models=dict(regime.models),
        hand=[Card(one.name, one.text, one.cost, one.target, one.leads_to) for one in cards],
        history=list(regime.history),
        stats=dict(regime.stats),
        sound=regime.sound,
        winners=[atlas.names[winner] for winner in state.winners],
        verdict=state.verdict,
    )


def _power(game: Position, viewer: int, number: int) -> Power:
    regime, uber = game.state.regimes[number], game.uber_of(number)
    return Power(
        name=game.atlas.names[number],
        seat=game.seat_of(number),
        computer=game.is_computer(number),
        asleep=regime.asleep,
        defeated=regime.defeated,
        uber=None if uber is None else game.atlas.names[uber],
        stance=regime.stances[viewer],
    )


def _contacts(game: Position, viewer: int, sight: Sight) -> list[Contact]:
    atlas, contacts = game.atlas, []
    for other, unit in game.all_units():
        recon = PLAIN_SIGHT if game.allied(viewer, other) else sight(unit.at)
        if other == viewer or not recon:
            continue
        clarity, name = recon - hide_value(atlas, unit, unit.at), atlas.names[other]
        if clarity >= max(atlas.rules.recon_known, atlas.rules.recon_seen):
            contacts.append(Contact(unit.at, name, unit.name, dict(unit.troops), unit.entrenchment))
        elif clarity >= atlas.rules.recon_seen:
            contacts.append(Contact(unit.at, name))
    # In the state's own sequence, a nameless contact could be told from its place in the list.
    return sorted(contacts, key=lambda one: (one.at, one.regime, one.name or ""))
