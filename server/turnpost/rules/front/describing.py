"""The position as text, full enough to play from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from turnpost.rules.front.narrating import tally
from turnpost.rules.front.theatre import Theatre
from turnpost.rules.front.view import OwnUnit, View
from turnpost.rules.hexes.geometry import Hex, hex_name
from turnpost.rules.hexes.rows import symbols, write_rows

_ADVICE = {
    "deploy": "Send all of it as one list, with `end phase` last. The enemy can count your lists.",
    "move": (
        "One list can hold your moves, `end phase`, your attacks, and `end phase` again.\n"
        "An attack is written `attack HEX with UNIT, UNIT`, from where the moves end."
    ),
    "combat": "Put `end phase` last, or leave it out to see how an attack goes before the next.",
}


def describe(theatre: Theatre, view: View, names: Sequence[str]) -> str:
    sections = {
        "": _heading(theatre, view, names),
        "Map": _map(theatre, view),
        "Cities": _cities(theatre, view, names),
        "Your units": (_unit(theatre, view, unit) for unit in view.units),
        "Reinforcements": _reinforcements(view),
        "Enemy in sight": _contacts(theatre, view),
        "Your phase": [_ADVICE[view.phase]] if view.phase and view.can_order else [],
    }
    written = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"{title}\n{body}".lstrip("\n") for title, body in written.items() if body)


def _heading(theatre: Theatre, view: View, names: Sequence[str]) -> Iterator[str]:
    scenario = theatre.scenario
    yield f"{scenario.name}, turn {view.turn} of {scenario.turns}, {view.date}."
    if view.turn == 1 and scenario.briefing:
        yield scenario.briefing
    if view.actor is None:
        yield "The game is over."
    else:
        yield f"Phase {view.letter}: {names[view.actor]}'s {view.phase} phase."
        yield f"{names[view.initiative]} has the initiative."
    for side in view.sides:
        yield (
            f"{names[side.seat]} ({side.side}{', you' * (side.seat == view.seat)}): "
            f"{side.points} city points, {side.to_win} to win; attacks this turn: {side.attacks}."
        )
    yield f"Weather: {', '.join(f'{zone.zone} {zone.weather}' for zone in view.weather)}."
    yield f"Replacement points: {view.replacements}."
    yield f"Steps lost: {tally(view.losses.sustained)}. Losses caused: {tally(view.losses.caused)}."
    yield f"Supply sources: {_hexes(scenario.sides[view.seat].supply)}."
    if view.temporary_sources:
        yield f"Sources for this turn only: {_hexes(view.temporary_sources)}."


def _hexes(hexes: Iterable[Hex]) -> str:
    return " ".join(map(hex_name, hexes))


def _map(theatre: Theatre, view: View) -> Iterator[str]:
    marks = symbols(theatre.scenario.map)
    used = set(marks.values())
    marks |= dict.fromkeys(theatre.rails, "+") | dict.fromkeys(theatre.cities, "*")
    marks |= {enemy.at: "X" for enemy in view.contacts if enemy.arm != "air"}
    marks |= {unit.at: "O" for unit in view.units if unit.at and unit.arm != "air"}
    yield write_rows(theatre.grid, marks.__getitem__)
    terrain = (f"{mark} {theatre.scenario.terrain[mark].name}" for mark in sorted(used))
    yield f"O yours, X enemy, * city, + rail, {', '.join(terrain)}"
    for river in theatre.scenario.rivers:
        bank = dict.fromkeys(at for at, _ in theatre.course(river))
        yield f"The {river.name} runs beside {_hexes(bank)}."


def _cities(theatre: Theatre, view: View, names: Sequence[str]) -> Iterator[str]:
    for held in view.cities:
        city = theatre.cities[held.at]
        owner = "neutral" if held.owner is None else names[held.owner]
        bases = ", port" * city.port + ", airfield" * city.airfield
        yield f"{hex_name(city.at)} {city.name} ({city.points}): {owner}{bases}"


def _unit(theatre: Theatre, view: View, unit: OwnUnit) -> str:
    ground = unit.arm == "ground"
    notes = [
        f"{unit.kind} {unit.strength}/{unit.full}",
        f"TEM {unit.tem}",
        f"attack {unit.attack}, defence {unit.defence}" if ground else f"range {unit.moves}",
        ground and unit.at and f"moves {unit.moves}",
        unit.hq in view.names and f"under {view.names[unit.hq or 0]}",
        unit.hq and not unit.in_command and "out of command",
        unit.assigned_to and f"assigned to {view.names[unit.assigned_to]}",
        not unit.supplied and "OUT OF SUPPLY",
        unit.held and "HELD BY FATIGUE",
        unit.attacked and "has attacked",
        unit.attack_run and f"turns attacking: {unit.attack_run}",
        unit.mission
        and unit.target
        and f"{unit.mission.replace('_', ' ')} {hex_name(unit.target)}",
        unit.targets and f"can attack {_hexes(unit.targets)}",
        unit.withdraws and f"withdraws {unit.withdraws}",
    ]
    where = f"at {_spot(theatre, view, unit.at)}" if unit.at else "in reserve"
    return f"#{unit.id} {unit.name} {where}: {', '.join(str(note) for note in notes if note)}"


def _spot(theatre: Theatre, view: View, at: Hex) -> str:
    city, weather = theatre.cities.get(at), view.weather[theatre.zones[at]].weather
    sky = "" if weather == "clear" else f", {weather}"
    return f"{hex_name(at)} ({(city or theatre.terrain[at]).name}{sky})"


def _reinforcements(view: View) -> Iterator[str]:
    for unit in view.reinforcements:
        where = hex_name(unit.at) if unit.at else "its HQ"
        choice = f"; can be placed at {_hexes(unit.places)}" if unit.places else ""
        due = f"due {unit.arrives} at {where}{choice}"
        yield f"#{unit.id} {unit.name}: {unit.kind} {unit.strength}, {due}"


def _contacts(theatre: Theatre, view: View) -> Iterator[str]:
    for at, stack in groupby(view.contacts, lambda enemy: enemy.at):
        units = ", ".join(f"{enemy.name} ({enemy.kind} {enemy.strength})" for enemy in stack)
        yield f"{_spot(theatre, view, at)}: {units}"
