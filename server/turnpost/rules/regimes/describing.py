"""A view as text, full enough to play from."""

from collections.abc import Iterable

from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.hexes.rows import write_rows
from turnpost.rules.regimes.atlas import Atlas
from turnpost.rules.regimes.narrating import listed
from turnpost.rules.regimes.scenario.values import NEUTRAL
from turnpost.rules.regimes.state import Unit, Works
from turnpost.rules.regimes.view import Card, Contact, Power, View

_TARGETS = {None: "", "hex": ", on a hex", "own_hex": ", on your own hex", "unit": ", on a unit"}


def describe(atlas: Atlas, view: View, seats: list[str]) -> str:
    sections = [
        _heading(atlas, view),
        atlas.scenario.briefing if view.round == 1 else "",
        _section("Regimes", (_power(atlas, view, power, seats) for power in view.regimes)),
        _section("Cards", map(_card, view.hand)),
    ]
    if not atlas.scenario.is_campaign_room:
        sections += _field(atlas, view)
    return "\n\n".join(filter(None, sections))


def _field(atlas: Atlas, view: View) -> list[str]:
    owners = "".join(view.owners)
    mine = {works.at for works in view.locations}
    kinds = ", ".join(f"{kind.symbol} {kind.name}" for kind in atlas.scenario.terrain)

    def holder(at: Hex) -> str:
        owner = atlas.owner(owners, at)
        return "neutral" if owner is None else atlas.names[owner]

    def owner_symbol(at: Hex) -> str:
        return owners[atlas.index[at]] if at in atlas.land else atlas.terrain[at].symbol

    others = (
        f"{location.name} at {hex_name(at)}: {holder(at)}, {location.victory} VP"
        for at, location in atlas.locations.items()
        if at not in mine
    )
    targets = (f"{hex_name(at)} with {', '.join(units)}" for at, units in view.targets.items())
    models = (
        f"{kind}{'' if model.name == kind else f' ({model.name})'}: "
        f"cost {atlas.troop_types[kind].cost}, attack {model.attack}, defence {model.defence}"
        for kind, model in view.models.items()
    )
    routes = (
        f"{kind}: {' - '.join(map(hex_name, route))}"
        for kind, drawn in (("road", atlas.scenario.roads), ("rail", atlas.scenario.rails))
        for route in drawn
    )
    return [
        _section("Your units", map(_unit, view.units)),
        _section("In sight", map(_contact, view.contacts)),
        _section("You can attack", targets),
        _section("Your locations", (_works(atlas, works) for works in view.locations)),
        _section("Other locations", others),
        _section("You can build", models),
        f"Owners, as last seen ({NEUTRAL} is neutral)\n" + write_rows(atlas.grid, owner_symbol),
        f"Terrain ({kinds})\n" + write_rows(atlas.grid, lambda at: atlas.terrain[at].symbol),
        _section("Roads and railways", routes),
    ]


def _heading(atlas: Atlas, view: View) -> str:
    scenario = atlas.scenario
    if view.stage == "over":
        moment = f"Won by {' and '.join(view.winners)}." if view.winners else "The game is over."
    elif view.stage == "loop":
        moment = "The next turn is being prepared."
    elif view.active != view.regime:
        moment = f"It is the turn of {view.active}."
    else:
        moment = "Play a card to pick the scenario." if view.stage == "campaign" else "Your turn."
    goal = f" of the {scenario.victory_points} needed" if scenario.victory_points else ""
    return (
        f"{scenario.name}, round {min(view.round, scenario.last_round)} of {scenario.last_round}. "
        f"You lead {view.regime}. {moment}\n"
        f"Political points: {view.points}. Victory points: {view.victory_points}{goal}."
    )


def _section(title: str, lines: Iterable[str]) -> str:
    body = "".join(f"\n  {line}" for line in lines)
    return body and title + body


def _power(atlas: Atlas, view: View, power: Power, seats: list[str]) -> str:
    notes = [
        "computer" if power.computer or power.seat is None else seats[power.seat],
        "you" if power.name == view.regime else power.stance,
        "defeated" if power.defeated else "asleep" if power.asleep else "",
        f"under {power.uber}" if power.uber else "",
    ]
    symbol = atlas.symbols[atlas.names.index(power.name)]
    return f"{symbol} {power.name}: {', '.join(filter(None, notes))}"


def _card(card: Card) -> str:
    return f"{card.name} ({card.cost} PP{_TARGETS[card.target]}) {card.text}".rstrip()


def _unit(unit: Unit) -> str:
    command = f"under {unit.hq}" if unit.hq else "top HQ" if unit.is_hq else "no HQ"
    capacity = {f"by {way}": weight for way, weight in unit.capacity.items() if weight}
    return (
        f"{unit.name} at {hex_name(unit.at)}, {command}: {listed(unit.troops)}\n"
        f"    AP {unit.ap}, readiness {unit.readiness}, morale {unit.morale}, "
        f"experience {unit.experience}, entrenchment {unit.entrenchment}, supply {unit.supply}"
    ) + (f"\n    can transfer {listed(capacity)}" if capacity else "")


def _contact(contact: Contact) -> str:
    what = f"{contact.name}, {listed(contact.troops)}" if contact.troops else "a unit"
    dug_in = f", entrenchment {contact.entrenchment}" if contact.entrenchment else ""
    return f"{hex_name(contact.at)} {contact.regime}: {what}{dug_in}"


def _works(atlas: Atlas, works: Works) -> str:
    location = atlas.locations[works.at]
    shares = ", ".join(f"{share}% {product}" for product, share in works.produces.items())
    notes = [
        f"{location.victory} VP, output {location.output}: {shares} for "
        f"{works.hq or 'the nearest HQ'}",
        "port" if location.port else "",
        f"{works.damage}% damaged" if works.damage else "",
        f"waiting: {listed(works.waiting)}" if works.waiting else "",
    ]
    return f"{works.name} at {hex_name(works.at)}, {'; '.join(filter(None, notes))}"
